package loader

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

func everything(t testing.TB, m *mirror.Mirror) []graph.Symbol {
	t.Helper()
	all, err := m.Match(t.Context(), graph.Filter{Limit: math.MaxInt})
	if err != nil {
		t.Fatal(err)
	}
	return all.Top
}

func write(t testing.TB, root, file, text string) {
	t.Helper()
	name := filepath.Join(root, filepath.FromSlash(file))
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// star has four functions in each file, and each calls the first two of all. One built-in is in no file.
func star(files ...string) fake {
	f := fake{Nodes: []fakeNode{{Label: "Function", Name: "len", File: "<builtins>"}}}
	for i, file := range files {
		for j := range 4 {
			from := len(f.Nodes)
			f.Nodes = append(f.Nodes, fakeNode{"Function", fmt.Sprintf(`f%d"%d`, i, j), file, j + 1, j + 1})
			f.Edges = append(f.Edges, fakeEdge{from, 0, j + 1}, fakeEdge{from, 1, j + 1}, fakeEdge{from, 2, j + 1})
		}
		f.Nodes = append(f.Nodes, fakeNode{Label: "File", Name: file, File: file})
	}
	return f
}

var oddFiles = []string{"a.lua", `"] RETURN 1 //.lua`, `back\slash\.lua`, "new\nline.lua", "it's\t中文.lua"}

func (f fake) load(t *testing.T, root string, prev *mirror.Mirror) (*mirror.Mirror, error) {
	return mirrored(t.Context(), f.open(t), graph.Project{Name: "p", Root: root}, prev, nil)
}

func mirrored(ctx context.Context, c *graphclient.Client, p graph.Project, prev *mirror.Mirror, progress func(string)) (*mirror.Mirror, error) {
	var memo []byte
	if prev != nil {
		memo = prev.Memo()
	}
	return mirror.Build(ctx, p, progress, func(to graph.Receiver) (graph.Summary, error) { return Load(ctx, c, p, memo, to) })
}

func (f fake) mustLoad(t *testing.T, root string, prev *mirror.Mirror) *mirror.Mirror {
	t.Helper()
	m, err := f.load(t, root, prev)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestLoadAsksForLessUntilRepliesAreWhole(t *testing.T) {
	f, root := star(oddFiles...), t.TempDir()
	want := everything(t, f.mustLoad(t, root, nil))
	if best := want[0]; len(want) != 20 || best.In != 19 || best.RawIn != 20 || best.Out != 1 || best.RawOut != 3 || best.CallerCount != 19 {
		t.Fatalf("%d symbols, the best being %+v", len(want), best)
	}
	// Five rows are fewer than the edges of one file.
	for _, f.Cut = range []string{"flag", "refuse"} {
		for _, f.MaxRows = range []int{15, 5} {
			if diff := cmp.Diff(want, everything(t, f.mustLoad(t, root, nil))); diff != "" {
				t.Errorf("%s past %d rows:\n%s", f.Cut, f.MaxRows, diff)
			}
		}
	}
}

func TestLoadIsNeverPartial(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*fake)
		want   error
	}{
		"a reindex":                       {func(f *fake) { f.Reindex = "generation" }, graph.ErrChanged},
		"a reindex within the second":     {func(f *fake) { f.Reindex = "ids" }, graph.ErrChanged},
		"a reindex of bodies alone":       {func(f *fake) { f.Reindex = "recorded" }, graph.ErrChanged},
		"a new generation of the store":   {func(f *fake) { f.Reindex = "store" }, graph.ErrChanged},
		"a file that no reply holds":      {func(f *fake) { f.MaxRows, f.Cut = 2, "flag" }, graph.ErrTooLarge},
		"rows dropped without a word":     {func(f *fake) { f.MaxRows, f.Cut = 7, "silently" }, errIncomplete},
		"a label that would be new query": {func(f *fake) { f.Nodes[1].Label = "X) RETURN 1 //" }, errUnreadable},
	} {
		t.Run(name, func(t *testing.T) {
			f := star(oddFiles...)
			c.change(&f)
			if m, err := f.load(t, t.TempDir(), nil); m != nil || !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
		})
	}
}

func TestLoadEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := func(step string) {
		if strings.Contains(step, "references") {
			cancel()
		}
	}
	if m, err := mirrored(ctx, star("a.lua").open(t), graph.Project{Root: t.TempDir()}, nil, stop); m != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRefreshReadsOnlyWhatMayHaveChanged(t *testing.T) {
	root := t.TempDir()
	files := []string{"edited.lua", "caller.lua", "hopeful.lua", "apart.lua", "base.lua"}
	var f fake
	for _, file := range files {
		name := strings.TrimSuffix(file, ".lua")
		write(t, root, file, name)
		f.Nodes = append(f.Nodes, fakeNode{"Function", name, file, 1, 1}, fakeNode{Label: "File", Name: file, File: file})
	}
	write(t, root, "hopeful.lua", "added()")
	f.Edges = []fakeEdge{{2, 0, 1}, {6, 8, 1}}
	prev := f.mustLoad(t, root, nil)

	write(t, root, "edited.lua", "added edited")
	f.FirstID, f.Log = 500, filepath.Join(t.TempDir(), "log")
	f.Nodes = append(f.Nodes, fakeNode{"Function", "added", "edited.lua", 1, 1})
	f.Edges = append(f.Edges, fakeEdge{4, 10, 1}, fakeEdge{0, 8, 1})
	refreshed := f.mustLoad(t, root, prev)

	log, _ := os.ReadFile(f.Log)
	read := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !strings.Contains(string(log), file) })
	if !slices.Equal(read, files[:3]) {
		t.Errorf("read the edges of %q:\n%s", read, log)
	}
	if diff := cmp.Diff(everything(t, f.mustLoad(t, root, nil)), everything(t, refreshed)); diff != "" {
		t.Errorf("against a full load:\n%s", diff)
	}
}

