package mirror

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"graphside/internal/graph"
)

func (m *Mirror) layFiles(files []addedFile) {
	slices.SortFunc(files, func(a, b addedFile) int { return strings.Compare(a.path, b.path) })
	paths := make([]string, len(files))
	m.stamps, m.texts = make([]graph.Stamp, len(files)), make([]text, len(files))
	lines, end := make([][]uint16, len(files)), 0
	for i, f := range files {
		end += len(f.text.Lines)
		paths[i], m.stamps[i], m.texts[i], lines[i] = f.path, f.stamp, text{f.text.Sum, uint64(end)}, f.text.Lines
	}
	m.lines = slices.Concat(lines...)
	m.paths = newTable(paths)
	m.layMentions(files)
}

func (m *Mirror) layNodes(order []uint32, defs []addedDef) {
	names, labels := map[string]uint32{}, map[string]uint32{}
	for _, id := range order {
		names[defs[id].Name], names[defs[id].Owner], labels[defs[id].Label] = 0, 0, 0
	}
	m.names, m.Labels = newTable(number(names)), number(labels)
	m.nodes, m.ids = make([]node, len(order)), make([]graph.ID, len(order))
	for i, id := range order {
		d := &defs[id]
		n := node{
			name: names[d.Name], owner: names[d.Owner], label: labels[d.Label], start: uint32(d.Start), end: uint32(d.End), head: d.Head,
			audience: uint32(d.Audience), in: d.in, out: d.out, rawIn: uint32(d.RawIn), rawOut: uint32(d.RawOut),
		}
		if n.file, _ = m.paths.find(d.path); m.Exact {
			n.rawIn, n.rawOut = n.in, n.out
		}
		m.nodes[i], m.ids[i] = n, d.ID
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

// layReferences stores the links, which are sorted by target, in the order of the nodes.
func (m *Mirror) layReferences(order []uint32, defs int, links []link) {
	place := make([]uint32, defs)
	for i, id := range order {
		place[id] = uint32(i)
	}
	m.refs = make([]reference, 0, len(links))
	var incoming []reference
	for id, was := range order {
		at, _ := slices.BinarySearchFunc(links, uint64(was), func(l link, to uint64) int { return cmp.Compare(l.to, to) })
		for incoming = incoming[:0]; at < len(links) && links[at].to == uint64(was); at++ {
			incoming = append(incoming, reference{place[links[at].from], links[at].site, links[at].via})
		}
		m.appendIncoming(uint32(id), incoming)
	}
}

// appendIncoming stores the references to one node, given with each referrer's best site first.
func (m *Mirror) appendIncoming(id uint32, incoming []reference) {
	start, rest, label := len(m.refs), incoming[:0], m.label(id)
	for _, r := range incoming {
		if repeat := len(m.refs) > start && m.refs[len(m.refs)-1].from == r.from; r.site.calls(label) && r.from != id && !repeat {
			m.refs = append(m.refs, r)
		} else {
			rest = append(rest, r)
		}
	}
	slices.SortFunc(m.refs[start:], m.compareCalls)
	m.nodes[id].callsEnd = uint32(len(m.refs))
	m.refs = append(m.refs, rest...)
	m.nodes[id].refsEnd = uint32(len(m.refs))
}
