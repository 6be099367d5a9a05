package follow_test

import (
	"testing"

	"graphside/internal/graph"
	"graphside/internal/graph/follow"
	"graphside/internal/graph/mirror"
	"graphside/internal/testenv/fixture"
)

func TestAMirrorOfAnUnknownTextDoesNotReplaceBetterFacts(t *testing.T) {
	const first = "def save():\n    pass\n"
	p := graph.Project{Root: fixture.New(t, "-- a.py --\n"+first)}
	mirrorOf := func(facts graph.Facts) *mirror.Mirror {
		facts.Identify()
		m, err := mirror.Build(t.Context(), p, nil, func(to graph.Receiver) (graph.Summary, error) { return graph.Summary{}, to.Add(facts) })
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	known := graph.Facts{Path: "a.py", Stamp: graph.StampOf(p.Abs("a.py")), Defs: []graph.Def{{Name: "save", Start: 1, End: 2}}}
	known.Fingerprint([]byte(first))
	f := follow.New(p, nil, func() {})
	f.Rebase(mirrorOf(known))

	// The server read the file with one more line, and it has since gained another.
	fixture.Write(t, p.Abs("a.py"), "# 1\n# 2\n"+first)
	for range 2 {
		f.Rebase(mirrorOf(graph.Facts{Path: "a.py", Stamp: graph.Outdated, Defs: []graph.Def{{Name: "save", Start: 2, End: 3}}}))
		m, err := f.View().Match(t.Context(), graph.Filter{Names: []string{"save"}, Limit: 1})
		if err != nil || len(m.Top) != 1 || m.Top[0].Start != 3 || m.Top[0].Stale || len(f.View().Changed) != 1 {
			t.Errorf("got %+v, %v, with %v changed", m.Top, err, f.View().Changed)
		}
	}
}
