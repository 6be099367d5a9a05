package answer

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/lookup"
	"graphside/internal/testenv/fakefacts"
	"graphside/internal/testenv/fixture"
)

func shop(t *testing.T) (root string, src graph.Source) {
	root = t.TempDir()
	return root, fakefacts.Mirror(t, graph.Project{Root: root},
		"store/store.go: Save SaveAll>SaveOne SaveOne", "cmd/main.go: buy>SaveOne>SaveAll sell>SaveOne>SaveAll main>buy")
}

func question(root, pattern string, hits ...lookup.Hit) Question {
	return Question{
		Lookup: lookup.Lookup{Kind: lookup.Grep, Dir: root, Patterns: []string{pattern}, Result: &lookup.Result{Hits: hits}},
		Locate: func(abs string) (string, bool) { return checkout.Rel(root, abs) }, Limit: 8,
		Root: root,
	}
}

func find(t *testing.T, src graph.Source, q Question, subject Subject, rows string) Findings {
	t.Helper()
	f, err := Find(t.Context(), src, q)
	if got := fakefacts.Rows(f.Symbols); err != nil || got != rows || rows != "" && f.Subject != subject {
		t.Errorf("%q: got %q about %d, %v; want %q about %d", q.Patterns, got, f.Subject, err, rows, subject)
	}
	return f
}

func TestWhatASearchIsAbout(t *testing.T) {
	root, src := shop(t)
	find(t, src, question(root, "SaveA", lookup.Hit{File: "cmd/main.go", Line: 2, Text: "SaveAll()"}), Named, "store/store.go:SaveAll=2")
	find(t, src, question(root, "buy"), Elsewhere, "cmd/main.go:buy=1")
	find(t, src, question(root, "sold out", lookup.Hit{File: "cmd/main.go", Line: 15, Text: `"sold out"`}), Enclosing, "cmd/main.go:sell=0")

	find(t, src, question(root, "func SaveA", lookup.Hit{File: "store/store.go", Line: 11, Text: "func SaveAll() {"}), Defined, "store/store.go:SaveAll=2")

	glob := question(root, "", lookup.Hit{File: "cmd/main.go"})
	glob.Kind, glob.Paths, glob.Limit = lookup.Glob, []string{"cmd/*.go"}, 2
	find(t, src, glob, Listed, "cmd/main.go:buy=1 cmd/main.go:sell=0")
}

func TestTheExactNameKeepsARow(t *testing.T) {
	root, src := shop(t)
	q := question(root, "Save")
	q.Result, q.Limit = nil, 2
	if f := find(t, src, q, Named, "store/store.go:SaveOne=3 store/store.go:Save=0"); f.Pinned != 1 || f.Total != 3 {
		t.Errorf("row %d of %d is pinned", f.Pinned, f.Total)
	}
}

func TestCallersThatTheResultDoesNotShowComeFirst(t *testing.T) {
	root, src := shop(t)
	q := question(root, "SaveAll", lookup.Hit{File: "cmd/main.go", Line: 2, Text: "SaveAll()"})
	q.Callers = 1
	if f := find(t, src, q, Named, "store/store.go:SaveAll=2"); len(f.Symbols[0].Callers) != 1 || f.Symbols[0].Callers[0].Name != "sell" {
		t.Errorf("got the callers %+v", f.Symbols[0].Callers)
	}
}

func TestChangedFiles(t *testing.T) {
	root, src := shop(t)
	fixture.Write(t, filepath.Join(root, "cmd", "main.go"), "main buy SaveOne")
	f := find(t, src, question(root, "buy"), Elsewhere, "cmd/main.go:buy=1")
	if !f.Symbols[0].Stale || len(f.Gaps) != 1 || f.Gaps[0].Kind != graph.Stale {
		t.Errorf("an edited file is not marked: %+v", f)
	}
	find(t, src, question(root, "sell"), Elsewhere, "")
	if s := find(t, src, question(root, "SaveOne"), Elsewhere, "store/store.go:SaveOne=3").Symbols[0]; s.CallerCount != 2 || s.Callers[1].Name != "buy" || !s.Callers[1].Stale {
		t.Errorf("of the edited file's callers, only the one whose name is left should stay, marked: %+v", s)
	}
	// Old lines cannot place a hit, and a file that is gone defines nothing.
	find(t, src, question(root, "sold out", lookup.Hit{File: "cmd/main.go", Line: 15, Text: `"sold out"`}), Enclosing, "")
	if err := os.Remove(filepath.Join(root, "cmd", "main.go")); err != nil {
		t.Fatal(err)
	}
	find(t, src, question(root, "buy"), Elsewhere, "")
}

func TestRowsSayWhenTimeRanOutBeforeTheirCheck(t *testing.T) {
	root, src := shop(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if f, err := Find(ctx, src, question(root, "buy")); err != nil || len(f.Symbols) != 1 || !f.Unchecked {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestHitsWithoutNumbersAreFoundInTheirFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.py")
	fixture.Write(t, file, "\ufeffsave()\r\nload()  \r\n\r\nsave()\r\n")
	lines := graph.Lines(file)
	for texts, want := range map[string][]int{
		"load()  \r": {2}, "\ufeffsave()|load()|save()": {1, 2, 4}, "save()|load()": {2}, "gone()": nil, "load()|load()": nil, "": nil,
	} {
		var hits []lookup.Hit
		for text := range strings.SplitSeq(texts, "|") {
			hits = append(hits, lookup.Hit{Text: text})
		}
		if got := (graph.Shown{"": number(hits, lines)}).Numbers()[""]; !slices.Equal(got, want) {
			t.Errorf("%q: got the lines %v, want %v", texts, got, want)
		}
	}
}

func TestAReadLocatesWhatTheAgentCannotFind(t *testing.T) {
	root, src := shop(t)
	q := question(root, "")
	q.Kind, q.Paths, q.From, q.To = lookup.Read, []string{"cmd/main.go"}, 1, 22
	if f := find(t, src, q, Used, "store/store.go:SaveOne=3 store/store.go:SaveAll=2"); f.CutOff == nil || f.CutOff.Name != "main" {
		t.Errorf("it cut off %+v", f.CutOff)
	}
	q.Known.Read = func(string) [][2]int { return [][2]int{{20, 22}} }
	find(t, src, q, Used, "store/store.go:SaveAll=2")
	q.Inexact = true
	find(t, src, q, Used, "")

	// Old lines say nothing of a file that has changed.
	q.Inexact = false
	fixture.Write(t, filepath.Join(root, "cmd", "main.go"), "SaveAll, and more")
	if f := find(t, src, q, Used, ""); f.CutOff != nil || len(f.Gaps) != 1 {
		t.Errorf("got %+v", f)
	}
}
