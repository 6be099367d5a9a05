package follow_test

import (
	"fmt"
	"testing"

	"graphside/internal/base/watch"
	"graphside/internal/graph"
	"graphside/internal/graph/follow"
	"graphside/internal/graph/mirror"
	"graphside/internal/testenv/fakefacts"
	"graphside/internal/testenv/fixture"
)

func TestALongListingShowsAChangeWithAndWithoutAWatch(t *testing.T) {
	watcher := watch.New()
	defer watcher.Close()
	for _, w := range []*watch.Watcher{nil, watcher} {
		p := graph.Project{Root: fixture.New(t, "")}
		var files, descriptions []string
		for i := range 40 {
			files, descriptions = append(files, fmt.Sprint(i, ".py")), append(descriptions, fmt.Sprint(i, ".py: f", i))
		}
		f := follow.New(p, w, func() {})
		f.Rebase(fakefacts.Mirror(t, p, descriptions...))
		f.Look(func(bool) {})
		fixture.Write(t, p.Abs("39.py"), "changed")
		for _, when := range []string{"before", "after"} {
			if gaps, err := f.View().Gaps(t.Context(), files); err != nil || len(gaps) != 1 || gaps[0].File != "39.py" {
				t.Errorf("%s a look: got %v, %v", when, gaps, err)
			}
			f.Look(func(bool) {})
		}
		f.Close()
	}
}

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
