package impact

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/graph/mention"
	"graphside/internal/graph/mirror"
)

const (
	everyNamesake = 5000
	stillUses     = "is no longer defined"
	stillStandsIn = "still has the old name"
)

// addUsers adds to a finding the lines that the graph knows to use its cause, and that no compiler has judged.
func (q Question) addUsers(ctx context.Context, f *Finding, changes []Change) {
	c := f.Cause
	if !c.LostItsName() && (c.Kind != Signature || len(f.Broken) == 0) {
		return
	}
	namesakes := symbolsNamed(ctx, q.Now, c.Name)
	// The graph may not have caught up with the edits yet.
	namesakes = slices.DeleteFunc(namesakes, func(s graph.Symbol) bool { return c.LostItsName() && c.is(s) })
	isOnly := len(namesakes) == 0 && !slices.ContainsFunc(changes, func(other Change) bool { return other.Kind == Added && other.Name == c.Name })

	was := q.Was(c.File)
	symbols := slices.DeleteFunc(symbolsNamed(ctx, was, c.Name), func(s graph.Symbol) bool { return !c.is(s) })
	if len(symbols) > 0 {
		q.addRecorded(ctx, f, was, symbols, q.Review == nil && !q.isInherited(ctx, was, c))
	}
	// No graph records the tests that ask for a fixture, since they only name a parameter after it.
	if len(symbols) == 0 || isOnly && fixture.MatchString(c.text) {
		f.Unresolved = append(f.Unresolved, q.mentions(ctx, c, namesakes)...)
	}
	slices.SortFunc(f.Unresolved, graph.ComparePlaces)
	f.Unresolved = slices.DeleteFunc(slices.Compact(f.Unresolved), f.has)

	// Lines that only may be broken are worth a word of their own if the name can hardly mean anything else.
	if len(f.Broken) == 0 && (!isOnly || !compound.MatchString(c.Name)) {
		f.Unresolved = nil
		f.Unsure = slices.DeleteFunc(f.Unsure, func(s Site) bool { return !isOnly && (c.Kind == Removed || s.Why == stillUses) })
	}
}

var (
	compound = regexp.MustCompile(`[a-z0-9][A-Z]|[a-zA-Z0-9]_[a-zA-Z0-9]`)
	fixture  = regexp.MustCompile(`^@[\w.]*fixture\b`)
)

func (c Change) is(s graph.Symbol) bool { return s.File == c.File && s.Owner == c.Owner }

func symbolsNamed[S interface {
	comparable
	graph.Source
}](ctx context.Context, src S, name string) (symbols []graph.Symbol) {
	var none S
	for _, fields := range []bool{false, true} {
		if src != none {
			found, _ := src.Match(ctx, graph.Filter{Names: []string{name}, Fields: fields, Limit: everyNamesake}) // a mirror does not fail
			symbols = append(symbols, found.Top...)
		}
	}
	return symbols
}

// addRecorded takes the uses from the graph before the edit. It passes over the sure ones unless they are lost.
func (q Question) addRecorded(ctx context.Context, f *Finding, was *mirror.Overlay, symbols []graph.Symbol, lost bool) {
	c, placer := f.Cause, newPlacer(q, was, f.Cause.Name)
	for _, s := range symbols {
		refs, _ := was.References(ctx, s) // the symbol is the graph's own
		for _, r := range refs {
			overrides, sure := r.Kind == graph.Implements.String() && c.Label == graph.LabelMethod, r.Sure && !r.Stale
			if r.Via != "" || sure && !overrides && !lost {
				continue
			}
			site := Site{Name: c.Name, Place: placer.now(r.Place), Why: stillUses, UsesOldName: c.LostItsName()}
			if !strings.HasSuffix("/"+r.File, "/"+r.Name) {
				site.In = graph.Qualify(r.Owner, r.Name)
			}
			switch {
			case site.Line == 0 || f.has(site.Place):
			case overrides && c.NewName != "":
				site.Why = stillStandsIn
				f.Unsure = append(f.Unsure, site)
			case overrides:
			case !sure:
				if !c.LostItsName() {
					site.Why = "may not fit"
				}
				f.Unsure = append(f.Unsure, site)
			default:
				f.Broken = append(f.Broken, site)
			}
		}
		unresolved, _ := was.Unresolved(ctx, s)
		for _, p := range unresolved {
			if p = placer.now(p); p.Line > 0 {
				f.Unresolved = append(f.Unresolved, p)
			}
		}
	}
	if q.Review == nil {
		f.Unresolved = append(f.Unresolved, placer.unplaced()...)
	}
	for _, sites := range [][]Site{f.Broken, f.Unsure} {
		slices.SortFunc(sites, func(a, b Site) int { return graph.ComparePlaces(a.Place, b.Place) })
	}
}

// mentions returns the lines that may mean a definition which no graph of before has.
func (q Question) mentions(ctx context.Context, c Change, namesakes []graph.Symbol) (places []graph.Place) {
	// A name that other definitions have is on many lines that mean those.
	if len(namesakes) > 0 {
		like := max(slices.IndexFunc(namesakes, c.is), 0)
		places, _ = q.Now.Unresolved(ctx, namesakes[like])
		return slices.DeleteFunc(places, func(p graph.Place) bool { return !c.audience.Admits(p.File, c.File) })
	}
	for _, file := range q.Holding(c.Name) {
		if text := q.Text(file); c.audience.Admits(file, c.File) && !language.IsVendored(file) && !language.IsMinified(file, string(text)) {
			for _, line := range mention.Of(file, text, c.Name) {
				places = append(places, graph.Place{File: file, Line: line})
			}
		}
	}
	return places
}
