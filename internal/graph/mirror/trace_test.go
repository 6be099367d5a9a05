package mirror

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
	"graphside/internal/testenv/fixture"
)

func drawShown(t *rapid.T) graph.Shown {
	shown := graph.Shown{}
	for _, file := range rapid.SliceOfNDistinct(rapid.SampledFrom(someFiles), 1, 5, rapid.ID).Draw(t, "shown files") {
		for _, line := range slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.IntRange(1, 12), 1, 8, rapid.ID).Draw(t, "shown lines"))) {
			shown[file] = append(shown[file], lookup.Hit{Line: line})
		}
	}
	return shown
}

func isShown(shown graph.Shown, file string, line int32) bool {
	return slices.ContainsFunc(shown[file], func(hit lookup.Hit) bool { return hit.Line == int(line) })
}

// trace returns the shown lines that name a node, and the starts of its callers that have no shown call.
func (g naive) trace(id int32, shown graph.Shown) (hits map[graph.Place]bool, unshown []int32) {
	hits, callers := map[graph.Place]bool{}, g.hops(id, 1, g.calls)
	for _, e := range g.edges {
		if file := g.nodes[e.from].path; e.to == id && isShown(shown, file, e.Line) {
			if place := (graph.Place{File: file, Line: int(e.Line)}); e.Certainty > graph.Possible && e.Kind != graph.Implements {
				hits[place] = hits[place] || e.Certainty == graph.Sure
			}
			if g.calls(e, 0) {
				delete(callers, e.from)
			}
		}
	}
	return hits, slices.Collect(maps.Keys(callers))
}

func TestTracesAgreeWithNaive(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		g, shown := drawGraph(t), drawShown(t)
		var names []string
		meant := 0
		for id, n := range g.nodes {
			hits, _ := g.trace(int32(id), shown)
			if names = append(names, n.Name); !n.Unlisted && !n.IsField() && (len(hits) > 0 || isShown(shown, n.path, n.Start)) {
				meant++
			}
		}
		m, err := g.mirror(t).Match(t.Context(), graph.Filter{Names: append(names, ""), Shown: shown, Meant: true, Limit: math.MaxInt})
		if err != nil || m.Total != meant {
			t.Fatalf("%d definitions are meant, want %d: %v", m.Total, meant, err)
		}
		for _, s := range m.Top {
			want, unshown := g.trace(int32(s.Start-1), shown)
			got := map[graph.Place]bool{}
			for _, hit := range s.Trace.Hits {
				got[hit.Place] = hit.Sure
			}
			if diff := cmp.Diff(want, got); diff != "" || len(got) != len(s.Trace.Hits) {
				t.Fatalf("the hits of %+v: %s", s, diff)
			}
			if s.CallerCount-s.Trace.SureShown-s.Trace.UnsureShown != len(unshown) || len(s.Callers) != min(len(unshown), firstCallers) {
				t.Fatalf("%+v with %+v should have %d callers that are not shown", s, s.Trace, len(unshown))
			}
			if i := slices.IndexFunc(s.Callers, func(c graph.Caller) bool { return language.IsTest(c.File) }); i >= 0 &&
				slices.ContainsFunc(s.Callers[i:], func(c graph.Caller) bool { return !language.IsTest(c.File) }) {
				t.Fatalf("a test comes before another caller: %+v", s.Callers)
			}
		}
	})
}

func TestUsesAgreeWithNaive(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		g, file := drawGraph(t), rapid.SampledFrom(someFiles).Draw(t, "file")
		from, to := rapid.Int32Range(1, 5).Draw(t, "from"), rapid.Int32Range(4, 9).Draw(t, "to")
		want, got := map[int]bool{}, map[int]bool{}
		for _, e := range g.edges {
			if target := g.nodes[e.to]; g.nodes[e.from].path == file && from <= e.Line && e.Line <= to && e.Certainty == graph.Sure && e.Kind != graph.Implements && !target.IsField() {
				want[int(target.Start)] = want[int(target.Start)] || e.Kind == graph.Call
			}
		}
		uses, err := g.mirror(t).UsedBy(t.Context(), file, int(from), int(to))
		for _, u := range uses {
			got[u.Start] = u.Called
		}
		ranked := slices.IsSortedFunc(uses, func(a, b graph.Use) int { return graph.Compare(a.Symbol, b.Symbol) })
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" || len(uses) != len(got) || !ranked {
			t.Fatalf("%+v, %v\n%s", uses, err, diff)
		}
	})
}
