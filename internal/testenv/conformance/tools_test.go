package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graphside/generated"
	"graphside/graphclient"
	"graphside/internal/backend/cbm/reply"
	"graphside/internal/base/ignore"
	"graphside/internal/testenv/fixture"
)

func (s *subject) session(t *testing.T) {
	same(t, "name", s.Info().Name, s.name)
	same(t, "projects", must(s.Projects(t.Context()))(t), []graphclient.Project{{Name: s.project, Root: s.root}})
	declared := map[string][]string{}
	for _, tool := range must(s.Tools(t.Context()))(t) {
		declared[tool.Name] = tool.Arguments
	}
	for tool, argument := range map[string]string{
		generated.ToolListProjects:       generated.ListProjectsOffset,
		generated.ToolSearchGraph:        generated.SearchGraphNamePattern,
		generated.ToolTracePath:          generated.TracePathFunctionName,
		generated.ToolQueryGraph:         generated.QueryGraphProject,
		generated.ToolCheckIndexCoverage: generated.CheckIndexCoverageScopes,
	} {
		if !slices.Contains(declared[tool], argument) {
			t.Errorf("%s takes %q, without %s", tool, declared[tool], argument)
		}
	}
	_, err := s.Search(t.Context(), graphclient.SearchRequest{Project: "another"})
	refused(t, "an unknown project", err)
}

