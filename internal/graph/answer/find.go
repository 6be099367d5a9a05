// Package answer decides what a code graph has to say about a lookup.
package answer

import (
	"context"
	"slices"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// A Question is a lookup, placed in a graph.
type Question struct {
	lookup.Lookup
	Locate lookup.Locator
	// Allowed holds the files that the user wants to hear of; nil is all.
	Allowed *lookup.Scope
	// Text returns the content of one of the graph's files, or nil.
	Text func(file string) []byte
	// Limit bounds the symbols.
	Limit int
	// Rows and Callers, when set, keep that many callers for that many of the first symbols.
	Rows, Callers int
}

// A Subject says how the symbols of Findings relate to the lookup.
type Subject uint8

// The subjects.
const (
	Named     Subject = iota // their names hold a term of the pattern
	Elsewhere                // the same, but the search itself found nothing
	Defined                  // the same, and each hit is where one of them is defined
	Enclosing                // they enclose the hits of a search for text
	Listed                   // they are in the files of a glob
)

// Findings is what a graph has to say about a lookup.
type Findings struct {
	Subject Subject
	Terms   []lookup.Term
	// Symbols is in the order of graph.Compare. Symbols[Pinned] is named exactly as the search,
	// if any is, and must get a row.
	Symbols []graph.Symbol
	Pinned  int
	// Total, AtLeast and Cut are as in graph.Matches.
	Total        int
	AtLeast, Cut bool

	// Uses is set by FindUses.
	Uses

	Gaps []graph.Gap
	// Unchecked says that time ran out before gaps and freshness were known.
	Unchecked bool
	// Surprises are the files that have changed unbeknown to the source.
	Surprises []string
	// Settling says that a backend is still working out how far an edit reaches.
	Settling bool
}

// Find answers a question from a source. What is known when ctx ends is returned.
func Find(ctx context.Context, src graph.Source, q Question) (Findings, error) {
	const attempts = 4
	hits, within := q.locateHits(), q.Allowed
	var surprises []string
	for attempt := 1; ; attempt++ {
		var f Findings
		matches, err := f.match(ctx, src, q, hits, within)
		if err != nil {
			return Findings{}, err
		}
		f.take(matches, q.Limit)
		for i := range f.Symbols {
			f.Symbols[i].Callers = q.pickCallers(f.Symbols[i].Callers, i, hits)
		}
		untrue, err := f.checkFiles(ctx, src, q, hits)
		surprises = append(surprises, untrue...)
		f.Surprises = append(f.Surprises, surprises...)
		switch f.Unchecked = err != nil; {
		case f.Unchecked && len(f.Symbols) == 0:
			return Findings{}, err
		case len(untrue) == 0:
			return f, nil
		case attempt == attempts:
			return Findings{Gaps: f.Gaps, Surprises: surprises}, nil
		}
		within = within.Without(untrue)
	}
}

func (f *Findings) take(m graph.Matches, limit int) {
	f.Symbols, f.Total, f.AtLeast, f.Cut = m.Top, m.Total, m.AtLeast, m.Cut
	if m.Exact == nil {
		return
	}
	isExact := func(s graph.Symbol) bool { return s.Handle == m.Exact.Handle && s.File == m.Exact.File }
	if !slices.ContainsFunc(f.Symbols, isExact) {
		f.Symbols = append(f.Symbols[:min(len(f.Symbols), limit-1)], *m.Exact)
		slices.SortStableFunc(f.Symbols, graph.Compare)
	}
	f.Pinned = slices.IndexFunc(f.Symbols, isExact)
}

// pickCallers puts sure callers first, and among those, the ones that the result does not show.
func (q Question) pickCallers(callers []graph.Caller, row int, h hits) []graph.Caller {
	if q.Rows > 0 && row >= q.Rows {
		return nil
	}
	var picked []graph.Caller
	for _, want := range [...]struct{ sure, shown bool }{{true, false}, {true, true}, {false, false}, {false, true}} {
		for _, c := range callers {
			if c.Sure == want.sure && slices.Contains(h.lines[c.File], c.Line) == want.shown && q.Allowed.Contains(c.File) {
				picked = append(picked, c)
			}
		}
	}
	// An implementation that only tests call directly must not look used by tests alone.
	if i := slices.IndexFunc(picked, func(c graph.Caller) bool { return !language.IsTest(c.File) }); i > 1 && picked[i].Via != "" {
		dispatched := picked[i]
		picked = slices.Insert(slices.Delete(picked, i, i+1), 1, dispatched)
	}
	if q.Callers > 0 {
		return picked[:min(len(picked), q.Callers)]
	}
	return picked
}
