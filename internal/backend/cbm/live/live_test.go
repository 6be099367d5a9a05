package live

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/generated"
	"graphside/graphclient"
	"graphside/internal/graph"
	"graphside/internal/lookup"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fakefacts"
	"graphside/internal/testenv/fakegraph"
	"graphside/internal/testenv/fixture"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func serve(t *testing.T, p fakegraph.Project, replies map[string]json.RawMessage) (Source, *testenv.Env) {
	env := testenv.New(t)
	p.Name, p.Root = "shop", env.Sample()
	command := env.UseFake(fakegraph.Script{Projects: []fakegraph.Project{p}, Replies: replies})
	c := graphclient.Open(graphclient.Options{Command: command, Env: env.Vars})
	t.Cleanup(func() { c.Close() })
	if err := c.Ready(t.Context()); err != nil {
		t.Fatal(err)
	}
	return Source{Client: c, Project: graph.Project{Name: p.Name, Root: p.Root}}, env
}

func TestMatchKeepsOnlyWhatTheFilterAccepts(t *testing.T) {
	s, _ := serve(t, fakegraph.Project{Nodes: []fakegraph.Node{
		{Name: "Save", File: "a/a.py", Lines: "3-4", In: 1}, {Name: "Saver", Label: "Class", File: "a/a.py", Lines: "1-9", In: 5},
		{Name: "SaveAll", File: "ab/b.py", Lines: "1-2", In: 2}, {Name: "saved", File: "a/a.py", Lines: "11-12", In: 9},
		{Name: "Save", Label: "Variable", File: "theme.json", In: 9}, {Name: "Save", File: "<builtins>", In: 9},
		{Name: "Save", Label: "Folder", File: "Save", In: 9}, {Name: "Save", File: "tree/a.py", In: 9},
	}}, nil)
	fixture.Write(t, filepath.Join(s.Project.Root, "tree", ".git"), "gitdir: ../.git/worktrees/tree")
	save := []lookup.Term{{Text: "Save"}}
	for want, f := range map[string]graph.Filter{
		"a/a.py:Saver=5 ab/b.py:SaveAll=2 a/a.py:Save=1": {Terms: save},
		"a/a.py:Saver=5 a/a.py:Save=1":                   {Terms: save, Scope: lookup.NewScope([]string{"a/*"}, nil)},
		"ab/b.py:SaveAll=2":                              {Terms: save, Names: []string{"SaveAll"}},
		"a/a.py:saved=9":                                 {Terms: []lookup.Term{{Text: "saved", Fold: true, End: true}}},
		"a/a.py:Save=1":                                  {Lines: map[string][]int{"a/a.py": {4}}},
	} {
		f.Limit = 8
		if m, err := s.Match(t.Context(), f); err != nil || fakefacts.Rows(m.Top) != want {
			t.Errorf("got %q, %v; want %q", fakefacts.Rows(m.Top), err, want)
		}
	}
}

func TestTheBestAreFoundOnAnyPage(t *testing.T) {
	var p fakegraph.Project
	for i := range 3 * pageSize {
		p.Nodes = append(p.Nodes, fakegraph.Node{Name: fmt.Sprintf("task%04d", i), File: "a.py", Lines: "1-2", In: i / 1498 * 40})
	}
	p.Nodes = append(p.Nodes, fakegraph.Node{Name: "task", File: "z.py"})
	s, env := serve(t, p, nil)
	f := graph.Filter{Terms: []lookup.Term{{Text: "task"}}, Limit: 2}
	const best = "a.py:task1498=40 a.py:task1499=40"
	if m, err := s.Match(t.Context(), f); err != nil || fakefacts.Rows(m.Top) != best || m.Total != len(p.Nodes) || m.AtLeast {
		t.Errorf("with time for every page: %+v, %v", m, err)
	}

	// In a hurry it asks for falling degrees, and stops once the best are certain.
	c, before := collector{Source: s, filter: f, found: map[identity]graph.Symbol{}}, len(env.Requests(generated.ToolSearchGraph))
	all, err := c.byDegree(t.Context(), graphclient.SearchRequest{Project: "shop", NamePattern: "task", Limit: pageSize})
	m, calls := c.matches(), len(env.Requests(generated.ToolSearchGraph))-before
	if all || err != nil || fakefacts.Rows(m.Top) != best || m.Exact == nil || calls != 3 {
		t.Errorf("by degree, in %d calls: %+v, %v, %v", calls, m, all, err)
	}
}

func TestGapsAreInTheGraphsTerms(t *testing.T) {
	s, _ := serve(t, fakegraph.Project{Coverage: map[string]fakegraph.Coverage{
		"edited.py": {Freshness: graphclient.Changed}, "gone.py": {Freshness: graphclient.Missing},
		"new.py": {Freshness: graphclient.Untracked}, "new.md": {Freshness: graphclient.Untracked},
		"scratch/draft.py": {Status: "excluded", Detail: "skipped"}, "odd.py": {Status: "unusable", Detail: "why"},
		"same.py": {Freshness: graphclient.ContentUnchanged}, "other.py": {Freshness: graphclient.ContentChanged},
		"dynamic.py": {Status: "unresolved_calls", Detail: `[{"caller":"run"}]`, Line: 7},
	}}, nil)
	got, err := s.Gaps(t.Context(), strings.Fields("clean.py edited.py gone.py new.py new.md scratch/draft.py odd.py same.py other.py dynamic.py"))
	want := []graph.Gap{
		{File: "edited.py", Kind: graph.Stale}, graph.Deleted("gone.py"), {File: "new.py", Kind: graph.Unindexed},
		graph.Ignored("scratch/draft.py", ".cbmignore:1 scratch/"), {File: "odd.py", Kind: "unusable", Detail: "why"},
		{File: "other.py", Kind: graph.Stale}, {File: "dynamic.py", Kind: graph.Partial, Ranges: [][2]int{{7, 7}}, Detail: "unresolved calls"},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestCallersAreSureOnlyOnConfidentCalls(t *testing.T) {
	s, _ := serve(t, fakegraph.Project{}, map[string]json.RawMessage{generated.ToolQueryGraph: []byte(`{"structuredContent":{
		"columns":["a","b","c","d","e","f"],"total":2,
		"rows":[["p.guess","guess","a.py","3","0.40","p.Save"],["p.run","run","b.py","7","0.95","p.Save"]]}}`)})
	got, err := s.Callers(t.Context(), graph.Symbol{Handle: "p.Save"}, 3)
	want := []graph.Caller{
		{Name: "run", File: "b.py", Line: 7, Sure: true, Hop: 1, Lines: []int{7}, Kind: "call", Handle: "p.run", Calls: []graph.Edge{{To: "p.Save", Sure: true}}},
		{Name: "guess", File: "a.py", Line: 3, Hop: 1, Lines: []int{3}, Kind: "call", Handle: "p.guess", Calls: []graph.Edge{{To: "p.Save"}}},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}
