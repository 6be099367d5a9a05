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
	j := &judge{source: source, judged: setOf(t.Files), refs: map[string][]reference{}, degree: map[string]int{}, misses: misses}
	incoming := map[place][]reference{}
	for _, ref := range t.References {
		if ref.From != ref.To {
			incoming[ref.To] = append(incoming[ref.To], ref)
		}
	}
	p := newPairing(t)
	for _, s := range all {
		at, _ := p.find(s.File, s.Name, s.Start, s.End)
		referrers := map[place]bool{}
		for _, ref := range incoming[at] {
			referrers[ref.From] = true
		}
		j.refs[s.Handle], j.degree[s.Handle] = incoming[at], len(referrers)
	}
	return j
}

func (j *judge) onlyJudged(symbols []graph.Symbol) []graph.Symbol {
	return slices.DeleteFunc(slices.Clone(symbols), func(s graph.Symbol) bool { return !j.judged[s.File] })
}

// reportAgreement adds the agreement of the backend's own degrees, if it has raw ones.
func (j *judge) reportAgreement(ctx context.Context, w io.Writer, c corpus, all []graph.Symbol, hasRaw bool) error {
	judged := j.onlyJudged(all)
	fmt.Fprintf(w, "judged\t%d symbols in %d of %d files\n", len(judged), len(j.judged), len(c.Files))
	for i, questions := range [][]question{commonWords(judged), directories(c.Root, judged)} {
		if len(questions) == 0 {
			continue
		}
		ranked, raw, err := j.agreement(ctx, questions)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "agreement, %d %s\t%.3f", len(questions), [...]string{"greps", "globs"}[i], ranked)
		if hasRaw {
			fmt.Fprintf(w, " (by raw degree %.3f)", raw)
		}
		fmt.Fprintln(w)
	}
	return nil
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
