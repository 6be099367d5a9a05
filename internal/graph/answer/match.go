package answer

import (
	"context"
	"slices"

	"graphside/internal/graph"
	"graphside/internal/lookup"
)

const (
	// A name that was not found in the search's scope needs a pointer, not a ranking.
	elsewhereRows = 3
	// A search with more hits than this is not after particular definitions.
	fewHits = 32
)

// match finds the definitions that a lookup is about, among the files of within.
func (f *Findings) match(ctx context.Context, src graph.Source, q Question, h hits, within *lookup.Scope) (graph.Matches, error) {
	filter := graph.Filter{Scope: within, Limit: q.Limit}
	foundNothing := q.Result != nil && len(q.Result.Hits) == 0
	if q.Kind == lookup.Read || q.Kind == lookup.Glob && foundNothing {
		return graph.Matches{}, nil
	}
	if q.Kind == lookup.Glob {
		f.Subject, filter.Scope = Listed, q.Scope(q.Locate).And(within)
		return src.Match(ctx, filter)
	}

	f.Terms = q.Terms()
	filter.Terms = f.Terms
	if len(f.Terms) > 0 {
		if foundNothing {
			f.Subject, filter.Limit = Elsewhere, min(q.Limit, elsewhereRows)
			return matchElsewhere(ctx, src, filter)
		}
		if m, err := f.matchNames(ctx, src, q, h, filter); err != nil || m.Total > 0 || m.Cut {
			return m, err
		}
	}

	// No definition has such a name, so it was a search for text.
	if len(h.lines) == 0 {
		return graph.Matches{}, nil
	}
	f.Subject, filter.Terms, filter.Lines = Enclosing, nil, h.lines
	return src.Match(ctx, filter)
}

// matchElsewhere answers a search that found nothing. Of several words, a part of one in some
// name is mere chance.
func matchElsewhere(ctx context.Context, src graph.Source, filter graph.Filter) (graph.Matches, error) {
	if len(filter.Terms) > 1 {
		if filter.Terms = wholeNames(filter.Terms); len(filter.Terms) == 0 {
			return graph.Matches{}, nil
		}
	}
	return src.Match(ctx, filter)
}

// matchNames finds the definitions that the matched lines name. Where the result shows
// no lines it finds those in scope, and failing that, the searched name anywhere.
func (f *Findings) matchNames(ctx context.Context, src graph.Source, q Question, h hits, filter graph.Filter) (graph.Matches, error) {
	if q.Result != nil {
		if names, shown := q.Result.Names(filter.Terms); shown {
			if filter.Names = names; len(names) == 0 {
				return graph.Matches{}, nil
			}
			m, err := src.Match(ctx, filter)
			if err == nil {
				if hit, ok := definitionsHit(ctx, src, filter, m, h); ok {
					f.Subject, m = Defined, hit
				}
			}
			return m, err
		}
	}
	scope := q.Scope(q.Locate)
	inScope := filter
	inScope.Scope = scope.And(filter.Scope)
	m, err := src.Match(ctx, inScope)
	if err != nil || m.Exact != nil || m.Cut || scope.All() {
		return m, err
	}
	if filter.Terms, filter.Limit = wholeNames(filter.Terms), 1; len(filter.Terms) > 0 {
		// The rows in scope stand even if this fails.
		if outside, err := src.Match(ctx, filter); err == nil {
			m.Exact, m.Total = outside.Exact, m.Total+outside.Total
		}
	}
	return m, nil
}

// definitionsHit narrows all that the lines name to the definitions that they are, if each line
// is one. A search for one __init__ is not about the hundred others.
func definitionsHit(ctx context.Context, src graph.Source, filter graph.Filter, all graph.Matches, h hits) (graph.Matches, bool) {
	if h.count > fewHits || len(h.lines) == 0 || all.Total <= h.count || !hasNamesakes(all) {
		return graph.Matches{}, false
	}
	limit := filter.Limit
	filter.Lines, filter.Limit = h.lines, fewHits
	m, err := src.Match(ctx, filter)
	if err != nil || m.Total != h.count || slices.ContainsFunc(m.Top, func(s graph.Symbol) bool { return !slices.Contains(h.lines[s.File], s.Start) }) {
		return graph.Matches{}, false
	}
	m.Top = m.Top[:min(len(m.Top), limit)]
	return m, true
}

func hasNamesakes(m graph.Matches) bool {
	names := map[string]bool{}
	for _, s := range m.Top {
		names[s.Name] = true
	}
	return len(names) < m.Total
}

func wholeNames(terms []lookup.Term) (wholes []lookup.Term) {
	for _, t := range terms {
		if whole, ok := t.Whole(); ok {
			wholes = append(wholes, whole)
		}
	}
	return wholes
}
