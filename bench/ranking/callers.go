package main

import (
	"context"
	"fmt"
	"io"

	"graphside/internal/graph"
)

// A tally counts the direct callers of all symbols.
type tally struct {
	// sure and doubtful are the callers listed, and the confirmed ones call the symbol at the line given.
	sure, sureConfirmed, doubtful, doubtfulConfirmed int
	// truly are the compiler's callers, of which found are listed as sure.
	truly, found int
}

func (j *judge) callers(ctx context.Context, all []graph.Symbol) (t tally, err error) {
	for _, s := range j.onlyJudged(all) {
		sites, callers, found := map[place]place{}, map[place]bool{}, map[place]bool{}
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
			case !j.judged[c.File] || c.Kind != graph.Call.String() || c.Handle == s.Handle:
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

func (j *judge) reportCallers(ctx context.Context, w io.Writer, all []graph.Symbol) error {
	t, err := j.callers(ctx, all)
	fmt.Fprintf(w, "sure callers confirmed\t%s\n", percent(t.sureConfirmed, t.sure))
	fmt.Fprintf(w, "true callers marked sure\t%s\n", percent(t.found, t.truly))
	fmt.Fprintf(w, "doubtful callers confirmed\t%s\n", percent(t.doubtfulConfirmed, t.doubtful))
	return err
}
