package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/live"
	"graphside/internal/backend/cbm/reply"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
	"graphside/internal/testenv"
)

// A served project is one that a real server has indexed.
type served struct {
	client *graphclient.Client
	graph.Project
}

func serve(t *testing.T, root string, opts graphclient.Options) served {
	t.Helper()
	c := graphclient.Open(opts)
	t.Cleanup(func() { c.Close() })
	if err := c.Ready(t.Context()); err != nil {
		t.Fatal(err)
	}
	projects, err := c.Projects(t.Context())
	if err != nil || len(projects) != 1 {
		t.Fatal(projects, err)
	}
	return served{c, graph.Project{Name: projects[0].Name, Root: root}}
}

func (s served) load(t *testing.T, prev *mirror.Mirror) *mirror.Mirror {
	t.Helper()
	m, err := mirrored(t.Context(), s.client, s.Project, prev, nil)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func named(t *testing.T, m *mirror.Mirror, name string) graph.Symbol {
	t.Helper()
	found, err := m.Match(t.Context(), graph.Filter{Names: []string{name}, Limit: 1})
	if err != nil || found.Total != 1 {
		t.Fatalf("%d named %s: %v", found.Total, name, err)
	}
	return found.Top[0]
}

// checkSample holds the mirror against the source and against the server's own degrees.
func (s served) checkSample(t *testing.T, m *mirror.Mirror) {
	save, validate := named(t, m, "SaveOrder"), named(t, m, "validateOrder")
	want := []graph.Caller{
		{Name: "checkout", File: "cmd/shop/main.go", Line: 5, Sure: true, Hop: 1, Kind: "call"},
		{Name: "refund", File: "cmd/shop/main.go", Line: 7, Sure: true, Hop: 1, Kind: "call"},
	}
	if !cmp.Equal(save.Callers, want) || save.In != 2 || save.Reach != 3 || save.Owner != "Store" || validate.Reach != 5 {
		t.Errorf("got %+v\nand %+v", save, validate)
	}
	page, err := s.client.Search(t.Context(), graphclient.SearchRequest{Project: s.Name, Limit: 500})
	definitions := slices.DeleteFunc(page.Nodes, func(n graphclient.Node) bool { return !reply.IsDefinition(n.Label, n.File) })
	if err != nil || len(definitions) != m.Symbols() {
		t.Errorf("the server has %d definitions and the mirror %d: %v", len(definitions), m.Symbols(), err)
	}
	for _, n := range definitions {
		if got := named(t, m, n.Name); got.RawIn != n.In || got.RawOut != n.Out || got.File != n.File || got.Start != n.StartLine {
			t.Errorf("the server has %+v\nand the mirror %+v", n, got)
		}
	}
}

// checkGaps edits, adds and removes files, and compares with the live answer after each step.
func (s served) checkGaps(t *testing.T, m *mirror.Mirror) {
	files := []string{"store/new.go", "web/new.ts", "scratch/new.py", "scratch/new.txt", "new.txt", "nowhere.go", "store"}
	err := fs.WalkDir(os.DirFS(s.Root), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && !strings.HasPrefix(name, "junk/") {
			files = append(files, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	edits := rapid.SampledFrom(slices.DeleteFunc(slices.Clone(files), func(f string) bool {
		// CBM will not speak of a path with a line break, so there only the mirror sees an edit.
		return f == "store" || f == "go.mod" || f[0] == '.' || strings.Contains(f, "\n")
	}))
	kinds := map[string]bool{}
	for step := range 12 {
		want, liveErr := live.Source{Client: s.client, Project: s.Project}.Gaps(t.Context(), files)
		got, err := m.Gaps(t.Context(), files)
		now, nowErr := s.client.Coverage(t.Context(), graphclient.CoverageRequest{Project: s.Name})
		if err := errors.Join(err, liveErr, nowErr); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" && now.Generation == m.Generation() {
			t.Fatalf("after %d edits (-live +mirror):\n%s", step, diff)
		}
		for _, gap := range got {
			kinds[gap.Kind] = true
		}
		if file := edits.Example(step); step%4 == 3 {
			os.Remove(s.Abs(file))
		} else {
			write(t, s.Root, file, fmt.Sprintf("package store // %d\n", step))
		}
	}
	if len(kinds) < 3 {
		t.Errorf("saw only these kinds of gap: %v", kinds)
	}
}

func TestRealCBM(t *testing.T) {
	env := testenv.New(t)
	binary, root := env.UseCBM(), env.Sample()
	write(t, root, ".cbmignore", "scratch/\n*.gen.py\n")
	for i := range 2001 {
		write(t, root, fmt.Sprintf("junk/%d.gen.py", i), "")
	}
	odd := []string{"plain"}
	if runtime.GOOS != "windows" {
		odd = append(odd, `"] RETURN 1 "`, `it's 中文`, "new\nline")
	}
	for i, name := range odd {
		write(t, root, "web/"+name+".ts", fmt.Sprintf("import { orderSize } from './cart';\nexport function odd%d() { orderSize(); }\n", i))
	}
	env.Index(root)
	s := serve(t, root, graphclient.Options{Command: binary, Env: env.Vars})
	m := s.load(t, nil)
	s.checkSample(t, m)
	if length, size := named(t, m, "length"), named(t, m, "orderSize"); length.In != 0 || size.In != len(odd)+1 {
		t.Errorf("got %+v\nand %+v", length, size)
	}
	if gaps, err := m.Gaps(t.Context(), []string{"web/queue.ts"}); gaps != nil || err != nil {
		t.Errorf("a clean file has %v, %v", gaps, err)
	}

	cart, err := os.ReadFile(filepath.Join(root, "web", "cart.ts"))
	if err != nil {
		t.Fatal(err)
	}
	write(t, root, "web/cart.ts", "export function added() { orderSize(); }\n"+string(cart))
	env.Index(root)
	m = s.load(t, m)
	if diff := cmp.Diff(everything(t, s.load(t, nil)), everything(t, m)); diff != "" || named(t, m, "orderSize").In != len(odd)+2 {
		t.Errorf("a refresh, against a full load:\n%s", diff)
	}
	s.checkGaps(t, m)
}
