package sidecar

import (
	"math"
	"slices"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// Past these bounds the oldest is forgotten, which costs at worst a repeated row or quote.
const (
	maxFilesSeen  = 256
	maxRangesSeen = 32
)

// A sight is the lines that an agent has seen of one version of a file.
type sight struct {
	stamp  graph.Stamp
	ranges [][2]int
}

// with returns the sight with some later one.
func (s sight) with(later sight) sight {
	if s.stamp != later.stamp {
		return later
	}
	ranges := slices.Concat(s.ranges, later.ranges)
	return sight{s.stamp, ranges[max(len(ranges)-maxRangesSeen, 0):]}
}

// sights holds a sight for each real, absolute path.
type sights map[string]sight

func (s sights) add(path string, ranges ...[2]int) {
	s[path] = s[path].with(sight{graph.StampOf(path), ranges})
}

// addRead takes the lines of a lookup, if it is a read that is known to have shown them.
func (s sights) addRead(l lookup.Lookup) {
	if l.Kind != lookup.Read || l.Inexact {
		return
	}
	to := l.To
	if to == 0 {
		to = math.MaxInt32
	}
	s.add(checkout.Real(l.Target()), [2]int{max(l.From, 1), to})
}