func TestMinifiedFilesAndDataKeysAreNoSymbols(t *testing.T) {
	root := t.TempDir()
	write(t, root, "bundle.js", strings.Repeat("function a(){b()};", 200))
	write(t, root, "app.js", "function run() { a() }")
	f := fake{Edges: []fakeEdge{{1, 0, 1}}, Nodes: []fakeNode{
		{"Function", "a", "bundle.js", 1, 1}, {"Function", "run", "app.js", 1, 1}, {"Variable", "accent", "theme.json", 1, 1},
	}}
	if all := everything(t, f.mustLoad(t, root, nil)); len(all) != 1 || all[0].Name != "run" || all[0].Out != 0 {
		t.Errorf("got %+v", all)
	}
}

func TestGapsBetweenRefreshes(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	files := []string{"clean.lua", "early.lua", "late.lua", "gone.lua"}
	for _, file := range files {
		write(t, root, file, "x")
	}
	f := star(files...)
	f.Freshness = map[string]string{"early.lua": graphclient.Changed}
	m := f.mustLoad(t, root, nil)
	write(t, root, "late.lua", "longer")
	write(t, root, "new.lua", "")
	write(t, root, "notes.txt", "")
	write(t, outside, "far.lua", "")
	os.Remove(filepath.Join(root, "gone.lua"))
	_ = os.Symlink(outside, filepath.Join(root, "link")) // without links, the file is just missing

	got, err := m.Gaps(t.Context(), append(files, "new.lua", "notes.txt", "link/far.lua", "../"+filepath.Base(outside)+"/far.lua"))
	want := []graph.Gap{
		{File: "early.lua", Kind: graph.Stale}, {File: "late.lua", Kind: graph.Stale},
		{File: "gone.lua", Kind: graph.Stale, Detail: "deleted or moved"}, {File: "new.lua", Kind: graph.Unindexed},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestAFileWithUnresolvedCallsIsInTheGraph(t *testing.T) {
	f, root := star("a.lua"), t.TempDir()
	write(t, root, "a.lua", "x")
	f.Status = "unresolved_calls"
	m := f.mustLoad(t, root, nil)
	gaps, err := m.Gaps(t.Context(), []string{"a.lua"})
	if err != nil || len(gaps) != 1 || gaps[0].Kind != graph.Partial || !m.Over(mirror.Layer{}).Holds("a.lua") || len(everything(t, m)) != 4 {
		t.Errorf("got %+v, %v", gaps, err)
	}
}

func TestFactsHoldEveryReference(t *testing.T) {
	root := t.TempDir()
	write(t, root, "app.js", "function save() {}\nfunction run() {\n  save()\n  save()\n  return save\n}\n")
	f := fake{Edges: []fakeEdge{{1, 0, 3}}, Nodes: []fakeNode{{"Function", "save", "app.js", 1, 1}, {"Function", "run", "app.js", 2, 6}}}
	var got graph.Facts
	_, err := Load(t.Context(), f.open(t), graph.Project{Root: root}, nil, graph.Receiver{Progress: func(string) {}, Add: func(f graph.Facts) error {
		got = f
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	ref := func(line int32, kind graph.RefKind) graph.Ref {
		return graph.Ref{From: 1, To: got.Defs[0].ID, Line: line, Kind: kind, Certainty: graph.Sure}
	}
	if diff := cmp.Diff([]graph.Ref{ref(3, graph.Call), ref(4, graph.Call), ref(5, graph.Value)}, got.Refs); diff != "" {
		t.Error(diff)
	}
}

func TestAWorktreeInsideIsNoPartOfTheProject(t *testing.T) {
	root := t.TempDir()
	write(t, root, "tree/.git", "gitdir: "+root+"/.git/worktrees/tree\n")
	for _, s := range everything(t, star("a.lua", "tree/a.lua").mustLoad(t, root, nil)) {
		if s.File != "a.lua" || s.CallerCount > 3 {
			t.Errorf("got %+v", s)
		}
	}
}

// FuzzMemo takes any bytes for what an earlier load left.
func FuzzMemo(f *testing.F) {
	arranged := func(root string) *loader {
		l := &loader{project: graph.Project{Root: root}}
		l.arrange([]serverNode{{evidence.Def{Label: "Function", Name: "ab", Start: 1, End: 2}, 0, "a.go"}}, nil)
		return l
	}
	root := f.TempDir()
	l := arranged(root)
	l.edges = []evidence.Edge{{To: elsewhere}}
	seed, err := l.encodeMemo("server")
	if err != nil || decodeMemo(seed, "server") == nil || decodeMemo(seed, "another") != nil {
		f.Fatalf("a memo should open for its own server alone: %v", err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		if wanted := arranged(root).reuse(decodeMemo(data, "server"), source{}); len(wanted) != 1 {
			t.Errorf("got %v for one file", wanted)
		}
	})
}
