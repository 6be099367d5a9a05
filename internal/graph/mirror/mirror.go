// Package mirror stores the facts of one project, ranked and compact, and answers lookups from
// them. A Mirror is immutable, so readers need no lock and it can be cached as it is. An Overlay
// puts the facts of changed files over it.
//
// Definitions are numbered in rank order, so that the best of any set are its lowest numbers.
package mirror

import (
	"sort"
	"strings"
	"sync"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// A Mirror is one project's graph as it was at one generation. It is safe for concurrent use.
type Mirror struct {
	about
	// names and paths are sorted.
	names, paths table
	stamps       []graph.Stamp // by path
	texts        []text        // by path
	lines        []uint16
	nodes        []node
	ids          []graph.ID // by node
	// refs are grouped by the node that they refer to.
	refs     []reference
	suffixes []suffix
	// mentioned holds the names of the mentions.
	mentioned table
	mentions  []mention
	// vias holds what references go through.
	vias table
	memo []byte

	// The rest is derived.
	byName, byFile []uint32
	nameStarts     []uint32
	fileStarts     []uint32
	longNames      []uint32
	// fileOf repeats each node's file, since a walk over many references is quicker in so small a table.
	fileOf []uint32
	// marks are the starts that a name may have beyond what a pattern spells.
	marks []string
	// tests are the files that hold tests.
	tests bitset
	// byID is made at the first edit, and uses at the first read.
	byID func() []uint32
	uses func() usesByFile
}

var _ graph.Source = (*Mirror)(nil)

// about is the part of a Mirror that is too small to need a flat layout.
type about struct {
	Of      graph.Project
	Indexed string
	Exact   bool
	Labels  []string
	// The nodes before Listed get rows, those from there to Targets are fields, and the rest only refer to those.
	Listed, Targets int
	// Flawed holds the gaps of files, and LeftOut those of directories.
	Flawed, LeftOut map[string]graph.Gap
	// Scanned holds that field of the files' gaps, which their JSON lacks.
	Scanned map[string]bool
}

type node struct {
	name, owner, label, file uint32
	start, end, head         uint32
	audience                 uint32
	in, out, rawIn, rawOut   uint32
	reach, unresolved        uint32
	// The node's references start where those of the node before it end. Its calls come first.
	callsEnd, refsEnd uint32
}

// A text is a file's graph.Text. Its lines start where those of the file before it end.
type text struct{ sum, linesEnd uint64 }

// Project returns the project that was mirrored.
func (m *Mirror) Project() graph.Project { return m.Of }

// Generation returns the backend's generation that the mirror holds.
func (m *Mirror) Generation() string { return m.Indexed }

// Memo returns the note that the backend left with its facts.
func (m *Mirror) Memo() []byte { return m.memo }

// Symbols counts the definitions.
func (m *Mirror) Symbols() int { return m.Listed }

// Files counts the files.
func (m *Mirror) Files() int { return len(m.stamps) }

// Bytes is the memory held.
func (m *Mirror) Bytes() int {
	const perGap = 256
	n := 4*(len(m.byName)+len(m.byFile)+len(m.nameStarts)+len(m.fileStarts)+len(m.fileOf)) + perGap*(len(m.Flawed)+len(m.LeftOut))
	for _, s := range m.sections() {
		n += len(s.bytes())
	}
	return n
}

func (m *Mirror) name(id uint32) string { return m.names.at(m.nodes[id].name) }

func (m *Mirror) label(id uint32) string { return m.Labels[m.nodes[id].label] }

func (m *Mirror) path(id uint32) string { return m.paths.at(m.nodes[id].file) }

// A tier is one of the three runs of nodes.
type tier uint8

const (
	listed tier = iota
	field
	unlisted
)

func tierOf(d *graph.Def) tier {
	switch {
	case d.Unlisted:
		return unlisted
	case d.IsField():
		return field
	}
	return listed
}

func (m *Mirror) tier(id uint32) tier {
	switch {
	case int(id) < m.Listed:
		return listed
	case int(id) < m.Targets:
		return field
	}
	return unlisted
}

// inFile returns a file's definitions, best first.
func (m *Mirror) inFile(f uint32) []uint32 { return m.byFile[m.fileStarts[f]:m.fileStarts[f+1]] }

// derive builds the indexes that are quicker to make than to store and check.
func (m *Mirror) derive() {
	m.byName, m.nameStarts = group(m.Listed, len(m.names.ends), func(i int) uint32 { return m.nodes[i].name })
	m.fileOf, m.marks = make([]uint32, len(m.nodes)), []string{""}
	for id := range m.nodes {
		m.fileOf[id] = m.nodes[id].file
	}
	if i, _ := m.names.find(lookup.PrivateMark); int(i) < len(m.names.ends) && strings.HasPrefix(m.names.at(i), lookup.PrivateMark) {
		m.marks = append(m.marks, lookup.PrivateMark)
	}
	m.byFile, m.fileStarts = group(m.Listed, len(m.stamps), func(i int) uint32 { return m.nodes[i].file })
	m.byID, m.uses = sync.OnceValue(m.sortByID), sync.OnceValue(m.indexUses)
	m.tests = newBitset(len(m.stamps))
	for file := range uint32(len(m.stamps)) {
		if language.IsTest(m.paths.at(file)) {
			m.tests.add(file)
		}
	}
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
