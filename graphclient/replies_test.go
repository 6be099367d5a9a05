package graphclient_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/graphclient"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fakegraph"
)

func replying(tool, result string) fakegraph.Script {
	return fakegraph.Script{Replies: map[string]json.RawMessage{tool: json.RawMessage(result)}}
}

func structured(payload string) string { return `{"structuredContent":` + payload + `}` }

func TestSearchShapes(t *testing.T) {
	pay := graphclient.Node{Name: "Pay", QualifiedName: "bank.till.Pay", Label: "Method", File: "till/till.go", StartLine: 4, EndLine: 9, In: 3, Out: 1}
	flat := pay
	flat.In, flat.Out = 0, 0
	grouped := `{"total":2,"has_more":true,"cols":["name","label","lines","in","out"],
		"groups":[{"qn_prefix":"bank.till","file":"till/till.go","rows":[["Pay","Method","4-9",3,1]]}]}`
	c, env := ready(t, fakegraph.Script{})
	for name, test := range map[string]struct {
		result string
		want   graphclient.Node
	}{
		"grouped":      {structured(grouped), pay},
		"text alone":   {`{"content":[{"type":"text","text":` + strconv.Quote(grouped) + `}],"structuredContent":{}}`, pay},
		"other order":  {structured(`{"total":2,"truncated":true,"cols":["out","new","in","lines","label","name"],"groups":[{"qn_prefix":"bank.till","file":"till/till.go","rows":[["1",{"a":1},"3","4-9","Method","Pay"]]}]}`), pay},
		"flat, ranked": {structured(`{"total":2,"has_more":true,"cols":["qn","label","file","lines","rank"],"rows":[["bank.till.Pay","Method","till/till.go","4-9",-2.5]]}`), flat},
	} {
		env.UseFake(replying("search_graph", test.result))
		got, err := c.Search(t.Context(), graphclient.SearchRequest{})
		want := graphclient.SearchPage{Nodes: []graphclient.Node{test.want}, Total: 2, HasMore: true}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestProjectsReadsEveryPage(t *testing.T) {
	var script fakegraph.Script
	for i := range 120 {
		script.Projects = append(script.Projects, fakegraph.Project{Name: fmt.Sprint("p", i)})
	}
	c, _ := ready(t, script)
	if got, err := c.Projects(t.Context()); err != nil || len(got) != 120 || got[119].Name != "p119" {
		t.Errorf("got %d projects, %v", len(got), err)
	}
}

func TestCoverageSplitsLongLists(t *testing.T) {
	c, env := ready(t, fakegraph.Script{Projects: []fakegraph.Project{shop}})
	got, err := c.Coverage(t.Context(), graphclient.CoverageRequest{Project: "shop", Paths: slices.Repeat([]string{"a.go"}, 300)})
	if calls := len(env.Requests("check_index_coverage")); err != nil || len(got.Paths) != 300 || calls != 3 {
		t.Errorf("got %d paths in %d calls, %v", len(got.Paths), calls, err)
	}
}

func TestCutQueryIsAnError(t *testing.T) {
	c, env := ready(t, fakegraph.Script{})
	for _, payload := range []string{
		`{"columns":["a"],"rows":[["1"]],"total":1,"truncated":true}`,
		`{"columns":["a"],"rows":[["1"]],"total":2}`,
		`{"rows":[],"total":9,"has_more":true}`,
	} {
		env.UseFake(replying("query_graph", structured(payload)))
		if _, err := c.Query(t.Context(), "shop", "MATCH (a) RETURN a"); !errors.Is(err, graphclient.ErrTruncated) {
			t.Errorf("%s: got %v", payload, err)
		}
	}
}

func TestRefusalIsAToolError(t *testing.T) {
	c, _ := ready(t, fakegraph.Script{})
	_, err := c.Search(t.Context(), graphclient.SearchRequest{Project: "gone"})
	if refusal := new(graphclient.ToolError); !errors.As(err, &refusal) || refusal.Message != "no such project" {
		t.Errorf("got %v", err)
	}
}

func TestRecordedReplies(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testenv.Module(), "..", "shared", "recorded", "cbm-*.jsonl"))
	if len(files) == 0 {
		t.Skip("no recorded CBM replies beside the repository")
	}
	c, env := ready(t, fakegraph.Script{})
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		checked := 0
		for line := range bytes.Lines(data) {
			var rec struct {
				Case, Tool string
				Reply      json.RawMessage
			}
			if err := json.Unmarshal(line, &rec); err != nil {
				t.Fatal(err)
			}
			env.UseFake(replying(rec.Tool, string(rec.Reply)))
			var got, want int
			switch rec.Case {
			case "grouped", "flat":
				var page graphclient.SearchPage
				page, err = c.Search(t.Context(), graphclient.SearchRequest{})
				got, want = len(page.Nodes), page.Total
			case "callers":
				var trace graphclient.Trace
				trace, err = c.Trace(t.Context(), graphclient.TraceRequest{})
				got, want = len(trace.Callers), 5
			case "edges in bulk":
				var rows graphclient.Rows
				rows, err = c.Query(t.Context(), "", "")
				got, want = len(rows.Values), 21
			case "scope":
				var coverage graphclient.Coverage
				coverage, err = c.Coverage(t.Context(), graphclient.CoverageRequest{Scope: "."})
				got, want = len(coverage.Entries), 2
			default:
				continue
			}
			if checked++; err != nil || got != want || got == 0 {
				t.Errorf("%s, %s: got %d rows, want %d: %v", filepath.Base(file), rec.Case, got, want, err)
			}
		}
		if checked != 5 {
			t.Errorf("%s: checked %d cases, want 5", file, checked)
		}
	}
}
