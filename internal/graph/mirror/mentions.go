package mirror

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// A mention is a line with an unresolved name. Those of no definition are kept too, since an edit may add one.
type mention struct{ name, file, line uint32 }

// layMentions stores the mentions in the order of name, file and line. The files have been laid.
func (m *Mirror) layMentions(files []addedFile) {
	names := map[string]uint32{}
	for _, f := range files {
		for _, at := range f.unresolved {
			names[at.Name] = 0
		}
	}
	m.mentioned = newTable(number(names))
	for i, f := range files {
		for _, at := range f.unresolved {
			m.mentions = append(m.mentions, mention{names[at.Name], uint32(i), uint32(at.Line)})
		}
	}
	slices.SortFunc(m.mentions, func(a, b mention) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line))
	})
	m.mentions = slices.Clone(slices.Compact(m.mentions))
}

func (m *Mirror) mentionsOf(name string) []mention {
	id, known := m.mentioned.find(lookup.Bare(name))
	if !known {
		return nil
	}
	from := sort.Search(len(m.mentions), func(i int) bool { return m.mentions[i].name >= id })
	to := sort.Search(len(m.mentions), func(i int) bool { return m.mentions[i].name > id })
	return m.mentions[from:max(from, to)]
}

func (m *Mirror) appendPlaces(places []graph.Place, name string, hidden bitset) []graph.Place {
	for _, at := range m.mentionsOf(name) {
		if hidden == nil || !hidden.has(at.file) {
			places = append(places, graph.Place{File: m.paths.at(at.file), Line: int(at.line)})
		}
	}
	return places
}

// Unresolved lists the lines that hold a symbol's name where the backend could not bind it.
func (m *Mirror) Unresolved(_ context.Context, of graph.Symbol) ([]graph.Place, error) {
	return m.appendPlaces(nil, of.Name, nil), nil
}

// Unresolved is as for a Mirror.
func (o *Overlay) Unresolved(ctx context.Context, of graph.Symbol) ([]graph.Place, error) {
	if o.added == nil {
		return o.base.Unresolved(ctx, of)
	}
	places := o.added.appendPlaces(o.base.appendPlaces(nil, of.Name, o.replaced), of.Name, nil)
	slices.SortStableFunc(places, func(a, b graph.Place) int { return cmp.Compare(a.File, b.File) })
	return places, nil
}

func (o *Overlay) countUnresolved(name string) int {
	n := len(o.added.mentionsOf(name))
	for _, at := range o.base.mentionsOf(name) {
		if !o.replaced.has(at.file) {
			n++
		}
	}
	return n
}
