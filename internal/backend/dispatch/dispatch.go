// Package dispatch holds the references that lead from a call through an interface or a base
// class to each implementation. It bounds them, since they grow as calls times implementations.
package dispatch

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"graphside/internal/graph"
)

// Budget is the most such references that a project gets.
const Budget = 300_000

// TooWide returns the least number of implementations at which calls get no references, given
// how many calls there are with each number. The widest go first, since they say least.
func TooWide(callsByWidth map[int]int, budget int) int {
	left := budget
	for _, width := range slices.Sorted(maps.Keys(callsByWidth)) {
		if left -= width * callsByWidth[width]; left < 0 {
			return width
		}
	}
	return budget + 1
}

// Digest tells whether what a linker adds to a file has changed, without keeping it.
func Digest(links graph.Facts) uint64 {
	var text []byte
	for _, r := range links.Refs {
		text = binary.LittleEndian.AppendUint64(text, uint64(r.To))
		text = binary.LittleEndian.AppendUint64(text, uint64(r.From)<<32|uint64(r.Line))
		text = append(text, links.ViaOf(r)...)
	}
	for _, m := range links.Unresolved {
		text = binary.LittleEndian.AppendUint32(append(text, m.Name...), uint32(m.Line))
	}
	return xxhash.Sum64(text)
}

// Join returns a file's own facts with what a linker adds, whose Vias start with the file's.
func Join(own, links graph.Facts) graph.Facts {
	own.Refs, own.Vias, own.Unresolved = slices.Concat(own.Refs, links.Refs), links.Vias, slices.Concat(own.Unresolved, links.Unresolved)
	return own
}
