package server

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/testenv/fixture"
)

// These cover what is the built-in graph's own. What it shares with CBM is in internal/testenv/conformance.

const shapes = `
-- shop/go.mod --
module shop
-- shop/a.go --
package shop

type Shape interface{ Area() int }

type Square struct{}

func (Square) Area() int { return 0 }

func sum(s Shape) int { return s.Area() }
func one() int        { return Square{}.Area() }
func both()           { sum(nil); one() }
func vague()          { sum(nil) }
-- shop/a_test.go --
package shop

func check() { one(); nothing() }
-- shop/job.py --
-- shop/README.md --
-- shop/testdata/b.go --
-- shop/testdata/b.json --
`

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTools(t *testing.T) {
	root := filepath.Join(fixture.New(t, shapes), "shop")
	snap := built(t, root)
	check := func(reply object, err error) func(key, want string) {
		return func(key, want string) {
			t.Helper()
			if got := asJSON(t, reply[key]); err != nil || got != want {
				t.Errorf("%s: got %s, %v\nwant %s", key, got, err, want)
			}
		}
	}

	check(query(snap, queryArgs{Query: `MATCH (a)-[r]->(b:Method) WHERE b.receiver = "Square" RETURN a.name, type(r), r.confidence, r.line, a.other`}))(
		"rows", `[["sum","CALLS","0.50","9",""],["one","CALLS","1.00","10",""]]`)
	check(query(snap, queryArgs{Query: `MATCH (a)-[r:IMPLEMENTS]->(b) RETURN a.name, b.name, r.line`}))("rows", `[["Square","Shape",""]]`)
	check(query(snap, queryArgs{Query: `MATCH (a:File) RETURN a.file_path`, MaxRows: 2}))("truncated", "false")
	check(query(snap, queryArgs{Query: `MATCH (a:File) RETURN a.file_path`, MaxRows: 1}))("truncated", "true")

	// both is sure by way of one, and vague gets there only through the interface.
	check(trace(snap, traceArgs{Function: "shop.Square.Area", Direction: "inbound"}))("callers",
		`{"cols":["name","hop","confidence"],"groups":[{"qn_prefix":"shop","file":"a.go","rows":[["one",1,"1.00"],["sum",1,"0.50"],["both",2,"1.00"],["vague",2,"0.50"]]}]}`)
	check(trace(snap, traceArgs{Function: "one", IncludeTests: true}))("callers_total", "2")
	check(trace(snap, traceArgs{Function: "both", Direction: "outbound", Depth: 1}))("callees_total", "2")
	check(trace(snap, traceArgs{Function: "Area"}))("status", `"ambiguous"`)

	fixture.Write(t, filepath.Join(root, "new.rs"), "")
	for file, want := range map[string]string{
		"a_test.go":       `partial [{"detail":"undefined: nothing","kind":"parse_partial","path":"a_test.go","ranges":[{"end":3,"start":3}]}]`,
		"job.py":          `skipped [{"detail":"Python; no graph here holds that language","kind":"skipped","path":"job.py"}]`,
		"new.rs":          `skipped [{"detail":"Rust; no graph here holds that language","kind":"skipped","path":"new.rs"}]`,
		"./testdata/b.go": `excluded [{"detail":"Go builds leave out testdata/","kind":"not_indexed_dir","path":"testdata"}]`,
		"testdata/b.json": `no_recorded_issue []`, "README.md": `no_recorded_issue []`, "go.mod": `no_recorded_issue []`,
	} {
		p := pathCoverage(snap, file)
		if got := fmt.Sprint(p["status"], " ", asJSON(t, p["coverage"])); got != want {
			t.Errorf("%s: got %s\nwant %s", file, got, want)
		}
	}
	check(scopeCoverage(snap, ".", coverageArgs{ScopeLimit: 1, ScopeOffset: 1}), nil)("next_offset", "2")
	check(scopeCoverage(snap, "testdata/deep", coverageArgs{}), nil)("total", "1")
	check(scopeCoverage(snap, "test", coverageArgs{}), nil)("total", "0")
}

func TestBadCallsNameTheirCause(t *testing.T) {
	k := newFollower(filepath.Join(fixture.New(t, shapes), "shop"), defaultLimits)
	s := newServer(k)
	call := func(tool, args, want string) {
		t.Helper()
		message := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":{"project":"shop",%s}}}`, tool, args)
		if got := asJSON(t, s.HandleMessage(t.Context(), []byte(message))); !strings.Contains(got, want) || !strings.Contains(got, `"isError":true`) {
			t.Errorf("%s %s: got %s, want an error with %q", tool, args, got, want)
		}
	}
	call("search_graph", `"limit":1`, `\"status\":\"indexing\"`)
	k.refresh(t.Context())
	call("search_graph", `"limit":"many"`, "limit")
	call("search_graph", `"query":"area"`, "no full-text search")
	call("trace_path", `"function_name":"one","direction":"up"`, "must be inbound")
	call("query_graph", `"query":"MATCH (a) DELETE a"`, "expected RETURN")
	call("check_index_coverage", `"paths":[]`, "give paths or scopes")
	call("check_index_coverage", `"paths":[`+strings.Repeat(`"a.go",`, maxPaths)+`"a.go"]`, "at most 128 paths")
}

func TestServeEndsWithItsInput(t *testing.T) {
	root := fixture.New(t, tiny)
	if err := Serve(t.Context(), root, strings.NewReader(""), io.Discard); err != nil {
		t.Error(err)
	}
	if err := Serve(t.Context(), filepath.Join(root, "a.go"), strings.NewReader(""), io.Discard); err == nil || !strings.Contains(err.Error(), "not a directory") {
		t.Errorf("got %v for a file", err)
	}
}
