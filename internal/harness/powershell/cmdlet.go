package powershell

import (
	"slices"
	"strconv"
	"strings"

	"graphside/internal/harness/shell/scope"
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

// arguments are a cmdlet's, by the full names of their parameters.
type arguments map[string]word

// bind gives each word of a stage to its parameter, as PowerShell does.
func bind(st stage) (arguments, bool) {
	s, ok := signatures[st.name()]
	if !ok {
		return nil, false
	}
	a := arguments{}
	var unnamed []word
	for i := 1; i < len(st.words); i++ {
		w := st.words[i]
		if len(w.source) < 2 || w.source[0] != '-' || !isLetter(w.source[1]) {
			unnamed = append(unnamed, w)
			continue
		}
		start, _, attached := strings.Cut(w.source[1:], ":")
		name, hasValue, ok := s.resolve(strings.ToLower(start))
		switch {
		case !ok || a.has(name) || attached && !hasValue && name != "confirm" || hasValue && !attached && i+1 == len(st.words):
			return nil, false
		case attached:
			w.values = slices.Clone(w.values)
			_, w.values[0], _ = strings.Cut(w.values[0], ":")
			w.known = w.known && w.values[0] != ""
		case hasValue:
			i++
			w = st.words[i]
		}
		a[name] = w
	}
	for _, name := range s.positional {
		namesPath := name == "path" || name == "filepath"
		if len(unnamed) > 0 && !a.has(name) && (!namesPath || !a.has("literalpath", "path")) {
			a[name], unnamed = unnamed[0], unnamed[1:]
		}
	}
	return a, len(unnamed) == 0
}

// bindKnown is bind for a cmdlet whose every argument matters.
func bindKnown(st stage) (arguments, bool) {
	a, ok := bind(st)
	for _, w := range a {
		ok = ok && w.known
	}
	return a, ok
}

func (a arguments) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return a[name].source != "" })
}

// first returns the first of these parameters that was given.
func (a arguments) first(names ...string) word {
	for _, name := range names {
		if a.has(name) {
			return a[name]
		}
	}
	return word{}
}

// count returns a parameter's value, if that is a number of lines.
func (a arguments) count(names ...string) (int, bool) {
	text, _ := a.first(names...).value()
	return number(text)
}

func number(text string) (int, bool) {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 30)
	return int(n), err == nil
}

// hidesErrors reports whether a cmdlet was told to keep its errors to itself.
func (a arguments) hidesErrors() bool {
	action, _ := a.first("erroraction", "ea").value()
	return a.has("erroraction", "ea") && !strings.EqualFold(action, "stop") && !strings.EqualFold(action, "continue")
}

// A place is a path with forward slashes. Unless it is literal, it has wildcards.
type place struct {
	path    string
	literal bool
}

func (p place) pattern() string {
	if p.literal {
		return scope.Literal(p.path)
	}
	return wildcard(p.path)
}

// places returns the paths that a cmdlet was given. It fails if one is in doubt.
func (a arguments) places() (list []place, ok bool) {
	w := a.first("literalpath", "path", "filepath")
	for _, value := range w.values {
		p, ok := localPath(value)
		if !ok {
			return nil, false
		}
		list = append(list, place{p, a.has("literalpath") || !isWild(p)})
	}
	return list, w.known || w.source == ""
}
