package index

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"graphside/internal/backend/dispatch"
	"graphside/internal/graph"
)

// A linker holds all the files, and adds the references that no import leads to: from a type and
// its methods to the interfaces that it satisfies, and from a call through an interface to each implementation.
type linker struct {
	files  map[string]*file
	budget int

	types *implementations
	// satisfied holds the interfaces of each concrete type, and their methods for each of its own.
	satisfied map[graph.ID][]graph.ID
	// tooWide is the least number of implementations at which calls get no references.
	tooWide int
	names   definedNames
}

func newLinker(budget int) *linker {
	return &linker{files: map[string]*file{}, budget: budget, names: definedNames{}}
}

// link takes new and changed files, and the paths of those that have gone. It passes add the
// facts of all that now differ, in order.
func (l *linker) link(changed []*file, gone []string, add func(graph.Facts) error) error {
	retyped, renamed, differ := l.types == nil, false, map[string]bool{}
	for _, path := range gone {
		renamed = l.names.replace(l.files[path], nil) || renamed
		retyped, differ[path] = retyped || len(l.files[path].types) > 0, true
		delete(l.files, path)
	}
	for _, f := range changed {
		// Most files that a change may reach come out the same.
		if old := l.files[f.Path]; !f.equals(old) {
			renamed = l.names.replace(old, f) || renamed
			retyped, differ[f.Path], l.files[f.Path] = retyped || !f.hasTypesOf(old), true, f
		}
	}
	if retyped {
		l.findImplementations()
	}
	wasTooWide := l.tooWide
	l.tooWide = l.findTooWide()
	for path, f := range l.files {
		if mayDiffer := retyped || l.tooWide != wasTooWide || renamed && len(f.loose) > 0; mayDiffer && !differ[path] {
			if dispatch.Digest(l.linksOf(f)) != f.linked {
				differ[path] = true
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(differ)) {
		facts := graph.Facts{Path: path}
		if f := l.files[path]; f != nil {
			links := l.linksOf(f)
			facts, f.linked = dispatch.Join(f.Facts, links), dispatch.Digest(links)
		}
		if err := add(facts); err != nil {
			return err
		}
	}
	return nil
}

// equals reports whether an earlier form of the file, which may be nil, is the same.
func (f *file) equals(old *file) bool {
	return old != nil && f.Stamp == old.Stamp && f.Stamp != graph.Outdated && f.Text.Sum == old.Text.Sum && reflect.DeepEqual(f.Gap, old.Gap) &&
		slices.Equal(f.Refs, old.Refs) && slices.Equal(f.indirect, old.indirect) && slices.Equal(f.loose, old.loose) &&
		slices.Equal(f.Defs, old.Defs) && f.hasTypesOf(old)
}

// hasTypesOf reports whether an earlier form of the file has the same types and methods.
func (f *file) hasTypesOf(old *file) bool {
	if old == nil {
		return len(f.types) == 0
	}
	return slices.EqualFunc(f.types, old.types, func(a, b namedType) bool { return a.methods == b.methods && f.Defs[a.def].ID == old.Defs[b.def].ID })
}

func (l *linker) findImplementations() {
	l.types, l.satisfied = newImplementations(), map[graph.ID][]graph.ID{}
	var contracts []concrete
	for _, path := range slices.Sorted(maps.Keys(l.files)) {
		for _, t := range l.files[path].types {
			if c := (concrete{l.files[path].Defs[t.def].ID, t.methods}); !t.methods.abstract {
				l.types.add(c)
			} else if !t.methods.constraint {
				contracts = append(contracts, c)
			}
		}
	}
	for _, contract := range contracts {
		for _, c := range l.types.of(contract.methods) {
			l.satisfied[c.def] = append(l.satisfied[c.def], contract.def)
			for _, want := range contract.methods.methods {
				// A struct that embeds an interface has that interface's own methods.
				if have := c.methods.find(want.id).def; have != 0 && want.def != 0 && have != want.def && !slices.Contains(l.satisfied[have], want.def) {
					l.satisfied[have] = append(l.satisfied[have], want.def)
				}
			}
		}
	}
}

func (l *linker) findTooWide() int {
	byWidth := map[int]int{}
	for _, f := range l.files {
		for _, call := range f.indirect {
			byWidth[len(l.types.of(call.through))]++
		}
	}
	return dispatch.TooWide(byWidth, l.budget)
}

func (l *linker) linksOf(f *file) (links graph.Facts) {
	for i, d := range f.Defs {
		for _, contract := range l.satisfied[d.ID] {
			links.Refs = append(links.Refs, graph.Ref{To: contract, From: int32(i), Line: d.Start, Kind: graph.Implements, Certainty: graph.Sure})
		}
	}
	for _, use := range f.indirect {
		candidates := l.types.of(use.through)
		if len(candidates) >= l.tooWide {
			name := use.method[strings.LastIndexByte(use.method, '.')+1:]
			links.Unresolved = append(links.Unresolved, graph.Mention{Name: name, Line: use.line, Means: graph.Member})
			continue
		}
		for _, c := range candidates {
			if m := c.methods.find(use.method); m != nil && m.def != 0 {
				links.Refs = append(links.Refs, graph.Ref{To: m.def, From: use.from, Line: use.line, Kind: use.kind, Via: links.Through(use.via)})
			}
		}
	}
	for _, loose := range f.loose {
		if l.names.mayMean(f.Path, loose) {
			links.Unresolved = append(links.Unresolved, loose.Mention)
		}
	}
	return links
}
