package graph

import (
	"cmp"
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
