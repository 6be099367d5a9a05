package edits

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// A scriptEditor edits TypeScript, JavaScript and Python by whole lines. It takes each function's
// lines from the first build, and from then on counts them itself.
type scriptEditor struct {
	*tree
	functions map[string][]*function
}

type function struct {
	name       string
	start, end int
}

// A short name would also match many that hold it, and might then get no row.
var longName = regexp.MustCompile(`^\w{8,}$`)

// newScriptEditor keeps the functions and methods whose body starts on the line after their name.
func newScriptEditor(t *tree) scriptEditor {
	e := scriptEditor{t, map[string][]*function{}}
	for _, file := range t.files {
		if language.Syntax(file) == "" {
			continue // in a component such as Vue's, an import at the file's end is no code
		}
		text := t.read(file)
		lines, header := strings.Split(text, "\n"), dialectOf(file, text).header
		for _, d := range t.defs[file] {
			isFunction := d.Label == graph.LabelFunction || d.Label == graph.LabelMethod
			if isFunction && d.Start > 0 && d.Start < d.End && longName.MatchString(d.Name) && t.defined(d.Name) <= maxNamesakes &&
				strings.Count(text, " "+d.Name+"(") == 1 && strings.Contains(lines[d.Start-1], d.Name+"(") && header.MatchString(lines[d.Start-1]) {
				e.functions[file] = append(e.functions[file], &function{d.Name, int(d.Start), int(d.End)})
			}
		}
		// The mirror's order is by rank, and a change to that should not change the edits.
		slices.SortFunc(e.functions[file], func(a, b *function) int { return a.start - b.start })
	}
	return e
}

func (scriptEditor) kinds() []string { return strings.Fields("body body function shift") }

func scriptProbe(file string) string {
	return probeNamed(path.Dir(file) + dialectOf(file, "").extension)
}

// plantProbes gives each directory a file with its probe, and imports that at the end of the
// files beside it, where it moves no line.
func (e scriptEditor) plantProbes() (err error) {
	for file := range e.functions {
		text := e.read(file)
		d, probe := dialectOf(file, text), scriptProbe(file)
		e.callers[probe] = map[string]bool{}
		err = errors.Join(err,
			e.write(path.Join(path.Dir(file), probe+d.extension), fmt.Sprintf(d.probe, probe)),
			e.write(file, text+"\n"+fmt.Sprintf(d.importing, probe)))
	}
	return err
}

func (e scriptEditor) try(kind string) (step, bool) {
	file := e.files[e.IntN(len(e.files))]
	all := e.functions[file]
	if len(all) == 0 {
		return step{}, false
	}
	s := step{kind: kind, texts: map[string]string{}, dir: path.Dir(file)}
	text, fn, probe := e.read(file), all[e.IntN(len(all))], scriptProbe(file)
	lines, d := strings.SplitAfter(text, "\n"), dialectOf(file, text)
	// insert puts whole lines after the first n.
	insert := func(n int, more string) {
		s.texts[file] = strings.Join(slices.Insert(lines, n, more), "")
		for _, other := range all {
			for _, line := range []*int{&other.start, &other.end} {
				if *line > n {
					*line += strings.Count(more, "\n")
				}
			}
		}
	}
	switch kind {
	case "body":
		insert(fn.start, indentOf(lines[fn.start:])+fmt.Sprintf(d.call, probe))
		e.expectCaller(&s, probe, file, fn.name)
	case "shift":
		insert(fn.start-1, "\n\n")
	case "function":
		name, last := e.freshName(), strings.Count(text, "\n")
		added := fmt.Sprintf(d.function, name, probe)
		insert(last, added)
		fn = &function{name, last + 1, last + strings.Count(added, "\n")}
		e.expectCaller(&s, probe, file, name)
	}
	s.expectLines(fn.name, file, fn.start, fn.end)
	return s, true
}

// indentOf returns the indentation of the first line that is neither blank nor a Python comment.
func indentOf(lines []string) string {
	for _, line := range lines {
		if code := strings.TrimSpace(line); code != "" && code[0] != '#' {
			return strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
		}
	}
	return ""
}
