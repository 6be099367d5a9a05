package suite

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// A file is what a walk has learned of one. Its text and its definitions are each fetched when first needed.
type file struct {
	dialect dialect
	text    func() []byte
	lines   func() []string

	defs   []*node
	byName map[string][]*node
}

func (w *walk) file(name string) *file {
	if w.files[name] == nil {
		f := &file{dialect: w.dialects[language.Builtin(name)], text: sync.OnceValue(func() []byte {
			if w.read == nil {
				return nil
			}
			return graph.Decode(w.read(name))
		})}
		f.lines = sync.OnceValue(func() []string { return strings.Split(string(f.text()), "\n") })
		w.files[name] = f
	}
	return w.files[name]
}

// line returns a line without its trailing space, or "" if there is none.
func (f *file) line(number int) string {
	if lines := f.lines(); 1 <= number && number <= len(lines) {
		return strings.TrimRight(lines[number-1], " \t\r")
	}
	return ""
}

// span returns the text of an inclusive range of lines.
func (f *file) span(from, to int) string {
	lines := f.lines()
	to = max(0, min(to, len(lines)))
	return strings.Join(lines[min(max(from-1, 0), to):to], "\n")
}

// enclosing yields the lines that open the blocks around a line, going by indentation, from the innermost.
func (f *file) enclosing(number int) iter.Seq[int] {
	return func(yield func(int) bool) {
		depth := indentOf(f.line(number))
		for at := min(number, len(f.lines())) - 1; at > 0 && depth > 0; at-- {
			// A line that starts by closing a bracket goes on with one further up.
			if line := f.line(at); line != "" && indentOf(line) < depth && !strings.ContainsAny(line[indentOf(line):][:1], ")]}#/*`") {
				if depth = indentOf(line); !yield(at) {
					return
				}
			}
		}
	}
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// definitions returns those of a file, in the order of their lines.
func (w *walk) definitions(name string) []*node {
	f := w.file(name)
	if f.byName != nil || w.err != nil {
		return f.defs
	}
	scope := lookup.Lookup{}.Scope(func(string) (string, bool) { return name, true })
	matches, err := w.src.Match(w.ctx, graph.Filter{Scope: scope, Limit: maxNodes})
	w.ok(err)
	f.byName = map[string][]*node{}
	for _, s := range matches.Top {
		f.defs = append(f.defs, w.definition(s))
	}
	slices.SortStableFunc(f.defs, func(a, b *node) int { return a.Start - b.Start })
	for _, n := range f.defs {
		f.byName[n.Name] = append(f.byName[n.Name], n)
	}
	// This comes last, since a dialect may look at the class around a test.
	for _, n := range f.defs {
		n.test = f.dialect.test(n.Symbol)
	}
	return f.defs
}

func (w *walk) named(file, name string) []*node {
	f := w.file(file)
	if f.byName == nil {
		w.definitions(file)
	}
	return f.byName[name]
}

// directories returns the files that have definitions, by directory.
func (w *walk) directories() map[string][]string {
	if w.byDir != nil || w.err != nil {
		return w.byDir
	}
	// A Source lists no files, but it asks a scope about each. Refusing them all spares it the work of making symbols.
	seen := map[string]bool{}
	_, err := w.src.Match(w.ctx, graph.Filter{Limit: 1, Scope: lookup.NewScope(nil, nil).Where(func(file string) bool {
		seen[file] = true
		return false
	})})
	w.ok(err)
	w.byDir = map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(seen)) {
		w.byDir[path.Dir(file)] = append(w.byDir[path.Dir(file)], file)
	}
	return w.byDir
}

// filesIn returns a directory's files in one of the built-in languages.
func (w *walk) filesIn(dir, builtin string) []string {
	return slices.DeleteFunc(slices.Clone(w.directories()[dir]), func(file string) bool { return language.Builtin(file) != builtin })
}

// filesBelow is filesIn for a whole tree.
func (w *walk) filesBelow(top, builtin string) (files []string) {
	for _, dir := range slices.Sorted(maps.Keys(w.directories())) {
		if top == "." || strings.HasPrefix(dir+"/", top+"/") {
			files = append(files, w.filesIn(dir, builtin)...)
		}
	}
	return files
}
