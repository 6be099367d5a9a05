package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/graph"
)

func TestCompareReferences(t *testing.T) {
	outer, inner, extra := place{"a.py", 2, "run"}, place{"a.py", 4, "run"}, place{"a.py", 9, "extra"}
	answer := truth{
		Files:       []string{"a.py"},
		Definitions: []definition{{inner, []int{4}, false}, {outer, []int{2}, false}},
		Unknown:     []place{{"a.py", 15, "run"}},
	}
	for line, to := range map[int]place{10: outer, 11: outer, 12: outer, 13: inner} {
		answer.References = append(answer.References, reference{File: "a.py", Line: line, To: to})
	}
	facts := []graph.Facts{{
		Path: "a.py",
		Defs: []graph.Def{{ID: 1, Name: "run", Start: 1, End: 8}, {ID: 2, Name: "extra", Start: 9, End: 9}},
		Refs: []graph.Ref{
			{To: 1, Line: 10, Certainty: graph.Sure},
			{To: 1, Line: 10, Certainty: graph.Sure, Kind: graph.Value},
			{To: 1, Line: 11, Certainty: graph.Likely},
			{To: 1, Line: 12, Certainty: graph.Sure, Kind: graph.Import},
			{To: 1, Line: 13, Certainty: graph.Sure},
			{To: 2, Line: 14, Certainty: graph.Sure},
			{To: 1, Line: 15, Certainty: graph.Sure},
		},
	}, {Path: "unjudged.py", Refs: []graph.Ref{{To: 1, Line: 1, Certainty: graph.Sure}}}}

	want := comparison{
		sure: 4, truly: 4,
		unconfirmed: map[use]string{{"a.py", 13, outer}: contradicted, {"a.py", 14, extra}: noDefinition, {"a.py", 15, outer}: noAnswer},
		missed:      map[use]string{{"a.py", 11, outer}: unsure, {"a.py", 12, outer}: absent, {"a.py", 13, inner}: lacking},
	}
	if diff := cmp.Diff(want, compareReferences(facts, answer), cmp.AllowUnexported(comparison{})); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
