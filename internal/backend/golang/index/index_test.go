package index

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"graphside/internal/backend/golang/fixture"
	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/golang/survey"
	"graphside/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// buildTree indexes dir/r, with dir/cache as the module cache.
func buildTree(t *testing.T, dir string, maxHeap uint64) (*Graph, error) {
	t.Helper()
	tree, err := survey.Walk(filepath.Join(dir, "r"), survey.DefaultLimits)
	if err != nil {
		t.Fatal(err)
	}
	toolchain, err := modules.FindToolchain(t.Context(), tree.Root)
	if err != nil {
		t.Fatal(err)
	}
	toolchain.GOMODCACHE, toolchain.GOOS, toolchain.GOARCH = filepath.Join(dir, "cache"), "linux", "amd64"
	return Build(t.Context(), tree, toolchain, maxHeap, func(string) {})
}

// describe lists every edge and gap, and the nodes, as the archives spell them.
func describe(g *Graph) (facts, nodes []string) {
	name := func(id int32) string { return strings.TrimPrefix(g.Nodes[id].QualifiedName(), "r.") }
	for i, n := range g.Nodes {
		nodes = append(nodes, fmt.Sprintf("node %s %s %d-%d in %d out %d", name(int32(i)), n.Label, n.Start, n.End, n.In, n.Out))
		for _, e := range g.From(int32(i)) {
			verb := [...]string{Call: "calls", Use: "uses", Dispatch: "may call", Implements: "implements"}[e.Kind]
			fact := name(e.From) + " " + verb + " " + name(e.To)
			if e.Kind == Call || e.Kind == Dispatch {
				fact += fmt.Sprint(" at ", e.Line)
			}
			facts = append(facts, fact)
		}
	}
	for _, gap := range g.Gaps {
		if gap.Kind == survey.Partial {
			facts = append(facts, fmt.Sprint("partial ", gap.Path, " ", gap.Ranges))
		} else {
			facts = append(facts, fmt.Sprintf("%s %s: %s", gap.Kind, gap.Path, gap.Detail))
		}
	}
	slices.Sort(facts)
	return facts, nodes
}

// An archive's comment holds all the edges and gaps of its tree, and any nodes of interest.
func TestArchives(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar")
	if len(files) == 0 {
		t.Fatal("no archives")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			g, err := buildTree(t, fixture.New(t, string(data)), math.MaxUint64)
			if err != nil {
				t.Fatal(err)
			}
			facts, nodes := describe(g)
			var want []string
			for line := range strings.Lines(string(txtar.Parse(data).Comment)) {
				switch line = strings.TrimSpace(line); {
				case line == "" || line[0] == '#':
				case !strings.HasPrefix(line, "node "):
					want = append(want, line)
				case !slices.Contains(nodes, line):
					t.Errorf("no %q among\n%s", line, strings.Join(nodes, "\n"))
				}
			}
			slices.Sort(want)
			if diff := cmp.Diff(want, facts); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func TestSourceAsPeopleSaveIt(t *testing.T) {
	dir := fixture.New(t, "")
	for name, text := range map[string]string{
		"go.mod": "// the shop\nmodule shop\n\ngo 1.22\n",
		"a/a.go": "package a\n\nfunc Größe() {}\n",
		"b.go":   "//go:build linux\n\npackage shop\n\nimport \"shop/a\"\n\nfunc B() { a.Größe() }\n",
	} {
		fixture.Write(t, filepath.Join(dir, "r", name), "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	}
	g, err := buildTree(t, dir, math.MaxUint64)
	if err != nil {
		t.Fatal(err)
	}
	if facts, _ := describe(g); !slices.Equal(facts, []string{"B calls a.Größe at 7"}) {
		t.Errorf("got %q", facts)
	}
}

func TestBuildStopsAtTheHeapLimit(t *testing.T) {
	runtime.GC() // The live heap is zero until the first collection.
	if _, err := buildTree(t, fixture.New(t, "-- r/a.go --\npackage a\n"), 1); !errors.Is(err, survey.ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
}

func TestDispatchDropsTheWidestFirst(t *testing.T) {
	im, ids := newImplementations(), map[site]int32{}
	for i, id := range []string{"Wide", "Wide", "Wide", "Narrow"} {
		at := site{"a.go", int32(i)}
		ids[at] = int32(i)
		im.add(concrete{methods: &methodSet{methods: []method{{id: id, at: at}}}})
	}
	var calls []reference
	for _, id := range []string{"Wide", "Narrow"} {
		calls = append(calls, reference{through: &methodSet{methods: []method{{id: id}}}, method: id})
	}
	if edges := im.dispatch(calls, ids, 4); len(edges) != 4 {
		t.Errorf("within the budget: got %v", edges)
	}
	if edges := im.dispatch(calls, ids, 3); len(edges) != 1 || edges[0].To != 3 {
		t.Errorf("over the budget: got %v, want only the narrow call", edges)
	}
}
