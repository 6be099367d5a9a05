package answer

import (
	"path/filepath"
	"strconv"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
)

// Knowledge is what an agent has read and been told. The zero value knows nothing.
type Knowledge struct {
	// Root is the real directory that the paths of findings start from.
	Root string
	// Told reports whether a block has given the fact with this key.
	Told func(key string) bool
	// Read returns the ranges that the agent has seen of a file as it is now. It takes a real, absolute path.
	Read func(path string) [][2]int
}

// Has reports whether the agent has been told the fact with a key.
func (k Knowledge) Has(key string) bool { return k.Told != nil && k.Told(key) }

// Path names a file whatever the answer's root and the agent's directory.
func (k Knowledge) Path(file string) string { return filepath.ToSlash(checkout.Join(k.Root, file)) }

// PlaceKey is the key of the fact that a definition has its range. Other facts about it add to this key.
func (k Knowledge) PlaceKey(s *graph.Symbol) string {
	if s.Stale {
		return k.Path(s.File) + " " + s.Name
	}
	return k.Path(s.File) + " " + s.Name + " " + strconv.Itoa(s.Start) + "-" + strconv.Itoa(s.End)
}

// CanFind reports whether the agent knows where a definition starts.
func (k Knowledge) CanFind(s *graph.Symbol) bool {
	return k.Has(k.PlaceKey(s)) || !s.Stale && graph.InRanges(k.ranges(s.File), s.Start)
}

// HasSeenEnd reports whether the agent has seen a definition's last line.
func (k Knowledge) HasSeenEnd(s *graph.Symbol) bool { return graph.InRanges(k.ranges(s.File), s.End) }

// HasRead reports whether the agent has seen all of a definition.
func (k Knowledge) HasRead(s *graph.Symbol) bool {
	from, to := unseen(k.ranges(s.File), s.Start, s.End)
	return !s.Stale && from > to
}

func (k Knowledge) ranges(file string) [][2]int {
	if k.Read == nil {
		return nil
	}
	return k.Read(checkout.Join(k.Root, file))
}

// unseen trims some lines at both ends to those outside the seen ranges. With none left, first is after last.
func unseen(seen [][2]int, from, to int) (first, last int) {
	for trimmed := true; trimmed && from <= to; {
		trimmed = false
		for _, r := range seen {
			if r[0] <= from && from <= r[1] {
				from, trimmed = r[1]+1, true
			}
			if r[0] <= to && to <= r[1] {
				to, trimmed = r[0]-1, true
			}
		}
	}
	return from, to
}
