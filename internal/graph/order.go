package graph

import (
	"cmp"
	"slices"
	"strings"

	"graphside/internal/base/language"
)

// Compare orders symbols best first: by in-degree, then source before tests, then by
// place, so that ties always break the same way.
func Compare(a, b Symbol) int {
	if a.In != b.In {
		return b.In - a.In
	}
	if at, bt := language.IsTest(a.File), language.IsTest(b.File); at != bt {
		if at {
			return 1
		}
		return -1
	}
	return cmp.Or(strings.Compare(a.File, b.File), a.Start-b.Start, strings.Compare(a.Name, b.Name))
}

// ComparePlaces orders lines by file.
func ComparePlaces(a, b Place) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) }

// SortReferences orders references by place, and keeps the surest of those that differ in nothing else.
func SortReferences(refs []Reference) []Reference {
	site := func(a, b Reference) int {
		return cmp.Or(ComparePlaces(a.Place, b.Place), strings.Compare(a.Kind, b.Kind), strings.Compare(a.Owner, b.Owner), strings.Compare(a.Name, b.Name))
	}
	slices.SortFunc(refs, func(a, b Reference) int {
		if order := site(a, b); order != 0 || a.Sure == b.Sure {
			return cmp.Or(order, strings.Compare(b.Via, a.Via))
		} else if a.Sure {
			return -1
		}
		return 1
	})
	return slices.CompactFunc(refs, func(a, b Reference) bool { return site(a, b) == 0 })
}
