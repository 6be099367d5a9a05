package main

import (
	"context"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/graph"
	"graphside/internal/graph/answer"
)

func TestAReferenceIsListedUnresolvedOrDropped(t *testing.T) {
	run, lost := place{"a.py", 2, "run"}, place{"a.py", 4, "lost"}
	all := truth{Definitions: []definition{{run, []int{2}, false}, {lost, []int{4}, false}}}
	for line, to := range map[int]place{10: run, 11: run, 12: run, 13: lost} {
		all.References = append(all.References, reference{File: "a.py", Line: line, To: to})
	}
	at := func(line int) graph.Place { return graph.Place{File: "a.py", Line: line} }
	a, err := account(t.Context(), func(_ context.Context, d definition) (f answer.Findings, _ error) {
		if f.Unresolved = []graph.Place{at(13), at(14)}; d.place == run {
			f.Symbols, f.References, f.Unresolved = make([]graph.Symbol, 1), []graph.Reference{{Place: at(10)}}, []graph.Place{at(11), at(20)}
		}
		return f, nil
	}, all)
	if got := []int{a.truly, a.asUnresolved, len(a.listed), len(a.unresolved)}; err != nil || !cmp.Equal(got, []int{4, 2, 1, 2}) {
		t.Errorf("got %v, %v", got, err)
	}
	if want := (use{"a.py", 12, run}); len(a.dropped) != 1 || a.dropped[want] != absent {
		t.Errorf("dropped: %v", a.dropped)
	}
}
