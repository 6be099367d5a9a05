package conformance

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"graphside/internal/base/language"
	"graphside/internal/base/paths"
	"graphside/internal/graph"
	"graphside/internal/sidecar"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fixture"
)

//go:embed testdata/cases
var cases embed.FS

// RunCases runs the small repositories in a built-in graph's language, or with "" those in the others.
// Each runs on the built-in graph, under auto, and with CBM alone. The header of each says:
//
//	run: callers NAME     the command
//	listed: a b|c         callers that must appear, sure or not
//	sure: a               callers that must be sure
//	never sure: a         callers that must not be sure
//	never listed: a       what must be no caller
//	via: NAME             what some caller must go through
//	sites: FILE:LINE      lines that must be listed
//	unresolved: FILE:LINE lines that must be listed or unresolved
//	no site: FILE:LINE    lines that must be neither
//	defined in: FILE      where the definition is
//	or names: FILE        a file that may be unresolved or a gap, in place of an answer
func RunCases(t *testing.T, builtin string) {
	if builtin != "" {
		t.Run("builtin", func(t *testing.T) {
			env := testenv.New(t)
			runAll(t, env, paths.Builtin, casesIn(t, builtin))
		})
	}
	t.Run("cbm", func(t *testing.T) {
		env := testenv.New(t)
		cbm, all := env.UseCBM(), casesIn(t, builtin)
		for _, c := range all {
			env.Index(c.root)
		}
		t.Run("alone", func(t *testing.T) { runAll(t, env, cbm, all) })
		install(t, env, cbm)
		t.Run("auto", func(t *testing.T) { runAll(t, env, paths.Auto, all) })
	})
}

type repository struct {
	root string
	want expectation
}

// casesIn writes out the cases of a language, each in a directory of its name.
func casesIn(t *testing.T, builtin string) (all []repository) {
	names, _ := fs.Glob(cases, "testdata/cases/*.txtar")
	for _, name := range names {
		text, _ := cases.ReadFile(name) // it was just listed
		archive := txtar.Parse(text)
		if languageOf(archive) != builtin {
			continue
		}
		c := repository{filepath.Join(fixture.New(t, ""), strings.TrimSuffix(path.Base(name), ".txtar")), expectation{}}
		for _, f := range archive.Files {
			fixture.Write(t, filepath.Join(c.root, f.Name), string(f.Data))
		}
		for line := range strings.Lines(string(archive.Comment)) {
			key, values, _ := strings.Cut(line, ":")
			c.want[key] = strings.Fields(values)
		}
		all = append(all, c)
	}
	if len(all) == 0 {
		t.Error("there is no case in", builtin)
	}
	return all
}

func runAll(t *testing.T, env *testenv.Env, graph string, all []repository) {
	env.Set("AUGMENT_GRAPH", graph)
	defer env.Run("augment", "stop")
	for _, c := range all {
		t.Run(filepath.Base(c.root), func(t *testing.T) {
			env.Run("augment", "warm", "-C", c.root)
			a := ask(t, env, c.root, c.want["run"]...)
			if faults := c.want.check(a, filepath.IsAbs(graph)); len(faults) > 0 {
				t.Errorf("%s\n%s", strings.Join(faults, "; "), a.Text)
			}
		})
	}
}

func languageOf(archive *txtar.Archive) string {
	for _, f := range archive.Files {
		if builtin := language.Builtin(f.Name); builtin != "" {
			return builtin
		}
	}
	return ""
}

// install puts CBM where auto finds it.
func install(t *testing.T, env *testenv.Env, cbm string) {
	dir := filepath.Join(env.Home, ".local", "bin")
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Symlink(cbm, filepath.Join(dir, paths.CBMName))); err != nil {
		t.Fatal(err)
	}
}

// An expectation is the header of a case.
type expectation map[string][]string

// check returns what is wrong with an answer. One that may own up can lack a caller if it has an
// unresolved mention, and can be in doubt where it need not be, but it is never surely wrong.
func (want expectation) check(a sidecar.Answer, mayOwnUp bool) (faults []string) {
	ownsUp := mayOwnUp && len(a.Unresolved) > 0 ||
		slices.ContainsFunc(a.Gaps, func(g graph.Gap) bool { return slices.Contains(want["or names"], g.File) }) ||
		slices.ContainsFunc(a.Unresolved, func(p graph.Place) bool { return slices.Contains(want["or names"], p.File) })
	var callers []graph.Caller
	if len(a.Symbols) == 1 && (want["defined in"] == nil || a.Symbols[0].File == want["defined in"][0]) {
		callers = a.Symbols[0].Callers
	} else if len(a.Symbols) > 0 || !ownsUp {
		return []string{"wrong definitions"}
	}
	listed, unresolved := linesOf(a)
	has := func(name string, sure bool) bool {
		return slices.ContainsFunc(callers, func(c graph.Caller) bool {
			return slices.Contains(strings.Split(name, "|"), c.Name) && (c.Sure || !sure)
		})
	}
	for key, holds := range map[string]func(string) bool{
		"listed":       func(name string) bool { return has(name, false) || ownsUp },
		"sure":         func(name string) bool { return has(name, !mayOwnUp) || ownsUp },
		"never sure":   func(name string) bool { return !has(name, true) },
		"never listed": func(name string) bool { return !has(name, false) },
		"sites":        func(line string) bool { return listed[line] || mayOwnUp && unresolved[line] },
		"unresolved":   func(line string) bool { return listed[line] || unresolved[line] },
		"no site":      func(line string) bool { return !listed[line] && (!unresolved[line] || mayOwnUp) },
		"via": func(name string) bool {
			return slices.ContainsFunc(callers, func(c graph.Caller) bool { return c.Via == name }) || mayOwnUp && (ownsUp || len(callers) > 0)
		},
	} {
		for _, value := range want[key] {
			if !holds(value) {
				faults = append(faults, "not "+key+": "+value)
			}
		}
	}
	return faults
}

func linesOf(a sidecar.Answer) (listed, unresolved map[string]bool) {
	listed, unresolved = map[string]bool{}, map[string]bool{}
	for _, s := range a.Symbols {
		for _, c := range s.Callers {
			for _, line := range c.Lines {
				listed[fmt.Sprint(c.File, ":", line)] = true
			}
		}
	}
	for _, r := range a.References {
		listed[fmt.Sprint(r.File, ":", r.Line)] = true
	}
	for _, p := range a.Unresolved {
		unresolved[fmt.Sprint(p.File, ":", p.Line)] = true
	}
	return listed, unresolved
}
