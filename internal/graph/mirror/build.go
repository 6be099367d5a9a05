package mirror

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/graph"
)

func (l *loader) isDefinition(d evidence.Def) bool {
	return graph.IsDefinition(d.Label, l.paths[d.File])
}

// build weighs the edges and lays the mirror out.
func (l *loader) build(ctx context.Context, j judge) (*Mirror, error) {
	// A total order makes the mirror independent of the order of the replies.
	slices.SortFunc(l.edges, func(a, b evidence.Edge) int {
		if a.From != b.From {
			return cmp.Compare(a.From, b.From)
		}
		return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Confidence, b.Confidence))
	})
	links := l.weigh(j)
	if j.reader != nil {
		l.defs = j.reader.Defs()
	}
	nodes := make([]node, len(l.defs))
	l.countRaw(nodes)
	calling := make([]bool, len(nodes))
	for _, link := range links {
		if link.Kind&evidence.Counts != 0 {
			nodes[link.From].out++
			nodes[link.To].in++
		}
		calling[link.From] = calling[link.From] || link.Kind&evidence.Call != 0
	}

	var listed, callers []int32
	for id, d := range l.defs {
		if l.isDefinition(d) && !j.readings[d.File].Minified {
			listed = append(listed, int32(id))
		} else if calling[id] {
			callers = append(callers, int32(id))
		}
	}
	order := slices.Concat(l.ranked(listed, nodes), l.ranked(callers, nodes))
	m := &Mirror{about: l.about, paths: newTable(l.paths), files: l.files}
	if m.Listed = len(listed); !l.Of.exact() {
		m.edges = slices.Clone(l.edges)
	}
	m.layNodes(order, l.defs, nodes)
	m.layCalls(order, len(nodes), links)
	m.suffixes = m.sortSuffixes()
	m.derive()
	if err := m.countReach(ctx); err != nil {
		return nil, err
	}
	return m, nil
}

// weigh returns the links of all files, given the edges in order.
func (l *loader) weigh(j judge) (links []evidence.Link) {
	rest := l.edges
	var own []evidence.Edge
	for f := range l.files {
		for own = own[:0]; len(rest) > 0 && int(l.defs[rest[0].From].File) == f; rest = rest[1:] {
			if e := rest[0]; e.To != elsewhere {
				own = append(own, e)
			}
		}
		if l.Of.exact() {
			links = append(links, evidence.Exact(own)...)
		} else {
			links = append(links, j.reader.Weigh(int32(f), j.readings[f], own)...)
			j.readings[f] = evidence.Reading{Minified: j.readings[f].Minified}
		}
	}
	if j.reader == nil {
		return links
	}
	defs := j.reader.Defs()
	return slices.DeleteFunc(links, func(link evidence.Link) bool { return j.readings[defs[link.To].File].Minified })
}

// countRaw counts the degrees as the server does.
func (l *loader) countRaw(nodes []node) {
	for _, e := range l.edges {
		if l.Of.exact() && e.Type == evidence.Calls && e.Confidence < 100 {
			continue
		}
		if nodes[e.From].rawOut++; e.To != elsewhere {
			nodes[e.To].rawIn++
		}
	}
}

func (l *loader) ranked(ids []int32, nodes []node) []int32 {
	symbol := func(id int32) graph.Symbol {
		d := &l.defs[id]
		return graph.Symbol{Name: d.Name, File: l.paths[d.File], Start: int(d.Start), In: int(nodes[id].in)}
	}
	slices.SortFunc(ids, func(a, b int32) int { return cmp.Or(graph.Compare(symbol(a), symbol(b)), cmp.Compare(a, b)) })
	return ids
}

// layNodes stores the nodes in the given order, with their degrees.
func (m *Mirror) layNodes(order []int32, defs []evidence.Def, degrees []node) {
	names, labels := map[string]uint32{}, map[string]uint32{}
	for _, id := range order {
		names[defs[id].Name], names[defs[id].Owner], labels[defs[id].Label] = 0, 0, 0
	}
	m.names, m.Labels = newTable(number(names)), number(labels)
	m.nodes = make([]node, len(order))
	for i, id := range order {
		d, n := defs[id], degrees[id]
		n.name, n.owner, n.label = names[d.Name], names[d.Owner], labels[d.Label]
		n.file, n.start, n.end = uint32(d.File), uint32(d.Start), uint32(d.End)
		m.nodes[i] = n
	}
}

// number gives each key its place in order, and returns them in that order.
func number(places map[string]uint32) []string {
	keys := slices.Sorted(maps.Keys(places))
	for i, key := range keys {
		places[key] = uint32(i)
	}
	return keys
}

func (m *Mirror) layCalls(order []int32, defs int, links []evidence.Link) {
	place := slices.Repeat([]int32{elsewhere}, defs)
	for i, id := range order {
		place[id] = int32(i)
	}
	links = slices.DeleteFunc(links, func(l evidence.Link) bool { return l.Kind&evidence.Call == 0 || place[l.To] == elsewhere })
	byCallee, starts := group(len(links), len(order), func(i int) uint32 { return uint32(place[links[i].To]) })
	m.calls = make([]call, len(links))
	for i, at := range byCallee {
		link := links[at]
		if m.calls[i] = (call{from: uint32(place[link.From]), line: uint32(link.Line)}); link.Kind&evidence.Sure != 0 {
			m.calls[i].sure = 1
		}
	}
	for id := range m.nodes {
		m.nodes[id].callsEnd = starts[id+1]
		slices.SortFunc(m.callsTo(uint32(id)), m.compareCalls)
	}
}
