// Package mirror keeps an immutable copy of a project's code graph in memory, ranked by the
// references that the evidence supports, and answers lookups from it without asking the server.
//
// Definitions are numbered in rank order, so that the best of any set are its lowest numbers.
package mirror

import (
	"sort"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/base/paths"
	"graphside/internal/graph"
)

// A Project names a graph.
type Project struct {
	// Graph is "cbm" or "builtin", which is compiler-exact.
	Graph string
	// Name is the server's name for the project, and Root its absolute directory.
	Name, Root string
}

func (p Project) exact() bool { return p.Graph == paths.Builtin }

// A Mirror is one project's graph as it was at one generation. It is safe for concurrent use.
type Mirror struct {
	about
	// names and paths are sorted.
	names, paths table
	files        []file
	nodes        []node
	// calls are grouped by callee, and the sure and important ones come first.
	calls    []call
	suffixes []suffix
	// edges are the server's, between nodes in the order of loading. A refresh reuses them.
	edges []evidence.Edge

	// The rest is derived.
	byName, byFile []uint32
	fileStarts     []uint32
	longNames      []uint32
}

var _ graph.Source = (*Mirror)(nil)

// about is the part of a Mirror that is too small to need a flat layout.
type about struct {
	Of                Project
	Server, Indexed   string
	Labels            []string
	Listed            int // the nodes before this one are definitions, and the rest only callers
	Flawed, Unvisited map[string]graphclient.PathCoverage
}

type node struct {
	name, owner, label, file uint32
	start, end               uint32
	in, out, rawIn, rawOut   uint32
	reach                    uint32
	// callsEnd ends the node's calls, which start where those of the node before it end.
	callsEnd uint32
}

type call struct {
	from, line uint32
	sure       uint32
}

type file struct {
	stamp stamp
	// digest covers the file's nodes, of which the first in the order of loading is first.
	digest       uint64
	first, count uint32
}

// Project returns the project that was mirrored.
func (m *Mirror) Project() Project { return m.Of }

// Generation returns the server's generation that the mirror holds.
func (m *Mirror) Generation() string { return m.Indexed }

// Symbols counts the definitions.
func (m *Mirror) Symbols() int { return m.Listed }

// Bytes is the memory held.
func (m *Mirror) Bytes() int {
	const perGap = 256
	n := 4*(len(m.byName)+len(m.byFile)+len(m.fileStarts)) + perGap*(len(m.Flawed)+len(m.Unvisited))
	for _, s := range m.sections() {
		n += len(s.bytes())
	}
	return n
}

func (m *Mirror) name(id uint32) string { return m.names.at(m.nodes[id].name) }

func (m *Mirror) callsTo(id uint32) []call {
	if id == 0 {
		return m.calls[:m.nodes[0].callsEnd]
	}
	return m.calls[m.nodes[id-1].callsEnd:m.nodes[id].callsEnd]
}

// inFile returns a file's definitions, best first.
func (m *Mirror) inFile(f uint32) []uint32 { return m.byFile[m.fileStarts[f]:m.fileStarts[f+1]] }

// derive builds the indexes that are quicker to make than to store and check.
func (m *Mirror) derive() {
	listed := m.nodes[:m.Listed]
	m.byName, _ = group(len(listed), len(m.names.ends), func(i int) uint32 { return listed[i].name })
	m.byFile, m.fileStarts = group(len(listed), len(m.files), func(i int) uint32 { return listed[i].file })
	for id := range uint32(m.Listed) {
		if len(m.name(id)) > maxSuffixed {
			m.longNames = append(m.longNames, id)
		}
	}
}

// group sorts the numbers below n by their keys, stably, and says where each key's run starts.
func group(n, keys int, key func(int) uint32) (order, starts []uint32) {
	order, starts = make([]uint32, n), make([]uint32, keys+2)
	for i := range n {
		starts[key(i)+2]++
	}
	for k := 2; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	for i := range n {
		next := &starts[key(i)+1]
		order[*next] = uint32(i)
		*next++
	}
	return order, starts[:keys+1]
}

// A table holds many strings in one.
type table struct {
	text string
	ends []uint32
}

func newTable(all []string) table {
	t := table{ends: make([]uint32, len(all))}
	var text []byte
	for i, s := range all {
		text = append(text, s...)
		t.ends[i] = uint32(len(text))
	}
	t.text = string(text)
	return t
}

func (t *table) at(i uint32) string {
	if i == 0 {
		return t.text[:t.ends[0]]
	}
	return t.text[t.ends[i-1]:t.ends[i]]
}

// find returns where s is, or would be, in a sorted table.
func (t *table) find(s string) (uint32, bool) {
	i := sort.Search(len(t.ends), func(i int) bool { return t.at(uint32(i)) >= s })
	return uint32(i), i < len(t.ends) && t.at(uint32(i)) == s
}
