package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"graphside/internal/graph"
)

const topRows = 12

// A judge holds a compiler's references by the symbol that they refer to.
type judge struct {
	source graph.Source
	judged map[string]bool
	refs   map[string][]reference // by Handle
	degree map[string]int
	// misses gets a line for each disagreement.
	misses io.Writer
}

func newJudge(source graph.Source, all []graph.Symbol, t truth, misses io.Writer) *judge {
	j := &judge{source: source, judged: map[string]bool{}, refs: map[string][]reference{}, degree: map[string]int{}, misses: misses}
	for _, file := range t.Files {
		j.judged[file] = true
	}
	named := map[place][]graph.Symbol{}
	for _, s := range all {
		key := place{File: s.File, Name: s.Name}
		named[key] = append(named[key], s)
	}
	counted := map[[2]string]bool{}
	for _, ref := range t.References {
		for _, s := range named[place{File: ref.To.File, Name: ref.To.Name}] {
			if ref.To.Line < s.Start || ref.To.Line > s.End {
				continue
			}
			j.refs[s.Handle] = append(j.refs[s.Handle], ref)
			if pair := [2]string{ref.From, s.Handle}; !counted[pair] {
				counted[pair] = true
				j.degree[s.Handle]++
			}
		}
	}
	return j
}

func (j *judge) onlyJudged(symbols []graph.Symbol) []graph.Symbol {
	return slices.DeleteFunc(slices.Clone(symbols), func(s graph.Symbol) bool { return !j.judged[s.File] })
}

// agreement returns the mean share of a lookup's top rows that are in the compiler's,
// for the mirror's order and for that of the server's raw degree.
func (j *judge) agreement(ctx context.Context, lookups []question) (ranked, raw float64, err error) {
	n := 0.0
	for _, q := range lookups {
		q.filter.Limit = math.MaxInt
		m, err := j.source.Match(ctx, q.filter)
		if err != nil {
			return 0, 0, err
		}
		matches := j.onlyJudged(m.Top)
		if len(matches) == 0 {
			continue
		}
		n++
		ranked += j.share(matches, q.text, j.misses)
		slices.SortFunc(matches, func(a, b graph.Symbol) int {
			a.In, b.In = a.RawIn, b.RawIn
			return graph.Compare(a, b)
		})
		raw += j.share(matches, q.text, io.Discard)
	}
	return ranked / n, raw / n, nil
}

// share counts a tie with the compiler's last row as a hit.
func (j *judge) share(matches []graph.Symbol, text string, misses io.Writer) float64 {
	best := slices.Clone(matches)
	slices.SortStableFunc(best, func(a, b graph.Symbol) int { return cmp.Compare(j.degree[b.Handle], j.degree[a.Handle]) })
	rows := min(topRows, len(matches))
	least, hits := j.degree[best[rows-1].Handle], 0
	report := func(what string, s graph.Symbol) {
		fmt.Fprintf(misses, "%s %s %s:%d: in %d, truly %d (%s)\n", what, s.Name, s.File, s.Start, s.In, j.degree[s.Handle], text)
	}
	for i, s := range matches {
		switch degree := j.degree[s.Handle]; {
		case i < rows && degree >= least:
			hits++
		case i < rows:
			report("too high:", s)
		case degree > least:
			report("too low:", s)
		}
	}
	return float64(hits) / float64(rows)
}

// A tally counts the direct callers of all symbols.
type tally struct {
	// sure and doubtful are the callers listed, and the confirmed ones call the symbol at the line given.
	sure, sureConfirmed, doubtful, doubtfulConfirmed int
	// truly are the compiler's callers, of which found are listed as sure.
	truly, found int
}

func (j *judge) callers(ctx context.Context, all []graph.Symbol) (t tally, err error) {
	for _, s := range j.onlyJudged(all) {
		sites, callers, found := map[place]string{}, map[string]bool{}, map[string]bool{}
		for _, ref := range j.refs[s.Handle] {
			if ref.Call {
				sites[place{File: ref.File, Line: ref.Line}], callers[ref.From] = ref.From, true
			}
		}
		listed, err := j.source.Callers(ctx, s, 1)
		if err != nil {
			return t, err
		}
		for _, c := range listed {
			from, confirmed := sites[place{File: c.File, Line: c.Line}]
			switch {
			case !j.judged[c.File]:
			case !c.Sure && confirmed:
				t.doubtfulConfirmed++
				fallthrough
			case !c.Sure:
				t.doubtful++
			case confirmed:
				t.sure++
				t.sureConfirmed++
				found[from] = true
			default:
				t.sure++
				fmt.Fprintf(j.misses, "unconfirmed: %s %s:%d from %s:%d\n", s.Name, s.File, s.Start, c.File, c.Line)
			}
		}
		t.truly += len(callers)
		t.found += len(found)
	}
	return t, nil
}
