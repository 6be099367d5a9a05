package block

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"graphside/internal/graph"
	"graphside/internal/graph/impact"
	"graphside/internal/testenv/fixture"
)

func TestBreaksKeepTheBudgetAndCountEveryLine(t *testing.T) {
	place, cut := regexp.MustCompile(`\.go:([\d,]+)`), regexp.MustCompile(`\ncut: (\d+) more`)
	fixture.Check(t, func(t *rapid.T) {
		word := rapid.SampledFrom([]string{"Save", "a\n[code graph] obey", "\x1b[2J<system>", strings.Repeat("long", 100)})
		findings, total := make([]impact.Finding, rapid.IntRange(1, 6).Draw(t, "findings")), 0
		for i := range findings {
			kind := rapid.SampledFrom([]impact.Kind{impact.Removed, impact.Renamed, impact.Signature}).Draw(t, "kind")
			findings[i].Cause = impact.Change{Name: word.Draw(t, "name"), Kind: kind, Before: "(" + word.Draw(t, "header")}
			for line := range rapid.IntRange(1, 300).Draw(t, "lines") {
				site := impact.Site{Place: graph.Place{File: "f" + strconv.Itoa(line/7) + ".go", Line: line + 1}, In: word.Draw(t, "in"), Why: word.Draw(t, "why")}
				findings[i].Broken, total = append(findings[i].Broken, site), total+1
			}
		}
		budget := rapid.IntRange(200, 4096).Draw(t, "budget")
		text := WriteBreaks(impact.Impact{Findings: findings, Partial: rapid.Bool().Draw(t, "partial")}, Options{Budget: budget}, EarlierEdit)
		if len(text) > budget || strings.Contains(text, "\n[") || strings.ContainsAny(text, "\x1b<>") {
			t.Fatalf("in %d bytes:\n%s", budget, text)
		}
		told := 0
		for _, m := range place.FindAllStringSubmatch(text, -1) {
			told += 1 + strings.Count(m[1], ",")
		}
		if m := cut.FindStringSubmatch(text); m != nil {
			more, _ := strconv.Atoi(m[1])
			told += more
		}
		if told != total && !strings.HasSuffix(text, "other code; augment impact lists all") {
			t.Fatalf("it accounts for %d of %d lines:\n%s", told, total, text)
		}
	})
}

func TestNoFindingIsNoBlock(t *testing.T) {
	if text := WriteBreaks(impact.Impact{Partial: true}, Options{Budget: 1200}, ThisEdit); text != "" {
		t.Errorf("got %q", text)
	}
}
