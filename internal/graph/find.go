package graph

import (
	"context"
	"slices"

	"graphside/internal/lookup"
)

// A name that was not found in the search's scope needs a pointer, not a ranking.
const elsewhereRows = 3

// A Question is a lookup, placed in a project.
type Question struct {
	lookup.Lookup
	Locate lookup.Locator
	// Allowed holds the files that the user wants to hear of; nil is all.
	Allowed *lookup.Scope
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
	Enclosing                // they enclose the hits of a search for text
	Listed                   // they are in the files of a glob
)

// Findings is what a graph has to say about a lookup.
type Findings struct {
	Subject Subject
	Terms   []lookup.Term
	// Symbols is in the order of Compare. Symbols[Pinned] is named exactly as the search,
	// if any is, and must get a row.
	Symbols []Symbol
	Pinned  int
	// Total, AtLeast and Cut are as in Matches.
	Total        int
	AtLeast, Cut bool

	Gaps []Gap
	// Unchecked says that time ran out before gaps and freshness were known.
	Unchecked bool
}

// Find answers a question from a source. What is known when ctx ends is returned.
func Find(ctx context.Context, src Source, q Question) (Findings, error) {
	var f Findings
	hits := q.locateHits()
	matches, err := f.match(ctx, src, q, hits)
	if err != nil {
		return Findings{}, err
	}
	f.take(matches, q.Limit)
	for i := range f.Symbols {
		f.Symbols[i].Callers = q.pickCallers(f.Symbols[i].Callers, i, hits)
	}
	if err := f.checkFiles(ctx, src, q, hits.files); err != nil {
		if len(f.Symbols) == 0 {
			return Findings{}, err
		}
		f.Unchecked = true
	}
	return f, nil
}

// hits are a result's hits inside the project.
type hits struct {
	files []string // in order of first appearance
	lines map[string][]int
}

func (q Question) locateHits() hits {
	h := hits{lines: map[string][]int{}}
	var all []lookup.Hit
	if q.Kind == lookup.Read {
		all = []lookup.Hit{{File: q.Target()}}
	} else if q.Result != nil {
		all = q.Result.Hits
	}
	var file string
	ok := false
	for i, hit := range all {
		if i == 0 || hit.File != all[i-1].File {
			file, ok = q.locate(hit)
		}
		if !ok {
			continue
		}
		lines, known := h.lines[file]
		if !known {
			h.files = append(h.files, file)
		}
		if hit.Line > 0 {
			lines = append(lines, hit.Line)
		}
		h.lines[file] = lines
	}
	return h
}

func (q Question) locate(hit lookup.Hit) (file string, ok bool) {
	switch {
	case hit.File != "":
		file, ok = q.Locate(q.Abs(hit.File))
	case len(q.Paths) == 1: // a search of one file does not name it
		file, ok = q.Locate(q.Target())
	}
	return file, ok && file != "." && q.Allowed.Contains(file)
}

func (f *Findings) match(ctx context.Context, src Source, q Question, h hits) (Matches, error) {
	filter := Filter{Scope: q.Allowed, Limit: q.Limit}
	foundNothing := q.Result != nil && len(q.Result.Hits) == 0
	if q.Kind == lookup.Read || q.Kind == lookup.Glob && foundNothing {
		return Matches{}, nil
	}
	if q.Kind == lookup.Glob {
		f.Subject, filter.Scope = Listed, q.Scope(q.Locate).And(q.Allowed)
		return src.Match(ctx, filter)
	}

	f.Terms = q.Terms()
	filter.Terms = f.Terms
	if len(f.Terms) > 0 {
		if foundNothing {
			f.Subject, filter.Limit = Elsewhere, min(q.Limit, elsewhereRows)
			return src.Match(ctx, filter)
		}
		if m, err := matchNames(ctx, src, q, filter); err != nil || m.Total > 0 || m.Cut {
			return m, err
		}
	}

	// No definition has such a name, so it was a search for text.
	filter.Terms, filter.Lines = nil, map[string][]int{}
	for file, lines := range h.lines {
		if len(lines) > 0 {
			filter.Lines[file] = lines
		}
	}
	if len(filter.Lines) == 0 {
		return Matches{}, nil
	}
	f.Subject = Enclosing
	return src.Match(ctx, filter)
}

// matchNames finds the definitions that the matched lines name. Where the result shows
// no lines it finds those in scope, and failing that, the searched name anywhere.
func matchNames(ctx context.Context, src Source, q Question, filter Filter) (Matches, error) {
	if q.Result != nil {
		if names, shown := q.Result.Names(filter.Terms); shown {
			if filter.Names = names; len(names) == 0 {
				return Matches{}, nil
			}
			return src.Match(ctx, filter)
		}
	}
	scope := q.Scope(q.Locate)
	inScope := filter
	inScope.Scope = scope.And(q.Allowed)
	m, err := src.Match(ctx, inScope)
	if err != nil || m.Exact != nil || m.Cut || scope.All() {
		return m, err
	}

	filter.Terms, filter.Limit = nil, 1
	for _, t := range inScope.Terms {
		if whole, ok := t.Whole(); ok {
			filter.Terms = append(filter.Terms, whole)
		}
	}
	if len(filter.Terms) > 0 {
		// The rows in scope stand even if this fails.
		if outside, err := src.Match(ctx, filter); err == nil {
			m.Exact, m.Total = outside.Exact, m.Total+outside.Total
		}
	}
	return m, nil
}

func (f *Findings) take(m Matches, limit int) {
	f.Symbols, f.Total, f.AtLeast, f.Cut = m.Top, m.Total, m.AtLeast, m.Cut
	if m.Exact == nil {
		return
	}
	isExact := func(s Symbol) bool { return s.Handle == m.Exact.Handle && s.File == m.Exact.File }
	if !slices.ContainsFunc(f.Symbols, isExact) {
		f.Symbols = append(f.Symbols[:min(len(f.Symbols), limit-1)], *m.Exact)
		slices.SortStableFunc(f.Symbols, Compare)
	}
	f.Pinned = slices.IndexFunc(f.Symbols, isExact)
}

// pickCallers puts sure callers first, and among those, the ones that the result does not show.
func (q Question) pickCallers(callers []Caller, row int, h hits) []Caller {
	if q.Rows > 0 && row >= q.Rows {
		return nil
	}
	var picked []Caller
	for _, want := range [...]struct{ sure, shown bool }{{true, false}, {true, true}, {false, false}, {false, true}} {
		for _, c := range callers {
			if q.Callers > 0 && len(picked) == q.Callers {
				return picked
			}
			if c.Sure == want.sure && slices.Contains(h.lines[c.File], c.Line) == want.shown && q.Allowed.Contains(c.File) {
				picked = append(picked, c)
			}
		}
	}
	return picked
}
