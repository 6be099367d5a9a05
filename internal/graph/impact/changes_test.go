package impact

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"graphside/internal/graph"
)

var oneLine = regexp.MustCompile(`^(?:private )?def (?:(\w+)\.)?(\w+)`)

// outline takes each line that starts with "def" for a whole definition.
func outline(text string) (o graph.Outline) {
	for i, line := range strings.Split(text, "\n") {
		if m := oneLine.FindStringSubmatch(line); m != nil {
			o.Defs = append(o.Defs, graph.Def{Owner: m[1], Name: m[2], Label: graph.LabelFunction, Start: int32(i + 1), End: int32(i + 1)})
		}
	}
	return o
}

func TestWhatBecameOfEachDefinition(t *testing.T) {
	for _, c := range []struct{ before, after, other, want string }{
		{"def a(x) {1}", "\r\n  \r\ndef a(x)  {1}\r\n", "", ""},
		{"def a(x) {1}", "def a(x) {2}", "", "body a"},
		{"def a(x) {1}", "def a(x, y = {}) {1}", "", "signature a"},
		{"def a(x: int): return x", "def a(x: int): return -x", "", "body a"},
		{"def a(x) {1}", "private def a(x) {1}", "", "private a"},
		{"def a(x) {1}", "def _a(x) {1}", "", "private a _a"},
		{"def a(x) {1}", "def b(x) {2}", "", "renamed a b"},
		{"def a(x) {1}", "def b(y) {1}", "", "removed a, added b"},
		{"def a(x) {1}\ndef k() {}", "def k() {}\ndef b(x) {1}", "", "removed a, added b"},
		{"def a(x) {1}", "", "def a(x) {1}", "moved a b.py"},
		{"def T() {}\ndef T.m() {}", "def U() {}\ndef U.m() {}", "", "renamed T U"},
	} {
		edits := []graph.Edit{
			{Path: "a.py", Before: graph.Content{Text: c.before, Exists: true}, After: graph.Content{Text: c.after, Exists: true}},
			{Path: "b.py", After: graph.Content{Text: c.other, Exists: true}},
		}
		var got []string
		for _, change := range compare(edits, graph.Review{
			Before: graph.Side{Outlines: map[string]graph.Outline{"a.py": outline(c.before)}},
			After:  graph.Side{Outlines: map[string]graph.Outline{"a.py": outline(c.after), "b.py": outline(c.other)}},
		}) {
			got = append(got, strings.TrimSpace(fmt.Sprint(change.Kind, " ", change.Name, " ", change.NewName, change.NewFile)))
		}
		if got := strings.Join(got, ", "); got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestLinesThatLookLikeDefinitions(t *testing.T) {
	for line, want := range map[string]string{
		"  def self.tax_on(amount)":                     "tax_on",
		"pub(crate) async fn load<T>(x: T) {":           "load",
		"    public static List<String> names(int n) {": "names",
		"    public int Total() => 1;":                  "Total",
		"static char *copy(const char *s) {":            "copy",
		"public final class Price extends Base {":       "Price",
		"    return new Price(1) {":                     "",
		"    } else if (ready(x)) {":                    "",
		"    int total = sum(a, b);":                    "",
		`    log("the class Price is gone")`:            "",
	} {
		if got := definedOn([]byte(line)); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
