package dispatch

import (
	"maps"
	"reflect"
	"slices"

	"graphside/internal/graph"
)

// A File is what a backend has found in one file, before it is linked.
type File struct {
	// Facts has identified Defs. An override is one with an Implements reference to the member that
	// it overrides, and a type names its bases in Inherits references.
	graph.Facts
	// Virtual holds the indexes in Refs of the uses of a member that may reach an override instead.
	Virtual []int32
	// Contracts holds the indexes in Defs of the types that a class fits by having their members,
	// and Optional those of the members that it need not have.
	Contracts, Optional []int32
	Literals            []Literal
}

// A Linker holds all the files, and adds the references that no import leads to: from each use of a
// member to the overrides that it may reach, and from a class to the contracts that it fits.
type Linker struct {
	files  map[string]*linked
	budget int
	// hierarchy is nil until the first Link.
	*hierarchy
	// tooWide is the least number of overrides at which a use is only listed as unresolved.
	tooWide int
}

type linked struct {
	File
	// shape is the digest of the file's part in the hierarchy, and links that of what was last added to it.
	shape, links uint64
}

// NewLinker returns a Linker that adds no more references to overrides than a budget.
func NewLinker(budget int) *Linker { return &Linker{files: map[string]*linked{}, budget: budget} }

// Link takes files that are new, changed or gone, and passes add the facts of all that now differ, in order.
func (l *Linker) Link(changed map[string]File, add func(graph.Facts) error) error {
	reshaped, differ := l.hierarchy == nil, map[string]bool{}
	for path, f := range changed {
		old := l.files[path]
		if old == nil {
			old = &linked{File: File{Facts: graph.Facts{Path: path}}}
			old.shape = old.shapeOf()
		}
		// Most files that a change may reach come out the same.
		if reflect.DeepEqual(f, old.File) {
			continue
		}
		now := &linked{File: f, shape: f.shapeOf()}
		reshaped, differ[path] = reshaped || now.shape != old.shape, true
		if l.files[path] = now; f.IsGone() {
			delete(l.files, path)
		}
	}
	if reshaped {
		l.hierarchy = newHierarchy(l.files)
	}
	wasTooWide := l.tooWide
	if l.tooWide = l.findTooWide(); reshaped || l.tooWide != wasTooWide {
		for path, f := range l.files {
			if !differ[path] && Digest(l.linksOf(f)) != f.links {
				differ[path] = true
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(differ)) {
		facts := graph.Facts{Path: path}
		if f := l.files[path]; f != nil {
			links := l.linksOf(f)
			facts, f.links = Join(f.Facts, links), Digest(links)
		}
		if err := add(facts); err != nil {
			return err
		}
	}
	return nil
}

func (l *Linker) findTooWide() int {
	byWidth := map[int]int{}
	for _, f := range l.files {
		for _, i := range f.Virtual {
			if width := len(l.families[f.Refs[i].To].overrides); width > 0 {
				byWidth[width]++
			}
		}
	}
	return TooWide(byWidth, l.budget)
}

func (l *Linker) linksOf(f *linked) (links graph.Facts) {
	links.Vias = slices.Clone(f.Vias)
	l.shapes.eachMember(&f.File, func(literal Literal, key Key, m member) { links.Refs = append(links.Refs, key.ref(literal, m)) })
	for i, d := range f.Defs {
		for _, contract := range l.fits[d.ID] {
			links.Refs = append(links.Refs, graph.Ref{To: contract, From: int32(i), Line: d.Start, Kind: graph.Implements})
		}
	}
	for _, i := range f.Virtual {
		r := f.Refs[i]
		below := l.families[r.To]
		if len(below.overrides) >= l.tooWide {
			links.Unresolved = append(links.Unresolved, graph.Mention{Name: below.name, Line: r.Line, Means: graph.Member})
			continue
		}
		for _, r.To = range below.overrides {
			r.Certainty, r.Via = graph.Possible, links.Through(below.owner)
			links.Refs = append(links.Refs, r)
		}
	}
	return links
}
