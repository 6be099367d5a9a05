package mirror

import (
	"cmp"
	"slices"
	"strings"

	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// FilesIn returns the paths that start with a prefix, in order.
func (m *Mirror) FilesIn(prefix string) (files []string) {
	for id, _ := m.paths.find(prefix); int(id) < len(m.stamps) && strings.HasPrefix(m.paths.at(id), prefix); id++ {
		files = append(files, m.paths.at(id))
	}
	return files
}

// FactsOf gives back the facts of those of the files that it has. It goes through all the
// references, so it is best asked once for many.
func (m *Mirror) FactsOf(files []string) map[string]*graph.Facts {
	byPath, byNumber := map[string]*graph.Facts{}, make([]*graph.Facts, len(m.stamps))
	for _, file := range files {
		if id, known := m.paths.find(file); known {
			r, _ := m.Record(file)
			byNumber[id] = &graph.Facts{Path: file, Stamp: r.Stamp, Gap: r.Gap, Text: graph.Text{Sum: r.Sum, Lines: m.linesOf(id)}}
			byPath[file] = byNumber[id]
		}
	}
	if len(byPath) == 0 {
		return byPath
	}
	places := make([]int32, len(m.nodes)) // each node's place among its file's Defs, from 1
	for id := range uint32(len(m.nodes)) {
		if f := byNumber[m.nodes[id].file]; f != nil {
			f.Defs = append(f.Defs, m.def(id))
			places[id] = int32(len(f.Defs))
		}
	}
	for to := range uint32(m.Targets) {
		for _, r := range m.refsTo(to) {
			if places[r.from] > 0 {
				f, ref := byNumber[m.nodes[r.from].file], r.site.ref()
				if ref.To, ref.From = m.ids[to], places[r.from]-1; r.via != 0 {
					ref.Via = f.Through(m.viaOf(r))
				}
				f.Refs = append(f.Refs, ref)
			}
		}
	}
	for _, at := range m.mentions {
		if f := byNumber[at.file]; f != nil {
			f.Unresolved = append(f.Unresolved, graph.Mention{Name: m.mentioned.at(at.name), Line: int32(at.line()), Means: at.means()})
		}
	}
	return byPath
}

func (m *Mirror) linesOf(file uint32) []uint16 {
	start, end := uint64(0), m.texts[file].linesEnd
	if file > 0 {
		start = m.texts[file-1].linesEnd
	}
	return m.lines[start:end:end]
}

func (m *Mirror) def(id uint32) graph.Def {
	n := &m.nodes[id]
	return graph.Def{
		ID: m.ids[id], Name: m.names.at(n.name), Owner: m.names.at(n.owner), Label: m.Labels[n.label], Audience: graph.Audience(n.audience),
		Start: int32(n.start), End: int32(n.end), Head: n.head, Unlisted: m.tier(id) == unlisted, RawIn: int32(n.rawIn), RawOut: int32(n.rawOut),
	}
}

// NameOf returns the name of the definition with an ID, or "".
func (m *Mirror) NameOf(id graph.ID) string {
	if number, ok := m.numberOf(id); ok {
		return m.name(number)
	}
	return ""
}

// CountNamed returns how many definitions have a name, apart from fields.
func (m *Mirror) CountNamed(name string) (n int) {
	m.eachNamed(lookup.Term{Text: lookup.Bare(name), Start: true, End: true}, func(uint32) { n++ })
	return n
}

// numberOf finds a definition that can be referred to.
func (m *Mirror) numberOf(id graph.ID) (number uint32, ok bool) {
	byID := m.byID()
	i, ok := slices.BinarySearchFunc(byID, id, func(number uint32, id graph.ID) int { return cmp.Compare(m.ids[number], id) })
	if !ok {
		return 0, false
	}
	return byID[i], true
}

func (m *Mirror) sortByID() []uint32 {
	order := make([]uint32, m.Targets)
	for i := range order {
		order[i] = uint32(i)
	}
	slices.SortFunc(order, func(a, b uint32) int { return cmp.Compare(m.ids[a], m.ids[b]) })
	return order
}
