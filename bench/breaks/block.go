package main

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"graphside/bench/breaks/judge"
)

// A lineSet holds lines of source.
type lineSet map[judge.Place]bool

func setOf(places []judge.Place) lineSet {
	set := lineSet{}
	for _, p := range places {
		set[p] = true
	}
	return set
}

func (s lineSet) sorted() []judge.Place {
	return slices.SortedFunc(maps.Keys(s), func(a, b judge.Place) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
}

// findings are the lines that a block is sure of.
type findings struct {
	printed lineSet
	// cut is the number of lines for which it had no room.
	cut int
}

var (
	noPlaces = regexp.MustCompile(`^(\[|and |unsure:|cut:)`)
	places   = regexp.MustCompile(`^(\S+):(\d+(?:,\d+)*)`)
	cutCount = regexp.MustCompile(`^cut: (\d+) more lines?`)
)

func parseBlock(block string) findings {
	f := findings{printed: lineSet{}}
	for line := range strings.Lines(block) {
		if match := cutCount.FindStringSubmatch(line); match != nil {
			f.cut, _ = strconv.Atoi(match[1]) // these are digits
		}
		if noPlaces.MatchString(line) {
			continue
		}
		for item := range strings.SplitSeq(line, "; ") {
			match := places.FindStringSubmatch(item)
			if match == nil {
				continue
			}
			for number := range strings.SplitSeq(match[2], ",") {
				n, _ := strconv.Atoi(number)
				f.printed[judge.Place{File: match[1], Line: n}] = true
			}
		}
	}
	return f
}

// complete returns the block's lines. It takes those that were cut from what impact lists, but only if the two agree.
func (f findings) complete(listed lineSet) (all lineSet, agree bool) {
	if len(listed) != len(f.printed)+f.cut {
		return f.printed, false
	}
	for p := range f.printed {
		if !listed[p] {
			return f.printed, false
		}
	}
	return listed, true
}
