package index

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/golang/view"
	"graphside/internal/backend/survey"
	"graphside/internal/graph"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fixture"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// buildIndex indexes dir/r, with dir/cache as the module cache.
func buildIndex(t *testing.T, dir string) (ix *Index, files []graph.Facts) {
	t.Helper()
	tree, err := survey.Walk(modules.Filter(filepath.Join(dir, "r")), modules.Limits)
	if err != nil {
		t.Fatal(err)
	}
	toolchain, err := modules.FindToolchain(t.Context(), tree.Root)
	if err != nil {
		t.Fatal(err)
	}
	toolchain.GOMODCACHE, toolchain.GOOS, toolchain.GOARCH = filepath.Join(dir, "cache"), "linux", "amd64"
	ix, err = Build(t.Context(), tree, toolchain, graph.Receiver{Progress: func(string) {}, Add: func(f graph.Facts) error {
		files = append(files, f)
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	return ix, files
}

func buildTree(t *testing.T, dir string) (files []graph.Facts, g *view.Graph) {
	t.Helper()
	ix, files := buildIndex(t, dir)
	tree := ix.Tree()
	g = view.New("r", files, ix.ExternalTests())
	for _, dir := range tree.LeftOut {
		dir.File += "/"
		g.Gaps = append(g.Gaps, dir)
	}
	for _, file := range tree.Foreign {
		g.Gaps = append(g.Gaps, graph.Foreign(file))
	}
	return files, g
}

// describe lists every edge and gap, and the nodes, as the archives spell them.
func describe(g *view.Graph) (facts, nodes []string) {
	name := func(id int32) string { return strings.TrimPrefix(g.Nodes[id].QualifiedName(), "r.") }
	for i, n := range g.Nodes {
		nodes = append(nodes, fmt.Sprintf("node %s %s %d-%d in %d out %d", name(int32(i)), n.Label, n.Start, n.End, n.In, n.Out))
		for _, e := range g.From(int32(i)) {
			verb := [...]string{view.Call: "calls", view.Use: "uses", view.Dispatch: "may call", view.Implements: "implements"}[e.Kind]
			fact := name(e.From) + " " + verb + " " + name(e.To)
			if e.Kind == view.Call || e.Kind == view.Dispatch {
				fact += fmt.Sprint(" at ", e.Line)
			}
			facts = append(facts, fact)
		}
	}
	for _, gap := range g.Gaps {
		if gap.Kind == graph.Partial {
			facts = append(facts, fmt.Sprint("partial ", gap.File, " ", gap.Ranges))
		} else {
			facts = append(facts, fmt.Sprintf("%s %s: %s", gap.Kind, gap.File, gap.Detail))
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
			_, g := buildTree(t, fixture.New(t, string(data)))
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
	_, g := buildTree(t, dir)
	if facts, _ := describe(g); !slices.Equal(facts, []string{"B calls a.Größe at 7"}) {
		t.Errorf("got %q", facts)
	}
}

func TestFactsHoldEveryReference(t *testing.T) {
	files, _ := buildTree(t, fixture.New(t, `
-- r/go.mod --
module shop
-- r/a.go --
package shop

type Page int

func page() Page { return 0 }

func check() {
	page()
	_ = Page(page())
	_ = page
	check()
}
`))
	names, got := map[graph.ID]string{}, []string(nil)
	for _, d := range files[0].Defs {
		names[d.ID] = d.Name
	}
	for _, r := range files[0].Refs {
		kind := [...]string{graph.Call: "calls", graph.Value: "takes the value", graph.Type: "names the type"}[r.Kind]
		got = append(got, fmt.Sprint(r.Line, " ", files[0].Defs[r.From].Name, " ", kind, " ", names[r.To]))
	}
	want := []string{
		"5 page names the type Page", "8 check calls page", "9 check names the type Page", "9 check calls page",
		"10 check takes the value page", "11 check calls check",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDispatchDropsTheWidestFirst(t *testing.T) {
	dispatch := func(budget int) (refs []graph.Ref) {
		f := &file{}
		for i, id := range []string{"Wide", "Wide", "Wide", "Narrow"} {
			f.Defs = append(f.Defs, graph.Def{})
			f.types = append(f.types, namedType{int32(i), &methodSet{methods: []method{{id: id, def: graph.ID(i + 1)}}}})
		}
		for _, id := range []string{"Wide", "Narrow"} {
			f.indirect = append(f.indirect, indirectUse{through: &methodSet{methods: []method{{id: id}}}, method: id})
		}
		_ = newLinker(budget).link([]*file{f}, nil, func(linked graph.Facts) error {
			refs = linked.Refs
			return nil
		})
		return refs
	}
	if refs := dispatch(4); len(refs) != 4 {
		t.Errorf("within the budget: got %v", refs)
	}
	if refs := dispatch(3); len(refs) != 1 || refs[0].To != 4 {
		t.Errorf("over the budget: got %v, want only the narrow call", refs)
	}
}
