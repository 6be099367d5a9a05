package graph

import (
	"slices"

	"graphside/internal/lookup"
)

// Shown holds the matched lines of a search's result, by file and in order.
type Shown map[string][]lookup.Hit

// Numbers returns the lines' numbers, as Filter.Lines takes them.
func (s Shown) Numbers() map[string][]int {
	numbers := make(map[string][]int, len(s))
	for file, hits := range s {
		lines := make([]int, len(hits))
		for i, hit := range hits {
			lines[i] = hit.Line
		}
		numbers[file] = lines
	}
	return numbers
}

// Between returns those of a file's hits that are in a range of lines.
func Between(hits []lookup.Hit, from, to int) []lookup.Hit {
	byLine := func(hit lookup.Hit, line int) int { return hit.Line - line }
	first, _ := slices.BinarySearchFunc(hits, from, byLine)
	end, _ := slices.BinarySearchFunc(hits[first:], to+1, byLine)
	return hits[first : first+end]
}

// Declaration returns the one of its file's hits that declares a symbol. Decorators may come before that line.
func (s *Symbol) Declaration(hits []lookup.Hit) (hit lookup.Hit, ok bool) {
	for _, hit := range Between(hits, s.Start, max(s.Start, s.End)) {
		head := HeadOf([]byte(hit.Text), s.Name)
		if hit.Line == s.Start && (hit.Text == "" || head != 0) || head != 0 && head == s.Head {
			return hit, true
		}
	}
	return hit, false
}

// A Trace is how the lines of Filter.Shown bear on a symbol. Only a mirror knows it.
type Trace struct {
	// Hits are those that refer to the symbol, in order.
	Hits []Site
	// SureShown and UnsureShown count the callers with a call in those lines, which Symbol.Callers then leaves out.
	SureShown, UnsureShown int
	// CallerSum adds up the IDs of the first callers, so that it changes when they do.
	CallerSum ID
	// OnlyTestsLeft says that there are other callers, and that all of them are in tests.
	OnlyTestsLeft bool
	// HasNamesakes says that the project has another definition of that name.
	HasNamesakes bool
}

// A Site is a line that refers to a symbol.
type Site struct {
	Place
	Sure bool
}
