package tree

import (
	"maps"
	"reflect"
	"slices"

	"graphside/internal/backend/dispatch"
	"graphside/internal/graph"
)

// A linker holds all the files, and adds the references that no import leads to: from each use
// of a method to the overrides that it may run.
type linker struct {
	files  map[string]*linked
	budget int
	// overrides holds all those of each method, however far down.
	overrides map[graph.ID]family
	// tooWide is the least number of overrides at which a use is only listed as unresolved.
	tooWide int
}

type linked struct {
	File
	// links is the digest of what was last added to the file.
	links uint64
}

type family struct {
	name    string
	methods []graph.ID
}

func newLinker(budget int) *linker { return &linker{files: map[string]*linked{}, budget: budget} }

// link takes files that are new, changed or gone, and passes add the facts of all that now differ, in order.
func (l *linker) link(changed map[string]File, add func(graph.Facts) error) error {
	reordered, differ := l.overrides == nil, map[string]bool{}
	for path, f := range changed {
		old := l.files[path]
		if old == nil {
			old = &linked{File: File{Facts: graph.Facts{Path: path}}}
		}
		// Most files that a change may reach come out the same.
		if reflect.DeepEqual(f, old.File) {
			continue
		}
		reordered, differ[path] = reordered || !slices.Equal(f.overridings(), old.overridings()), true
		if l.files[path] = (&linked{File: f}); f.IsGone() {
			delete(l.files, path)
		}
	}
	if reordered {
		l.findOverrides()
	}
	wasTooWide := l.tooWide
	if l.tooWide = l.findTooWide(); reordered || l.tooWide != wasTooWide {
		for path, f := range l.files {
			if !differ[path] && digestOf(l.linksOf(f)) != f.links {
				differ[path] = true
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(differ)) {
		facts := graph.Facts{Path: path}
		if f := l.files[path]; f != nil {
			refs, mentions := l.linksOf(f)
			facts, f.links = f.Facts, digestOf(refs, mentions)
			facts.Refs, facts.Unresolved = slices.Concat(f.Refs, refs), slices.Concat(f.Unresolved, mentions)
		}
		if err := add(facts); err != nil {
			return err
		}
	}
	return nil
}

func digestOf(refs []graph.Ref, mentions []graph.Mention) uint64 {
	return dispatch.Digest(refs) + uint64(len(mentions))
}

// An overriding says that one method overrides another.
type overriding struct {
	method, base graph.ID
	name         string
}

func (f File) overridings() (all []overriding) {
	for _, r := range f.Refs {
		if from := &f.Defs[r.From]; r.Kind == graph.Implements && from.Label == graph.LabelMethod {
			all = append(all, overriding{from.ID, r.To, from.Name})
		}
	}
	return all
}

func (l *linker) findOverrides() {
	direct := map[graph.ID][]overriding{}
	for _, f := range l.files {
		for _, o := range f.overridings() {
			direct[o.base] = append(direct[o.base], o)
		}
	}
	l.overrides = make(map[graph.ID]family, len(direct))
	for base, nearest := range direct {
		below, seen := []graph.ID{base}, map[graph.ID]bool{base: true}
		for i := 0; i < len(below); i++ {
			for _, o := range direct[below[i]] {
				if !seen[o.method] {
					below, seen[o.method] = append(below, o.method), true
				}
			}
		}
		slices.Sort(below[1:])
		l.overrides[base] = family{nearest[0].name, below[1:]}
	}
}

func (l *linker) findTooWide() int {
	byWidth := map[int]int{}
	for _, f := range l.files {
		for _, i := range f.Virtual {
			if width := len(l.overrides[f.Refs[i].To].methods); width > 0 {
				byWidth[width]++
			}
		}
	}
	return dispatch.TooWide(byWidth, l.budget)
}

func (l *linker) linksOf(f *linked) (refs []graph.Ref, mentions []graph.Mention) {
	for _, i := range f.Virtual {
		r := f.Refs[i]
		below := l.overrides[r.To]
		if len(below.methods) >= l.tooWide {
			mentions = append(mentions, graph.Mention{Name: below.name, Line: r.Line})
			continue
		}
		for _, r.To = range below.methods {
			r.Certainty = graph.Possible
			refs = append(refs, r)
		}
	}
	return refs, mentions
}
