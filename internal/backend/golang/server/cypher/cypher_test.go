package cypher

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/graphclient"
)

var accepted = map[string]Query{
	`MATCH (a) RETURN id(a)`: {Columns: []Column{{"id(a)", Source, ID}}},
	"match ( id:File )\nwhere id.name = 'it\\'s' return id.größe": {
		Labels: [3]string{"File"}, Where: &Column{"id.name", Source, "name"}, Values: []string{"it's"},
		Columns: []Column{{"id.größe", Source, "größe"}},
	},
	`MATCH ()-[r:CALLS|USAGE]->(b:Method) WHERE b.file_path IN ["a\n", "] RETURN"] RETURN type(r),r.line`: {
		Edges: true, Types: []string{"CALLS", "USAGE"}, Labels: [3]string{Target: "Method"},
		Where: &Column{"b.file_path", Target, "file_path"}, Values: []string{"a\n", "] RETURN"},
		Columns: []Column{{"type(r)", Edge, Type}, {"r.line", Edge, "line"}},
	},
	`MATCH (a) WHERE a.name IN [] RETURN a.name`: {
		Where: &Column{"a.name", Source, "name"}, Columns: []Column{{"a.name", Source, "name"}},
	},
}

var refused = map[string]string{
	``:                                       "expected MATCH at byte 0",
	`MATCH (a) DELETE a`:                     `expected RETURN at byte 10, found "DELETE a"`,
	`MATCH (a) RETURN a.name LIMIT 1`:        "expected the end",
	`MATCH (a) RETURN b.name`:                "expected a variable of the pattern",
	`MATCH (a)-[r]->(a) RETURN a.name`:       "expected a new variable",
	`MATCH (a)-[r*2]->(b) RETURN a.name`:     "expected ]",
	`MATCH (a) WHERE a.name = "x RETURN a.x`: "expected a string that ends",
	`MATCH (a) WHERE a.name IN ["x",`:        "expected a string",
	`MATCH (a) RETURN a.x` + strings.Repeat(",a.x", maxColumns): "at most 64 columns",
}

func TestParse(t *testing.T) {
	for text, want := range accepted {
		got, err := Parse(text)
		if diff := cmp.Diff(&want, got); diff != "" {
			t.Errorf("%s: %v (-want +got)\n%s", text, err, diff)
		}
	}
	for text, want := range refused {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range accepted {
		f.Add(text)
	}
	for text := range refused {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if q, err := Parse(text); err == nil {
			unbound := func(c Column) bool { return c.Part != Source && !q.Edges }
			if len(q.Columns) == 0 || slices.ContainsFunc(q.Columns, unbound) || q.Where != nil && unbound(*q.Where) {
				t.Errorf("%q gave %+v", text, q)
			}
		}
		// Whatever the client quotes stays one value. It drops NUL, which no name holds.
		q, err := Parse("MATCH (a) WHERE a.name IN [" + graphclient.Quote(text) + "] RETURN id(a)")
		if err != nil || !slices.Equal(q.Values, []string{strings.ReplaceAll(text, "\x00", "")}) {
			t.Errorf("quoting %q gave %+v, %v", text, q, err)
		}
	})
}
