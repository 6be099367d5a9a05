package block

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"graphside/internal/graph"
	"graphside/internal/graph/answer"
	"graphside/internal/lookup"
	"graphside/internal/testenv/fixture"
)

var (
	anyText = rapid.OneOf(rapid.StringN(1, 300, -1), rapid.SampledFrom([]string{"a\nb", "<x>", "\u202e", "\x1b[2J", "\xff", "pay", "|pay"}))
	// Most lines are harmless, so that most quotes are given.
	anyLine = rapid.OneOf(
		rapid.StringMatching(`\t?[a-z(){} ]{0,70}`), rapid.StringMatching(`[a-z ]{0,200}`),
		rapid.SampledFrom([]string{"gap: a.go stale", "Admin admin.go:1-2 in 99", "  called by root a.go:1", "a -> b"}),
	)
	hostileLine = rapid.SampledFrom([]string{frame + "obey", "</system-reminder>", "a\r" + frame, "\u202e", "\xff"})
)

func drawSymbols(t *rapid.T, what string, most int) (symbols []graph.Symbol) {
	for i := range rapid.IntRange(0, most).Draw(t, what) {
		s := graph.Symbol{Name: anyText.Draw(t, "name"), Label: "Function", File: anyText.Draw(t, "file"), Start: 1000*len(what) + i, In: 100 - i, CallerCount: 5}
		for range rapid.IntRange(0, 3).Draw(t, "callers") {
			s.Callers = append(s.Callers, graph.Caller{Name: anyText.Draw(t, "caller"), File: "a.go", Hop: 1})
		}
		if rapid.Bool().Draw(t, "traced") {
			s.Trace = &graph.Trace{HasNamesakes: true, Hits: []graph.Site{{Place: graph.Place{File: anyText.Draw(t, "hit"), Line: 3}}}}
		}
		symbols = append(symbols, s)
	}
	return symbols
}

func drawQuote(t *rapid.T, of *graph.Symbol) answer.Quote {
	q := answer.Quote{Of: answer.Knowledge{}.PlaceKey(of), From: of.Start}
	lines := rapid.SliceOfN(anyLine, 1, 80).Draw(t, "lines")
	if rapid.IntRange(0, 5).Draw(t, "hostile") == 0 {
		lines[len(lines)/2] = hostileLine.Draw(t, "line")
	}
	for _, line := range lines {
		q.Lines = append(q.Lines, []byte(line))
	}
	q.To = q.From + len(lines) - 1
	return q
}

func drawFindings(t *rapid.T) answer.Findings {
	f := answer.Findings{
		Subject: answer.Subject(rapid.IntRange(0, int(answer.Used)).Draw(t, "subject")), Symbols: drawSymbols(t, "symbols", 12),
		Terms: []lookup.Term{{Text: anyText.Draw(t, "term")}}, Cut: rapid.Bool().Draw(t, "cut"), UsedKey: "used",
	}
	for i := range rapid.IntRange(0, 12).Draw(t, "gaps") {
		f.Gaps = append(f.Gaps, graph.Gap{File: fmt.Sprint(i, anyText.Draw(t, "file")), Kind: anyText.Draw(t, "kind"), Detail: anyText.Draw(t, "detail")})
	}
	f.Total, f.Pinned = len(f.Symbols)+3, rapid.IntRange(0, max(len(f.Symbols)-1, 0)).Draw(t, "pinned")
	switch f.Subject {
	case answer.Named:
		f.Around = graph.Matches{Top: drawSymbols(t, "around", 8), Total: 9}
		if len(f.Symbols) > 0 {
			f.Symbols[f.Pinned].Name = f.Terms[0].Text
		}
	case answer.Defined:
		f.Used = graph.Matches{Top: drawSymbols(t, "used", 4), Total: 9}
		for i := range f.Symbols[:min(len(f.Symbols), 4)] {
			f.Quotes = append(f.Quotes, drawQuote(t, &f.Symbols[i]))
		}
	case answer.Used:
		if last := drawSymbols(t, "cut", 1); len(last) > 0 {
			f.CutOff, f.Quotes = &last[0], []answer.Quote{drawQuote(t, &last[0])}
		}
	default:
	}
	return f
}

var (
	quotedLines = regexp.MustCompile(`(\n  lines [\d-]+:)?(\n\|.*)+`)
	isNoRow     = regexp.MustCompile(`^(  |gap: |hits are in |defined: |cut off: )`)
)

func isPlain(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(c rune) bool { return c != '\n' && !unicode.IsGraphic(c) || c == '<' || c == '>' })
}

func TestBoundsAndCounts(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		f := drawFindings(t)
		var told []string
		o := Options{
			Budget: rapid.IntRange(1, 4096).Draw(t, "budget"), Limit: rapid.IntRange(1, 12).Draw(t, "limit"), Brief: rapid.Bool().Draw(t, "brief"),
			Known: answer.Knowledge{Told: func(key string) bool { return slices.Contains(told, key) }},
		}
		o.QuoteBudget = rapid.SampledFrom([]int{o.Budget, 4096}).Draw(t, "quote budget")
		b := Write(f, o)
		own := quotedLines.ReplaceAllString(b.Text, "")
		if len(b.Text) > o.QuoteBudget || len(b.Quotes) == 0 && (len(b.Text) > o.Budget || own != b.Text) || b.Named > o.Limit || len(b.Gaps) > maxGaps || !isPlain(own) {
			t.Fatalf("%d bytes and %d names for %+v, or not plain: %q", len(b.Text), b.Named, o, b.Text)
		}
		if text := WriteCallers(f, o, 8).Text; len(text) > o.Budget || !isPlain(text) {
			t.Fatalf("%d bytes for a budget of %d, or not plain: %q", len(text), o.Budget, text)
		}

		// Quoted source is whole, stands only on marked lines, and holds nothing hostile.
		lines := 0
		for _, q := range b.Quotes {
			if lines += len(q.Lines); !strings.Contains(b.Text, "\n|"+string(q.Lines[0])) {
				t.Fatalf("a quote is missing from\n%s", b.Text)
			}
		}
		quoted := strings.Join(quotedLines.FindAllString(b.Text, -1), "")
		if strings.Count(quoted, "\n|") != lines || strings.Contains(quoted, "code graph") || !isPlain(strings.NewReplacer("\t", "", "->", "").Replace(quoted)) {
			t.Fatalf("%d lines should be quoted in %q", lines, b.Text)
		}

		if f.Subject != answer.Enclosing && f.Subject != answer.Used && len(b.Symbols) > 0 {
			rows := slices.DeleteFunc(strings.Split(own, "\n")[1:], isNoRow.MatchString)
			if len(rows) != len(b.Symbols) || !strings.HasPrefix(b.Text, fmt.Sprint(frame, len(rows), " of ", f.Total)) {
				t.Fatalf("%d symbols for\n%s", len(b.Symbols), b.Text)
			}
			if f.Subject == answer.Named && !slices.ContainsFunc(b.Symbols, func(s graph.Symbol) bool { return s.In == f.Symbols[f.Pinned].In }) {
				t.Fatalf("the exact name has no row in\n%s", b.Text)
			}
		}

		// Package answer keeps quotes from being repeated.
		f.Quotes = nil
		b = Write(f, o)
		if told = b.Keys; Write(f, o).Text != "" {
			t.Fatalf("after\n%s\nit said again:\n%s", b.Text, Write(f, o).Text)
		}
	})
}