// names returns the sorted names of the Go definitions that a search finds.
func (s *subject) names(t *testing.T, req graphclient.SearchRequest) string {
	t.Helper()
	req.Project = s.project
	var names []string
	for _, n := range must(s.Search(t.Context(), req))(t).Nodes {
		if reply.IsDefinition(n.Label, n.File) && strings.HasSuffix(n.File, ".go") {
			names = append(names, n.Name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func (s *subject) node(t *testing.T, name string) graphclient.Node {
	t.Helper()
	page := must(s.Search(t.Context(), graphclient.SearchRequest{Project: s.project, NamePattern: "^" + name + "$"}))(t)
	if len(page.Nodes) != 1 {
		t.Fatalf("%s: got %+v", name, page)
	}
	return page.Nodes[0]
}

func (s *subject) search(t *testing.T) {
	const orders = "LoadOrder SaveOrder validateOrder"
	for req, want := range map[graphclient.SearchRequest]string{
		{NamePattern: "ORDER$"}:                              orders,
		{NamePattern: "^save|fund$"}:                         "SaveOrder refund",
		{NamePattern: "SaveOrder("}:                          "",
		{NamePattern: "absent"}:                              "",
		{NamePattern: "order$", Label: "Method"}:             "LoadOrder SaveOrder",
		{NamePattern: "^(Twin|SaveOrder)$", MinDegree: 2}:    "SaveOrder",
		{NamePattern: "order$", MinDegree: 100}:              "",
		{FilePattern: "cmd/*"}:                               "checkout main refund",
		{FilePattern: "**/ma?n.go"}:                          "checkout main refund",
		{FilePattern: "MD/sh_p"}:                             "checkout main refund",
		{FilePattern: "shop/*"}:                              "",
		{FilePattern: "{east,west}/*"}:                       "",
		{FilePattern: "store/*.go", NamePattern: "^Store$"}:  "Store",
		{FilePattern: "audit/*", NamePattern: "^intact$"}:    "intact",
		{FilePattern: "store/.*", NamePattern: "^NewStore$"}: "",
	} {
		same(t, fmt.Sprintf("%+v", req), s.names(t, req), want)
	}
	n := s.node(t, "SaveOrder")
	same(t, "SaveOrder", fmt.Sprintln(n.Label, n.File, n.StartLine, n.EndLine, n.In), "Method store/store.go 13 19 2\n")
	same(t, "a qualified name", s.node(t, "checkout").QualifiedName, s.project+".cmd.shop.checkout")
}

func (s *subject) pages(t *testing.T) {
	req := graphclient.SearchRequest{Project: s.project, FilePattern: "cmd/*", Label: "Function", Limit: 1}
	var got []string
	for req.Offset = range 4 {
		page := must(s.Search(t.Context(), req))(t)
		for _, n := range page.Nodes {
			got = append(got, fmt.Sprint(n.Name, " of ", page.Total, " ", page.HasMore))
		}
	}
	same(t, "pages in the order of name", got, []string{"checkout of 3 true", "main of 3 true", "refund of 3 false"})
}

func (s *subject) trace(t *testing.T) {
	trace := func(function string, depth int) (graphclient.Trace, error) {
		return s.Trace(t.Context(), graphclient.TraceRequest{Project: s.project, Function: function, Depth: depth})
	}
	hops := func(function string, depth int) map[string]int {
		found, hops := must(trace(function, depth))(t), map[string]int{}
		for _, c := range found.Callers {
			hops[c.Name] = c.Hop
		}
		same(t, "total", found.Total, len(hops))
		return hops
	}
	same(t, "by short name", hops("validateOrder", 3), map[string]int{"SaveOrder": 1, "LoadOrder": 1, "checkout": 2, "refund": 2, "main": 3})
	same(t, "by qualified name", hops(s.node(t, "SaveOrder").QualifiedName, 1), map[string]int{"checkout": 1, "refund": 1})
	candidates := must(trace("Twin", 1))(t).Candidates
	slices.Sort(candidates)
	same(t, "an ambiguous name", candidates, []string{s.project + ".east.Twin", s.project + ".west.Twin"})
	_, err := trace("absent", 1)
	refused(t, "an unknown function", err)
}

func (s *subject) query(t *testing.T) {
	rows := func(cypher string) (rows []string) {
		for _, row := range must(s.Query(t.Context(), s.project, cypher))(t).Values {
			rows = append(rows, strings.Join(row, " "))
		}
		slices.Sort(rows)
		return rows
	}
	same(t, "nodes", rows(`MATCH (a:Method) WHERE a.file_path = "store/store.go" RETURN a.name, a.start_line, a.end_line`),
		[]string{"LoadOrder 22 27", "SaveOrder 13 19"})
	same(t, "files", rows(`MATCH (a:File) WHERE a.file_path IN ["store/store.go", "scratch/draft.go"] RETURN a.file_path`),
		[]string{"store/store.go"})
	same(t, "calls by source", rows(`MATCH (a)-[r:CALLS]->(b) WHERE a.file_path IN ["cmd/shop/main.go"] RETURN a.name, b.name, r.line`),
		[]string{"checkout SaveOrder 5", "main NewStore 10", "main checkout 11", "main refund 12", "refund SaveOrder 7"})
	same(t, "uses", rows(`MATCH (a)-[r:USAGE|INHERITS]->(b:Struct) WHERE a.name = "refund" RETURN type(r), b.name`), []string{"USAGE Store"})
	same(t, "quoted text", rows(`MATCH (a) WHERE a.name IN [`+graphclient.Quote(`\", "main"]`+"\n")+`] RETURN a.name`), nil)

	ids := rows(`MATCH (a:Function) WHERE a.name IN ["NewStore"] RETURN id(a)`)
	byTarget := `MATCH (a)-[r:CALLS]->(b) WHERE b.qualified_name IN [` + graphclient.Quote(s.node(t, "NewStore").QualifiedName) + `] RETURN `
	same(t, "the id of an edge's end", rows(byTarget+"id(b)"), ids)
	if confidence := rows(byTarget + "r.confidence"); len(confidence) != 1 || confidence[0] < "0.85" {
		t.Errorf("the confidence of a plain call is %q", confidence)
	}
	_, err := s.Query(t.Context(), s.project, "MATCH (a) DELETE a")
	refused(t, "a write", err)
}

// gaps returns the kinds and first lines of each file's gaps, and the generation.
func (s *subject) gaps(t *testing.T, files ...string) (gaps []string, generation string) {
	t.Helper()
	c := must(s.Coverage(t.Context(), graphclient.CoverageRequest{Project: s.project, Paths: files}))(t)
	for _, p := range c.Paths {
		for _, gap := range reply.Gaps(p, ignore.New(s.root)) {
			text := gap.File + " " + gap.Kind
			if len(gap.Ranges) > 0 { // Parsers differ in where they recover.
				text += fmt.Sprint(" from ", gap.Ranges[0][0])
			}
			gaps = append(gaps, text)
		}
	}
	return gaps, c.Generation
}

func (s *subject) coverage(t *testing.T) {
	gaps, _ := s.gaps(t, "store/store.go", "NOTES.md", "go.mod", "absent.go", "../outside.go", "audit/broken.go", "scratch/draft.go")
	same(t, "gaps", gaps, []string{"absent.go stale", "audit/broken.go partial from 6", "scratch/draft.go excluded"})
	gaps, _ = s.gaps(t, slices.Repeat([]string{"scratch/draft.go"}, 130)...)
	same(t, "more paths than one call takes", len(gaps), 130)

	kinds := func(scope string) map[string]string {
		kinds := map[string]string{}
		for _, e := range must(s.Coverage(t.Context(), graphclient.CoverageRequest{Project: s.project, Scope: scope}))(t).Entries {
			kinds[e.Path] = e.Kind
		}
		return kinds
	}
	same(t, "a scope", kinds("audit"), map[string]string{"audit/broken.go": "parse_partial"})
	same(t, "a clean scope", kinds("store"), map[string]string{})
	same(t, "an ignored directory", kinds(".")["scratch"], "not_indexed_dir")
}

func (s *subject) edits(t *testing.T) {
	_, before := s.gaps(t, "store/store.go")
	file := filepath.Join(s.root, "store", "store.go")
	fixture.Write(t, file, "\n\n"+string(must(os.ReadFile(file))(t)))
	fixture.Write(t, filepath.Join(s.root, "store", "new.go"), "package store\n\nfunc again(s *Store) { _ = s.SaveOrder(\"b\", 2) }\n")
	// A server may be quick enough to have the edits already.
	if gaps, generation := s.gaps(t, "store/store.go", "store/new.go"); generation == before {
		same(t, "before reindexing", gaps, []string{"store/store.go stale", "store/new.go unindexed"})
	}
	s.reindex(t)
	gaps, after := s.gaps(t, "store/store.go", "store/new.go")
	same(t, "after reindexing", gaps, nil)
	if n := s.node(t, "SaveOrder"); after == before || n.StartLine != 15 || n.In != 3 {
		t.Errorf("the generation went from %s to %s, with %+v", before, after, n)
	}
}
