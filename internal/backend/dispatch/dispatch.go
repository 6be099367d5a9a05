// Package dispatch bounds the references that lead from a call through an interface or a base
// class to each implementation, since those grow as calls times implementations.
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

// Digest tells whether a file's references have changed, without keeping them.
func Digest(refs []graph.Ref) uint64 {
	var text []byte
	for _, r := range refs {
		text = binary.LittleEndian.AppendUint64(text, uint64(r.To))
		text = binary.LittleEndian.AppendUint64(text, uint64(r.From)<<32|uint64(r.Line))
	}
	return xxhash.Sum64(text)
}
