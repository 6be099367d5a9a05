package merge

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
	"graphside/internal/lookup"
	"graphside/internal/testenv/fakefacts"
	"graphside/internal/testenv/fixture"
)

// mirrored returns a part at dir. The graph named "exact" holds only Go.
func mirrored(t *testing.T, name, dir string, files ...string) Part {
	p := graph.Project{Graph: name, Root: dir}
	if name == "exact" {
		p.Language = "Go"
	}
	m := fakefacts.Mirror(t, p, files...)
	return Part{Project: p, Source: m, Holds: m.Over(mirror.Layer{}).Holds}
}

func match(t *testing.T, s *Source, f graph.Filter, want string) graph.Matches {
	t.Helper()
	f.Limit = 9
	m, err := s.Match(t.Context(), f)
	if got := fakefacts.Rows(m.Top); err != nil || got != want || m.Total != len(m.Top) {
		t.Errorf("got %q of %d, %v; want %q", got, m.Total, err, want)
	}
	return m
}

var saves = graph.Filter{Terms: []lookup.Term{{Text: "Save"}}}

func TestProjectsAreRankedTogether(t *testing.T) {
	root := t.TempDir()
	s := New(root, []Part{
		mirrored(t, "exact", filepath.Join(root, "api"), "a.go: Save"),
		mirrored(t, "exact", filepath.Join(root, "apis"), "a.go: SaveAll run>SaveAll"),
	}, &checkout.Finder{})
	m := match(t, s, saves, "apis/a.go:SaveAll=1 api/a.go:Save=0")
	callers, err := s.Callers(t.Context(), m.Top[0], 1)
	if err != nil || m.Exact.File != "api/a.go" || m.Top[0].Callers[0].File != "apis/a.go" || callers[0].File != "apis/a.go" {
		t.Errorf("got %+v, and the callers %+v, %v", m, callers, err)
	}
	match(t, s, graph.Filter{Lines: map[string][]int{"apis/a.go": {1}}}, "apis/a.go:SaveAll=1")
	for pattern, want := range map[string]string{"api": "api/a.go:Save=0", "*/a.go": "apis/a.go:SaveAll=1 api/a.go:Save=0", "apis/a.*": "apis/a.go:SaveAll=1", "a.go": ""} {
		f := saves
		f.Scope = lookup.Lookup{Kind: lookup.Glob, Dir: root, Paths: []string{pattern}}.Scope(func(abs string) (string, bool) { return checkout.Rel(root, abs) })
		match(t, s, f, want)
	}
}

func TestEachFileHasOneBackend(t *testing.T) {
	root := t.TempDir()
	exact := mirrored(t, "exact", filepath.Join(root, "api"), "a.go: Save run>Save")
	general := mirrored(t, "general", root, "api/a.go: Save", "api/b.py: SavePy", "loose.go: SaveGo")
	match(t, New(root, []Part{exact, general}, &checkout.Finder{}), saves, "api/a.go:Save=1 api/b.py:SavePy=0 loose.go:SaveGo=0")

	// Until the preferred one is ready, the other answers in its place.
	s := New(root, []Part{{Project: exact.Project, Err: graph.NotYet("")}, general}, &checkout.Finder{})
	if match(t, s, saves, "api/a.go:Save=0 api/b.py:SavePy=0 loose.go:SaveGo=0"); s.Lacking() {
		t.Error("nothing is lacking")
	}
}

func TestAFileThatOneBackendLeftOutGoesToTheNext(t *testing.T) {
	root := t.TempDir()
	s := New(root, []Part{mirrored(t, "exact", root, "a.go: Save"), mirrored(t, "general", root, "a.go: Save", "a_plan9.go: SaveNine>Save")}, &checkout.Finder{})
	if match(t, s, saves, "a.go:Save=0 a_plan9.go:SaveNine=0"); !s.Apart("a.go", "a_plan9.go") || s.Apart("a.go", "new.go") {
		t.Error("only the file that the next backend holds is apart")
	}
}

func TestHitsInOneLanguageGetNoRowsOfAnother(t *testing.T) {
	root := t.TempDir()
	for hits, want := range map[string]string{"a.ts": "", "a.ts a.go": "a.go:Save=0", "notes.md": "a.go:Save=0"} {
		s := New(root, []Part{mirrored(t, "exact", root, "a.go: Save")}, &checkout.Finder{})
		s.Narrow(strings.Fields(hits))
		match(t, s, saves, want)
	}
}

func TestNestedProjects(t *testing.T) {
	root := t.TempDir()
	outer := mirrored(t, "general", root, "lib/a.py: Save", "main.py: run>Save")
	inner := mirrored(t, "general", filepath.Join(root, "lib"), "a.py: Save", "new.py: SaveNew")
	match(t, New(root, []Part{outer, inner}, &checkout.Finder{}), saves, "lib/a.py:Save=1 lib/new.py:SaveNew=0")

	fixture.Write(t, filepath.Join(root, "lib", ".git", "HEAD"), "")
	match(t, New(root, []Part{outer, inner}, &checkout.Finder{}), saves, "lib/a.py:Save=0 lib/new.py:SaveNew=0")
}

func TestGapsNameWhatNoGraphCovers(t *testing.T) {
	root := fixture.New(t, "-- api/tool.py --\n-- api/new.go --\n-- api/tree/.git --\ngitdir: ../.git/worktrees/tree\n")
	s := New(root, []Part{
		mirrored(t, "exact", filepath.Join(root, "api"), "a.go: Save"),
		{Project: graph.Project{Graph: "exact", Root: filepath.Join(root, "jobs"), Language: "Go"}, Err: graph.NotYet("")},
	}, &checkout.Finder{})
	got, err := s.Gaps(t.Context(), []string{"jobs/a.go", "api/a.go", "api/new.go", "notes/a.py", "notes/a.md", "api/tool.py", "api/tree/a.go"})
	want := []graph.Gap{
		{File: "jobs/a.go", Kind: graph.Uncovered, Detail: "its graph is not ready yet"}, {File: "api/new.go", Kind: graph.Unindexed},
		{File: "notes/a.py", Kind: graph.Uncovered}, graph.Foreign("api/tool.py"),
		{File: "api/tree/a.go", Kind: graph.Uncovered, Detail: "another git worktree"},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil || !s.Lacking() {
		t.Error(err, s.Lacking(), diff)
	}
}

type broken struct{ graph.Source }

var errBroken = errors.New("broken")

func (broken) Match(context.Context, graph.Filter) (graph.Matches, error) {
	return graph.Matches{}, errBroken
}

func TestAFailingPartCostsOnlyItsOwnFiles(t *testing.T) {
	root := t.TempDir()
	exact, failing := mirrored(t, "exact", root, "a.go: Save"), Part{Project: graph.Project{Graph: "general", Root: root}, Source: broken{}}
	for hits, lacking := range map[string]bool{"a.py a.go": true, "a.go": false} { // it is not asked about Go's hits
		t.Run(fmt.Sprint("hits in ", hits), func(t *testing.T) {
			s := New(root, []Part{exact, failing}, &checkout.Finder{})
			s.Narrow(strings.Fields(hits))
			if match(t, s, saves, "a.go:Save=0"); s.Lacking() != lacking {
				t.Errorf("lacking is %v", !lacking)
			}
		})
	}
	if _, err := New(root, []Part{failing}, &checkout.Finder{}).Match(t.Context(), saves); !errors.Is(err, errBroken) {
		t.Errorf("alone: got %v", err)
	}
}
