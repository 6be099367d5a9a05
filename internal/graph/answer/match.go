package answer

import (
	"context"
	"slices"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

const (
	// A name that no hit is known to mean needs a pointer, not a ranking.
	pointerRows = 3
	// A search for a name with more hits than this is not after the definitions around them.
	fewHits = 100
)

// match finds the definitions that a lookup is about, among the files of within.
func (f *Findings) match(ctx context.Context, src graph.Source, q Question, h *hits, within *lookup.Scope) (graph.Matches, error) {
	filter := graph.Filter{Scope: within, Limit: q.Limit}
	foundNothing := q.Result != nil && len(q.Result.Hits) == 0
	switch {
	case q.Kind == lookup.Read:
		return f.explainRead(ctx, src, q, h, within)
	case q.Kind == lookup.Glob && foundNothing:
		return graph.Matches{}, nil
	case q.Kind == lookup.Glob:
		f.Subject, filter.Scope = Listed, q.Scope(q.Locate).And(within)
		return matchListed(ctx, src, filter, h, q.Rows)
	}

	f.Terms = q.Terms()
	if filter.Terms = f.Terms; q.Result != nil {
		filter.Shown = h.shown
	}
	var named graph.Matches
	if len(f.Terms) > 0 {
		if foundNothing {
			f.Subject, filter.Limit = Elsewhere, min(q.Limit, pointerRows)
			return matchElsewhere(ctx, src, filter, len(f.Terms) > 1 || q.Declares())
		}
		var err error
		if named, err = matchNames(ctx, src, q, h, &filter); err != nil || named.Cut {
			return named, err
		}
	}
	if len(h.shown) == 0 || named.Total > 0 && h.inSource > fewHits {
		return named, nil
	}
	return f.matchLines(ctx, src, q, h, filter, named)
}

// matchListed leaves out tests, whose helpers would top the list, unless the listing is of tests.
// It looks for more only if fewer than enough rows are left, or if enough is zero.
func matchListed(ctx context.Context, src graph.Source, filter graph.Filter, h *hits, enough int) (graph.Matches, error) {
	m, err := src.Match(ctx, filter)
	inTests := func(s graph.Symbol) bool { return language.IsTest(s.File) }
	isOther := func(file string) bool { return language.IsSource(file) && !language.IsTest(file) }
	if err != nil || !slices.ContainsFunc(m.Top, inTests) || len(h.files) > 0 && !slices.ContainsFunc(h.files, isOther) {
		return m, err
	}
	if left := slices.DeleteFunc(slices.Clone(m.Top), inTests); enough > 0 && len(left) >= enough {
		m.Top = left
		return m, nil
	}
	filter.Scope = filter.Scope.Where(isOther)
	if others, err := src.Match(ctx, filter); err == nil && len(others.Top) > 0 {
		m.Top = others.Top
	}
	return m, nil
}

// matchElsewhere answers a search that found nothing. Of several words, or of a declaration, a part
// of one in some name is mere chance, and only whole names count.
func matchElsewhere(ctx context.Context, src graph.Source, filter graph.Filter, whole bool) (graph.Matches, error) {
	if whole {
		if filter.Terms = wholeNames(filter.Terms); len(filter.Terms) == 0 {
			return graph.Matches{}, nil
		}
	}
	return src.Match(ctx, filter)
}

// matchNames finds the definitions that the matched lines mean, and narrows the filter to their names. Where
// the result shows no lines it finds those in scope, and failing that, the searched name anywhere.
func matchNames(ctx context.Context, src graph.Source, q Question, h *hits, filter *graph.Filter) (graph.Matches, error) {
	if q.Result != nil {
		if names, shown := q.Result.Names(filter.Terms); shown {
			if filter.Names = names; len(names) == 0 {
				return graph.Matches{}, nil
			}
			return matchMeant(ctx, src, q, *filter, h)
		}
		if q.Declares() {
			inFiles := *filter
			inFiles.Scope = filter.Scope.Where(func(file string) bool { return slices.Contains(h.files, file) })
			return src.Match(ctx, inFiles)
		}
	}
	scope := q.Scope(q.Locate)
	inScope, anywhere := *filter, *filter
	inScope.Scope = scope.And(filter.Scope)
	m, err := src.Match(ctx, inScope)
	if err != nil || m.Exact != nil || m.Cut || scope.All() {
		return m, err
	}
	if anywhere.Terms, anywhere.Limit = wholeNames(filter.Terms), 1; len(anywhere.Terms) > 0 {
		// The rows in scope stand even if this fails.
		if outside, err := src.Match(ctx, anywhere); err == nil {
			m.Exact, m.Total = outside.Exact, m.Total+outside.Total
		}
	}
	return m, nil
}

// matchMeant goes by names as text where the graph has bound no hit to the searched name, as in prose or on an
// object of unknown type. A declaration that the graph lacks is of some local name, and means no other.
func matchMeant(ctx context.Context, src graph.Source, q Question, filter graph.Filter, h *hits) (graph.Matches, error) {
	asText := filter
	filter.Meant = len(h.shown) > 0 && h.unplaced == 0
	m, err := src.Match(ctx, filter)
	if err != nil || !filter.Meant || m.Exact != nil || m.Cut || isUntraced(m) || q.Declares() {
		return m, err
	}
	asText.Limit = min(asText.Limit, pointerRows)
	several := len(lookup.Texts(filter.Terms)) > 1
	if several {
		asText.Terms = slices.DeleteFunc(slices.Clone(asText.Terms), func(t lookup.Term) bool { return !t.LooksLikeCode() })
	}
	if several || m.Total > 0 {
		asText.Terms = wholeNames(asText.Terms)
	}
	if len(asText.Terms) == 0 {
		return m, nil
	}
	others, err := src.Match(ctx, asText)
	if m.Total == 0 {
		return others, err
	}
	m.Exact, m.Total = others.Exact, m.Total+others.Total // the rows stand even if that failed
	return m, nil
}

func isUntraced(m graph.Matches) bool {
	return slices.ContainsFunc(m.Top, func(s graph.Symbol) bool { return s.Trace == nil })
}

// matchLines finds the definitions around the hits. They are the subject if the search was for them, or for text.
func (f *Findings) matchLines(ctx context.Context, src graph.Source, q Question, h *hits, filter graph.Filter, named graph.Matches) (graph.Matches, error) {
	declares, live := q.Declares(), isUntraced(named)
	// The callers of the definitions around the hits are of use only if those were sought. A live server
	// is slow to list whole files, so it is asked only then, and of several files only for the searched names.
	if !declares && h.inSource > named.Total {
		if filter.Shown = nil; live {
			return named, nil
		}
	}
	if filter.Lines = h.shown.Numbers(); !live || declares && len(h.shown) == 1 {
		filter.Terms, filter.Names = nil, nil
	}
	around, err := src.Match(ctx, filter)
	if err != nil && named.Total > 0 {
		return named, nil
	}
	around.AtLeast = around.AtLeast || len(q.Result.Hits) == lookup.MaxHits
	// A line may declare one of the searched names and call another. The types in a declaration are a part of it.
	usesOthers := slices.ContainsFunc(named.Top, func(s graph.Symbol) bool {
		return graph.IsFunction(s.Label) && s.Trace != nil && len(s.Trace.Hits) > 0 && !h.declare(s)
	})
	if defined, ok := definitionsHit(f.Terms, declares, around, h); ok && (declares || !usesOthers) {
		if f.Subject = Defined; defined.Exact == nil && named.Exact != nil && !declares {
			defined.Exact, defined.Total = named.Exact, defined.Total+1
		}
		return defined, nil
	}
	if named.Total == 0 {
		f.Subject = Enclosing
		return around, err
	}
	if !live {
		f.Around = around
		f.Around.Remove(func(s graph.Symbol) bool { return h.declare(s) && lookup.MatchAny(f.Terms, s.Name) || isOneLiner(s) })
	}
	return named, nil
}

// isOneLiner reports whether a hit in a definition shows all that there is to it.
func isOneLiner(s graph.Symbol) bool { return s.End <= s.Start && !graph.IsFunction(s.Label) }

// definitionsHit returns the definitions that a search was for. Either its pattern says so, or it hit nothing
// but the declarations of the searched name. A search for one __init__ is not about the hundred others.
func definitionsHit(terms []lookup.Term, declares bool, around graph.Matches, h *hits) (graph.Matches, bool) {
	defined := around
	defined.Remove(func(s graph.Symbol) bool { return !h.declare(s) || !declares && !lookup.MatchAny(terms, s.Name) })
	if i := slices.IndexFunc(defined.Top, func(s graph.Symbol) bool { return lookup.ExactAny(terms, s.Name) }); i >= 0 {
		defined.Exact = &defined.Top[i]
	} else {
		defined.Exact = nil
	}
	// The lesser ones were not looked at, so they count only if the numbers agree.
	everyHit := defined.Total == h.inSource
	return defined, len(defined.Top) > 0 && (everyHit || declares && (around.Total == len(around.Top) || defined.Total == around.Total))
}

func wholeNames(terms []lookup.Term) (wholes []lookup.Term) {
	for _, t := range terms {
		if whole, ok := t.Whole(); ok {
			wholes = append(wholes, whole)
		}
	}
	return wholes
}
