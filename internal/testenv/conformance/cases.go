package conformance

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fixture"
)

//go:embed testdata/cases
var cases embed.FS

// RunCases runs the small repositories in a built-in graph's language. The header of each says:
//
//	run: callers NAME     the command
//	listed: a b|c         callers that must appear, sure or not
//	never sure: a         callers that must not be sure
//	defined in: FILE      where the definition is
//	or names: FILE        a file that may be unresolved or a gap, in place of an answer
func RunCases(t *testing.T, builtin string) {
	names, _ := fs.Glob(cases, "testdata/cases/*.txtar")
	ran := false
	for _, name := range names {
		text, _ := cases.ReadFile(name) // it was just listed
		archive := txtar.Parse(text)
		if slices.ContainsFunc(archive.Files, func(f txtar.File) bool { return language.Builtin(f.Name) == builtin }) {
			ran = true
			t.Run(path.Base(name), func(t *testing.T) { runCase(t, string(archive.Comment), fixture.New(t, string(text))) })
		}
	}
	if !ran {
		t.Error("there is no case in", builtin)
	}
}

func runCase(t *testing.T, header, root string) {
	want := map[string][]string{}
	for line := range strings.Lines(header) {
		key, values, _ := strings.Cut(line, ":")
		want[key] = strings.Fields(values)
	}
	env := testenv.New(t)
	env.Set("AUGMENT_GRAPH", "builtin")
	a := ask(t, env, root, want["run"]...)
	ownsUp := slices.ContainsFunc(a.Gaps, func(g graph.Gap) bool { return slices.Contains(want["or names"], g.File) }) ||
		slices.ContainsFunc(a.Unresolved, func(p graph.Place) bool { return slices.Contains(want["or names"], p.File) })
	if len(a.Symbols) == 0 && ownsUp {
		return
	} else if len(a.Symbols) != 1 || len(want["defined in"]) > 0 && a.Symbols[0].File != want["defined in"][0] {
		t.Fatalf("wrong definitions:\n%s", a.Text)
	}
	for _, either := range want["listed"] {
		if !ownsUp && !slices.ContainsFunc(a.Symbols[0].Callers, func(c graph.Caller) bool { return slices.Contains(strings.Split(either, "|"), c.Name) }) {
			t.Errorf("%s is not listed:\n%s", either, a.Text)
		}
	}
	for _, c := range a.Symbols[0].Callers {
		if c.Sure && slices.Contains(want["never sure"], c.Name) {
			t.Errorf("%s is sure:\n%s", c.Name, a.Text)
		}
	}
}
