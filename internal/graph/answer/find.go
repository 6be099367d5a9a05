// Package answer decides what a code graph has to say about a lookup.
package answer

import (
	"context"
	"iter"
	"slices"

	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// A Question is a lookup, placed in a graph.
type Question struct {
	lookup.Lookup
	// Root is where the graph's paths start.
	Root   string
	Locate lookup.Locator
	// Allowed holds the files that the user wants to hear of; nil is all.
	Allowed *lookup.Scope
	// Limit bounds the symbols.
	Limit int
	// Rows and Callers, when set, keep that many callers for that many of the first symbols.
	Rows, Callers int
	// Quotes asks for source text, and GapsOnly for nothing about a read but its gaps.
	Quotes, GapsOnly bool
	Known            Knowledge
}

func (q Question) text(file string) []byte {
	content, _ := graph.ReadText(checkout.Join(q.Root, file))
	return content
}

func (q Question) lines(file string) iter.Seq2[int, []byte] {
	return graph.Lines(checkout.Join(q.Root, file))
}

// A Subject says how the symbols of Findings relate to the lookup.
type Subject uint8

// The subjects.
const (
	Named     Subject = iota // their names hold a term of the pattern, and the hits mean them as far as is known
	Elsewhere                // their names hold a term, but the search itself found nothing
	Defined                  // the search was for their declarations
	Enclosing                // they enclose the hits of a search for text
	Listed                   // they are in the files of a glob
	Used                     // the lines of a read refer to them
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

	// Shown holds the hits whose lines are known. Unnumbered says that the result itself does not tell those.
	Shown      graph.Shown
	Unnumbered bool
	// Context holds the ranges that the result shows around them, by file.
	Context map[string][][2]int
	// Around are the definitions that enclose the hits of a search for a name.
	Around graph.Matches
	// Used are those that the one definition which a search was for refers to.
	Used graph.Matches
	// UsedKey stands for all that those lines, or those of a read, refer to.
	UsedKey string
	// CutOff is the definition that a read ended in.
	CutOff *graph.Symbol
	Quotes []Quote

	// Uses is set by FindUses.
	Uses

	Gaps []graph.Gap
	// Unchecked says that time ran out before gaps and freshness were known.
	Unchecked bool
	// Surprises are the files that have changed unbeknown to the source.
	Surprises []string
	// Settling says that a backend is still working out how far an edit reaches.
	Settling bool

	// changed are the files whose text is not the one that a backend has read.
	changed map[string]bool
}

// Find answers a question from a source. What is known when ctx ends is returned.
func Find(ctx context.Context, src graph.Source, q Question) (Findings, error) {
	const attempts = 4
	hits, within := new(q.locateHits()), q.Allowed
	var surprises []string
	for attempt := 1; ; attempt++ {
		f := Findings{Shown: hits.shown, Unnumbered: hits.unnumbered, Context: hits.contexts()}
		matches, err := f.match(ctx, src, q, hits, within)
		if err != nil {
			return Findings{}, err
		}
		f.take(matches, q.Limit)
		for i := range f.Symbols {
			f.Symbols[i].Callers = q.pickCallers(f.Symbols[i], i < q.Rows && f.Subject != Enclosing || i == f.Pinned)
		}
		f.explainDefinition(ctx, src, q, within)
		untrue, err := f.checkFiles(ctx, src, q, hits)
		surprises = append(surprises, untrue...)
		f.Surprises = append(f.Surprises, surprises...)
		switch f.Unchecked = err != nil; {
		case f.Unchecked && (len(f.Symbols) == 0 || f.Subject == Used):
			return Findings{}, err
		case f.Unchecked:
			return f, nil
		case len(untrue) == 0:
			f.quote(q, hits)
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

// pickCallers keeps the first few that the user wants to hear of.
func (q Question) pickCallers(s graph.Symbol, isFirst bool) []graph.Caller {
	if q.Rows > 0 && !isFirst {
		return nil
	}
	picked := slices.DeleteFunc(slices.Clone(s.Callers), func(c graph.Caller) bool { return !q.Allowed.Contains(c.File) })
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
