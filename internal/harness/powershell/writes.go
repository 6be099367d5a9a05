package powershell

import (
	"path"
	"slices"
	"strings"

	"graphside/internal/harness/shell"
)

// quietWriters print nothing when they succeed.
var quietWriters = []string{setContent, addContent, clearContent, outFile, removeItem, copyItem, moveItem, renameItem}

// noteWrites records the files that a stage's redirections and command write. before are the stages that feed it.
func (w *walker) noteWrites(st stage, before []stage) {
	for _, target := range st.targets {
		file, _ := target.value()
		w.wrote(file)
	}
	name := st.name()
	a, bound := bind(st)
	places, known := a.places()
	var files []string
	for _, file := range places {
		if known = known && file.literal; known {
			files = append(files, file.path)
		}
	}
	switch _, isCmdlet := signatures[name]; {
	case name == "apply_patch":
		for _, s := range append(slices.Clip(before), st) {
			w.wrote(shell.PatchFiles(s.words[len(s.words)-1].source)...)
		}
	case !isCmdlet && name != "":
		args, _ := programArgs(st)
		w.script.Writes(args...)
	case !bound || !known || files == nil:
	case name == copyItem, name == moveItem, name == renameItem:
		w.transfer(name, files, a.first("destination", "newname"))
	case name == newItem:
		if kind, _ := a.first("itemtype", "type").value(); !a.has("itemtype", "type") || strings.EqualFold(kind, "file") {
			w.wrote(files...)
		}
	case name == teeObject || slices.Contains(quietWriters, name):
		w.wrote(files...)
	}
}

func (w *walker) wrote(files ...string) {
	for _, file := range files {
		if file, ok := localPath(file); ok {
			w.script.Writes(command("touch", "--", file)...)
		}
	}
}

func (w *walker) transfer(cmdlet string, sources []string, destination word) {
	to, _ := destination.value()
	to, ok := localPath(to)
	tool := "mv"
	switch cmdlet {
	case copyItem:
		tool = "cp"
	case renameItem:
		to = path.Join(path.Dir(sources[0]), path.Base(to))
	}
	if ok {
		w.script.Writes(command(slices.Concat([]string{tool, "--"}, sources, []string{to})...)...)
	}
}

var lookers = []string{
	selectString, getContent, getChildItem, selectObject, whereObject, sortObject, measureObject, formatTable, formatList, outString, outNull,
	setLocation, pushLocation, popLocation, writeOutput, writeHost, "get-location", "get-item", "get-command", "test-path", "resolve-path", "exit",
}

// onlyLooks reports whether a stage plainly leaves source files as they are.
func onlyLooks(st stage) bool {
	name := st.name()
	if len(st.targets) > 0 {
		return false
	}
	if name == forEachObject || name == whereObject {
		return !slices.ContainsFunc(st.words[1:], func(w word) bool { return !w.known && !onlyFormats(w) }) &&
			(name == whereObject || len(st.words) == 2 && onlyFormats(st.words[1]))
	}
	if slices.ContainsFunc(st.words, func(w word) bool { return w.hasCode() && !isRange(w.source) }) {
		return false
	}
	if name == "" {
		return !st.called && len(st.words) == 1
	}
	if slices.Contains(lookers, name) {
		return true
	}
	args, _ := programArgs(st)
	return shell.OnlyLooks(args)
}

func isRange(source string) bool { return strings.Trim(source, "(0123456789.)") == "" }
