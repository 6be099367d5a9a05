package powershell

import (
	"strings"
)

// The cmdlets that are followed, by their names in lower case.
const (
	selectString  = "select-string"
	getContent    = "get-content"
	getChildItem  = "get-childitem"
	selectObject  = "select-object"
	whereObject   = "where-object"
	forEachObject = "foreach-object"
	sortObject    = "sort-object"
	measureObject = "measure-object"
	formatTable   = "format-table"
	formatList    = "format-list"
	outString     = "out-string"
	outNull       = "out-null"
	setLocation   = "set-location"
	pushLocation  = "push-location"
	popLocation   = "pop-location"
	writeOutput   = "write-output"
	writeHost     = "write-host"
	setContent    = "set-content"
	addContent    = "add-content"
	clearContent  = "clear-content"
	outFile       = "out-file"
	teeObject     = "tee-object"
	newItem       = "new-item"
	removeItem    = "remove-item"
	copyItem      = "copy-item"
	moveItem      = "move-item"
	renameItem    = "rename-item"
)

// aliases are those of Windows. Elsewhere ls, cat and a few more are programs, whose options do not bind here.
var aliases = map[string]string{
	"sls": selectString, "gc": getContent, "cat": getContent, "type": getContent,
	"gci": getChildItem, "ls": getChildItem, "dir": getChildItem,
	"select": selectObject, "where": whereObject, "?": whereObject, "foreach": forEachObject, "%": forEachObject,
	"sort": sortObject, "measure": measureObject, "ft": formatTable, "fl": formatList,
	"cd": setLocation, "chdir": setLocation, "sl": setLocation, "pushd": pushLocation, "popd": popLocation,
	"echo": writeOutput, "write": writeOutput, "ac": addContent, "clc": clearContent, "tee": teeObject, "ni": newItem,
	"rm": removeItem, "del": removeItem, "erase": removeItem, "ri": removeItem, "rd": removeItem, "rmdir": removeItem,
	"cp": copyItem, "copy": copyItem, "cpi": copyItem, "mv": moveItem, "move": moveItem, "mi": moveItem, "ren": renameItem, "rni": renameItem,
}

// name returns the command of a stage in lower case, with an alias resolved. It is empty for an expression.
func (st stage) name() string {
	name, ok := st.words[0].value()
	if !ok || st.words[0].isExpression() && !st.called {
		return ""
	}
	return resolveAlias(strings.ToLower(name))
}

func resolveAlias(name string) string {
	if cmdlet, ok := aliases[name]; ok {
		return cmdlet
	}
	return name
}

// A signature is a cmdlet's parameters. One that is left out, such as -NotMatch or -WhatIf,
// makes us pass over the command.
type signature struct {
	// positional ones need no name, and those in names that end in = take a value.
	positional, names []string
}

func newSignature(positional, names string) signature {
	s := signature{strings.Fields(positional), strings.Fields(names + " erroraction= ea=")}
	for _, name := range s.positional {
		s.names = append(s.names, name+"=")
	}
	return s
}

var signatures = map[string]signature{
	selectString: newSignature("pattern path", "literalpath= simplematch casesensitive context= list allmatches quiet raw noemphasis include= exclude= encoding="),
	getContent:   newSignature("path", "literalpath= totalcount= head= first= tail= last= raw force encoding="),
	getChildItem: newSignature("path filter", "literalpath= include= exclude= recurse depth= file name force"),
	selectObject: newSignature("property", "first= last= skip= index= expandproperty= unique"),
	setLocation:  newSignature("path", "literalpath="),
	pushLocation: newSignature("path", "literalpath="),
	setContent:   newSignature("path value", "literalpath= nonewline force encoding="),
	addContent:   newSignature("path value", "literalpath= nonewline force encoding="),
	clearContent: newSignature("path", "literalpath= force"),
	outFile:      newSignature("filepath encoding", "path= literalpath= append nonewline force width="),
	teeObject:    newSignature("filepath", "path= literalpath= append encoding="),
	newItem:      newSignature("path", "itemtype= type= value= force"),
	removeItem:   newSignature("path", "literalpath= recurse force confirm"),
	copyItem:     newSignature("path destination", "literalpath= recurse force"),
	moveItem:     newSignature("path destination", "literalpath= force"),
	renameItem:   newSignature("path newname", "literalpath= force"),
}

// resolve returns the parameter that a name, or the start of just one, stands for.
func (s signature) resolve(start string) (name string, hasValue, ok bool) {
	matches := 0
	for _, candidate := range s.names {
		candidate, takesValue := strings.CutSuffix(candidate, "=")
		if candidate == start {
			return candidate, takesValue, true
		}
		if strings.HasPrefix(candidate, start) {
			name, hasValue = candidate, takesValue
			matches++
		}
	}
	return name, hasValue, matches == 1
}
