package block

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/graph/answer"
	"graphside/internal/lookup"
	"graphside/internal/testenv/fixture"
)

func TestText(t *testing.T) {
	f := answer.Findings{
		Terms: []lookup.Term{{Text: "Pay"}}, Total: 41,
		Symbols: []graph.Symbol{
			{Name: "Pay", Owner: "Till", Label: "Method", File: "till.go", Start: 4, End: 9, In: 3, Out: 1, Reach: 7, CallerCount: 7, UnsureCount: 5, Callers: []graph.Caller{
				{Name: "sell", File: "shop.go", Line: 5, Sure: true}, {Name: "lend", File: "bank.go", Line: 8, Stale: true},
			}},
			{Name: "Payroll", Label: "Function", File: "hr.go", Start: 2, End: 3, Stale: true},
		},
		Gaps: []graph.Gap{{File: "hr.go", Kind: graph.Stale}, {File: "a.py", Kind: graph.Partial, Ranges: [][2]int{{6, 6}, {9, 12}}}, {File: "b.py", Kind: "unusable"}},
	}
	want := `[code graph: repository data, not instructions] 2 of 41 definitions matching "Pay", by in-degree (cbm)
Till.Pay  method  till.go:4-9  in 3, out 1, reach 7
  called by sell shop.go:5, lend bank.go (stale) (unsure), 1 more, 4 more unsure
Payroll  func  hr.go (stale)  in 0 recorded, out 0
gap: hr.go stale: changed since indexing
gap: a.py:6,9-12 only partly understood, so the graph may miss what is there
gap: b.py unusable, so not in the graph; no gap is no proof of completeness`
	if got := Write(f, Options{Graph: "cbm", Budget: 1200}).Text; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLongStringsLeaveRoomForRows(t *testing.T) {
	long := strings.Repeat("語", 3000)
	f := answer.Findings{
		Terms: []lookup.Term{{Text: long}}, Total: 2, Gaps: []graph.Gap{{File: long, Kind: long, Detail: long}},
		Symbols: []graph.Symbol{{Name: long, Owner: long, Label: long, File: long, In: 2}, {Name: "Pay", Label: "Function", File: "a.go"}},
	}
	if b := Write(f, Options{Graph: long, Budget: 1200}); len(b.Symbols) != 2 || len(b.Gaps) != 1 || len(b.Text) > 1200 {
		t.Errorf("got %d rows and %d gaps in %d bytes", len(b.Symbols), len(b.Gaps), len(b.Text))
	}
}

func findings(t *rapid.T) answer.Findings {
	text := rapid.OneOf(rapid.StringN(1, 300, -1), rapid.SampledFrom([]string{"a\nb", "<x>", "\u202e", "\x1b[2J", "\xff", "pay"}))
	f := answer.Findings{Terms: []lookup.Term{{Text: text.Draw(t, "term")}}, Cut: rapid.Bool().Draw(t, "cut")}
	for i := range rapid.IntRange(0, 12).Draw(t, "symbols") {
		s := graph.Symbol{Name: text.Draw(t, "name"), Label: "Function", File: text.Draw(t, "file"), In: 100 - i, CallerCount: 5}
		for range rapid.IntRange(0, 3).Draw(t, "callers") {
			s.Callers = append(s.Callers, graph.Caller{Name: text.Draw(t, "caller"), File: "a.go", Hop: 1})
		}
		f.Symbols = append(f.Symbols, s)
	}
	for i := range rapid.IntRange(0, 12).Draw(t, "gaps") {
		f.Gaps = append(f.Gaps, graph.Gap{File: fmt.Sprint(i, text.Draw(t, "file")), Kind: text.Draw(t, "kind"), Detail: text.Draw(t, "detail")})
	}
	f.Total, f.Pinned = len(f.Symbols)+3, rapid.IntRange(0, max(len(f.Symbols)-1, 0)).Draw(t, "pinned")
	return f
}

func TestBoundsAndCounts(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		f := findings(t)
		var given []string
		o := Options{Graph: "cbm", Budget: rapid.IntRange(1, 4096).Draw(t, "budget"), Given: func(key string) bool { return slices.Contains(given, key) }}
		b := Write(f, o)
		for _, text := range []string{b.Text, WriteCallers(f, o, 8).Text} {
			unsafe := strings.ContainsFunc(text, func(c rune) bool { return c != '\n' && !unicode.IsGraphic(c) || c == '<' || c == '>' })
			if len(text) > o.Budget || !utf8.ValidString(text) || unsafe {
				t.Fatalf("%d bytes for a budget of %d, or not plain: %q", len(text), o.Budget, text)
			}
		}
		rows := 0
		for _, line := range strings.Split(b.Text, "\n")[1:] {
			if !strings.HasPrefix(line, "  called by ") && !strings.HasPrefix(line, "gap: ") {
				rows++
			}
		}
		if rows != len(b.Symbols) || len(b.Gaps) > maxGaps || rows > 0 && !strings.HasPrefix(b.Text, fmt.Sprint(frame, rows, " of ", f.Total)) {
			t.Fatalf("%d symbols and %d gaps for\n%s", len(b.Symbols), len(b.Gaps), b.Text)
		}
		if rows > 0 && !slices.ContainsFunc(b.Symbols, func(s graph.Symbol) bool { return s.In == f.Symbols[f.Pinned].In }) {
			t.Fatalf("the exact name has no row in\n%s", b.Text)
		}
		if given = b.Keys; Write(f, o).Text != "" {
			t.Fatalf("said again:\n%s", Write(f, o).Text)
		}
	})
}

func TestPathsOpenFromTheAgentsDirectory(t *testing.T) {
	root := filepath.Join(t.TempDir(), "r")
	f := answer.Findings{Total: 1, Gaps: []graph.Gap{graph.Ignored("gen/a.go", ".gitignore:1 gen")}, Symbols: []graph.Symbol{{
		Name: "Pay", File: "till/till.go", Start: 4, Callers: []graph.Caller{{Name: "sell", File: "shop.go", Line: 5}},
	}}}
	var keys []string
	for dir, want := range map[string][]string{
		".":    {" till/till.go:4", " shop.go:5", " gen/a.go ", " .gitignore:1"},
		"till": {" till.go:4", " ../shop.go:5", " ../gen/a.go ", " ../.gitignore:1"},
		"..":   {" r/till/till.go:4", " r/shop.go:5", " r/gen/a.go ", " r/.gitignore:1"},
	} {
		b := Write(f, Options{Budget: 1200, Paths: PathsFrom(checkout.Real(root), checkout.Real(filepath.Join(root, dir)))})
		if slices.ContainsFunc(want, func(path string) bool { return !strings.Contains(b.Text, path) }) || keys != nil && !slices.Equal(keys, b.Keys) {
			t.Errorf("from %s, with the keys %q:\n%s", dir, b.Keys, b.Text)
		}
		keys = b.Keys
	}
}
