package block

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"graphside/internal/graph"
	"graphside/internal/graph/answer"
	"graphside/internal/graph/diagram"
	"graphside/internal/testenv/fixture"
)

var (
	shownLines = regexp.MustCompile(`(?m)^  (?:\w+ )?f\d+\.go:([\d,]+)`)
	cutLines   = regexp.MustCompile(`(?m)^cut: (?:(\d+) more sites?)?(?: and )?(?:(\d+) unresolved)?`)
)

// accounted counts the lines that a text gives, and those that it says it has cut.
func accounted(text string) (n int) {
	for _, m := range shownLines.FindAllStringSubmatch(text, -1) {
		n += strings.Count(m[1], ",") + 1
	}
	for _, m := range cutLines.FindAllStringSubmatch(text, -1) {
		sites, _ := strconv.Atoi(m[1])
		mentions, _ := strconv.Atoi(m[2])
		n += sites + mentions
	}
	return n
}

func TestASureCallersUnsureSitesStandApart(t *testing.T) {
	c := graph.Caller{Name: "use", File: "a.go", Sure: true, Hop: 1, Lines: []int{1, 2, 3, 4}, UnsureLines: []int{2, 3}}
	f := answer.Findings{Symbols: []graph.Symbol{{Name: "save", Callers: []graph.Caller{c}}}}
	f.References = []graph.Reference{{Place: graph.Place{File: "a.go", Line: 3}, Via: "Store"}}
	if got := WriteCallers(f, Options{Budget: 999}, 8).Text; !strings.HasSuffix(got, "\n  use a.go:1,4\n  use a.go:2 (unsure)\n  use a.go:3 (unsure, via Store)") {
		t.Error(got)
	}
}

func TestAListIsWholeOrCountsWhatItLacks(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		f := answer.Findings{Symbols: []graph.Symbol{{Name: "save", File: "a.go", Handle: "save"}}, Total: 1}
		for i := range rapid.IntRange(0, 40).Draw(t, "files") {
			file := fmt.Sprintf("f%03d.go", i)
			c := graph.Caller{Name: "use", File: file, Hop: 1, Handle: file, Calls: []graph.Edge{{To: "save"}}}
			for line := 1; line <= rapid.IntRange(1, 60).Draw(t, "lines"); line++ {
				kind := rapid.SampledFrom([]string{"call", "type", "implements", "import"}).Draw(t, "kind")
				c.Lines, f.References = append(c.Lines, line), append(f.References, graph.Reference{Name: "use", Place: graph.Place{File: file, Line: line}, Kind: kind})
			}
			if f.Symbols[0].Callers = append(f.Symbols[0].Callers, c); rapid.Bool().Draw(t, "unresolved") {
				f.Unresolved, f.Gaps = append(f.Unresolved, graph.Place{File: file, Line: 99}), append(f.Gaps, graph.Gap{File: file, Kind: graph.Partial})
			}
		}
		o := Options{Budget: rapid.OneOf(rapid.IntRange(250, 4096), rapid.Just(math.MaxInt32)).Draw(t, "budget")}
		for _, b := range []Block{WriteCallers(f, o, 8), WriteReferences(f, o, 8)} {
			if got, want := accounted(b.Text), len(f.References)+len(f.Unresolved); got != want || len(b.Text) > o.Budget {
				t.Fatalf("%d of %d lines in %d bytes:\n%s", got, want, len(b.Text), b.Text)
			}
			if strings.Contains(b.Text, "\ngap: ") != (len(f.Gaps) > 0) || len(b.Gaps) != len(f.Gaps) || o.Budget == math.MaxInt32 && strings.Contains(b.Text, "\ncut: ") {
				t.Fatalf("%d gaps for\n%s", len(f.Gaps), b.Text)
			}
		}
		picture := DrawCallers(f, o, diagram.Mermaid).Text
		if drawn := strings.Count(picture, "-.->"); len(picture) > o.Budget || drawn < len(f.Symbols[0].Callers) != strings.Contains(picture, "not drawn") {
			t.Fatalf("%d callers in\n%s", drawn, picture)
		}
	})
}
