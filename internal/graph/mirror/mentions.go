package mirror

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"graphside/internal/graph"
)

// A mention is a line with an unresolved name. Those of no definition are kept too, since an edit may add one.
type mention struct {
	name, file uint32
	// spot holds the line above the graph.Meaning.
	spot uint32
}

const meaningBits = 2

func (at mention) line() int            { return int(at.spot >> meaningBits) }
func (at mention) means() graph.Meaning { return graph.Meaning(at.spot & (1<<meaningBits - 1)) }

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
			m.mentions = append(m.mentions, mention{names[at.Name], uint32(i), uint32(at.Line)<<meaningBits | uint32(at.Means)})
		}
	}
	slices.SortFunc(m.mentions, func(a, b mention) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.file, b.file), cmp.Compare(a.spot, b.spot))
	})
	m.mentions = slices.Clone(slices.Compact(m.mentions))
}

func (m *Mirror) mentionsOf(name string) []mention {
	id, known := m.mentioned.find(name)
	if !known {
		return nil
	}
	from := sort.Search(len(m.mentions), func(i int) bool { return m.mentions[i].name >= id })
	to := sort.Search(len(m.mentions), func(i int) bool { return m.mentions[i].name > id })
	return m.mentions[from:max(from, to)]
}

// A subject is all that decides which mentions may mean a definition.
type subject struct {
	name, file string
	isMember   bool
	audience   graph.Audience
}

func (m *Mirror) subject(id uint32) subject {
	isMember := m.label(id) == graph.LabelMethod || m.names.at(m.nodes[id].owner) != "" || m.tier(id) == field
	return subject{m.name(id), m.path(id), isMember, graph.Audience(m.nodes[id].audience)}
}

// eachMention visits each line that may mean a subject, in order.
func (m *Mirror) eachMention(of subject, visit func(file uint32, line int)) {
	mentions := m.mentionsOf(of.name)
	related, last := false, 0
	for i, at := range mentions {
		if i == 0 || at.file != mentions[i-1].file {
			file := m.paths.at(at.file)
			related, last = of.audience.Admits(file, of.file), 0
		}
		means := at.means()
		fits := means == graph.Anything || (means == graph.Member) == of.isMember
		if related && means == graph.Sibling {
			fits = fits && graph.OwnDirectory.Admits(m.paths.at(at.file), of.file)
		}
		if related && fits && at.line() != last {
			last = at.line()
			visit(at.file, last)
		}
	}
}

// eachUnresolved visits those of the lines that may mean a subject on which none of its references is.
// The references are from this mirror's nodes, numbered from first.
func (m *Mirror) eachUnresolved(of subject, refs []reference, first uint32, visit func(file uint32, line int)) {
	if len(m.mentionsOf(of.name)) == 0 {
		return
	}
	key := func(file uint32, line int) uint64 { return uint64(file)<<32 | uint64(line) }
	listed := make([]uint64, len(refs))
	for i, r := range refs {
		listed[i] = key(m.nodes[r.from-first].file, r.site.line())
	}
	slices.Sort(listed)
	m.eachMention(of, func(file uint32, line int) {
		for len(listed) > 0 && listed[0] < key(file, line) {
			listed = listed[1:]
		}
		if len(listed) == 0 || listed[0] != key(file, line) {
			visit(file, line)
		}
	})
}

// countUnresolved spares a lookup that work. A field's are counted when it is asked for.
func (m *Mirror) countUnresolved() {
	for id := range uint32(m.Listed) {
		m.eachUnresolved(m.subject(id), m.refsTo(id), 0, func(uint32, int) { m.nodes[id].unresolved++ })
	}
}

// Unresolved lists the lines that hold a symbol's name where the backend could not bind it.
func (m *Mirror) Unresolved(_ context.Context, of graph.Symbol) (places []graph.Place, err error) {
	id, err := numberOfSymbol(m, of)
	if err != nil {
		return nil, err
	}
	m.eachUnresolved(m.subject(id), m.refsTo(id), 0, func(file uint32, line int) {
		places = append(places, graph.Place{File: m.paths.at(file), Line: line})
	})
	return places, nil
}

// Unresolved is as for a Mirror.
func (o *Overlay) Unresolved(ctx context.Context, of graph.Symbol) ([]graph.Place, error) {
	if o.added == nil {
		return o.base.Unresolved(ctx, of)
	}
	id, err := numberOfSymbol(o, of)
	if err != nil {
		return nil, err
	}
	places := o.unresolved(id)
	slices.SortFunc(places, graph.ComparePlaces)
	return places, nil
}

func (o *Overlay) unresolved(id uint32) (places []graph.Place) {
	m, number := o.at(id)
	var inherited []reference
	if was, ok := o.inBase(id); ok {
		inherited = o.base.refsTo(was)
	}
	o.base.eachUnresolved(m.subject(number), inherited, 0, func(file uint32, line int) {
		if !o.replaced.has(file) {
			places = append(places, graph.Place{File: o.base.paths.at(file), Line: line})
		}
	})
	o.added.eachUnresolved(m.subject(number), o.refs[id], o.first, func(file uint32, line int) {
		places = append(places, graph.Place{File: o.added.paths.at(file), Line: line})
	})
	return places
}

// countUnresolved takes the mirror's count where the layer cannot have changed it.
func (o *Overlay) countUnresolved(id uint32) int {
	m, number := o.at(id)
	name := m.name(number)
	switch {
	case m.tier(number) != listed:
		return 0
	case m == o.base && len(o.added.mentionsOf(name)) == 0 && !slices.ContainsFunc(m.mentionsOf(name), func(at mention) bool { return o.replaced.has(at.file) }):
		return int(m.nodes[id].unresolved)
	}
	return len(o.unresolved(id))
}
