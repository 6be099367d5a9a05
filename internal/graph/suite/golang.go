package suite

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// golang is the dialect of go test.
type golang struct {
	*walk
	initialisers map[string]initialisers
	// importers is nil until it is needed.
	importers map[string][]importer
}

func newGolang(w *walk) *golang { return &golang{walk: w, initialisers: map[string]initialisers{}} }

var exampleOutput = regexp.MustCompile(`(?i)(//|/\*)\s*(unordered )?output:`)

func isGoTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

func (g *golang) test(s graph.Symbol) *Test {
	if s.Label != graph.LabelFunction || !isGoTest(s.File) || s.Name == "TestMain" || strings.Contains("/"+s.File, "/testdata/") {
		return nil
	}
	// An example that states no output is compiled and never run.
	if hasTestPrefix(s.Name, "Test") || hasTestPrefix(s.Name, "Fuzz") ||
		hasTestPrefix(s.Name, "Example") && exampleOutput.MatchString(g.file(s.File).span(s.Start, s.End)) {
		return &Test{Name: s.Name, File: s.File, Line: s.Start}
	}
	return nil
}

func hasTestPrefix(name, prefix string) bool {
	rest, ok := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(next)
}

func (g *golang) addHiddenUsers(n *node) {
	switch {
	case n.Label == graph.LabelMethod:
		n.usedBy(g.libraryType(n))
	case n.Name == "init" || n.Name == "TestMain" && isGoTest(n.File):
		n.usedBy(g.start(n.File))
	case n.Label == graph.LabelVariable:
		// A constant without a value repeats the type and the expression of the one before.
		n.usedBy(g.named(n.File, g.initialisersOf(n.File).repeatedBy[n.Name])...)
	}
}

func (g *golang) around(at graph.Place, holder *node) []*node {
	if (holder == nil || holder.Label == graph.LabelVariable) && g.initialisersOf(at.File).runs[at.Line] {
		return slices.DeleteFunc([]*node{holder, g.start(at.File)}, func(n *node) bool { return n == nil })
	} else if holder == nil {
		return nil
	}
	return []*node{holder}
}

// start returns the node for the code of a file that runs before any test.
func (g *golang) start(file string) *node {
	if isGoTest(file) {
		return g.testsIn(path.Dir(file))
	}
	return g.loading(path.Dir(file))
}

func (g *golang) testsIn(dir string) *node {
	return g.group("go tests", dir, g.addTestsIn(dir))
}

func (g *golang) addTestsIn(dir string) func(*node) {
	return func(n *node) {
		for _, file := range g.filesIn(dir, language.Go) {
			if isGoTest(file) {
				n.usedBy(g.testsOf(file)...)
			}
		}
	}
}

// loading returns the node for a package's initialisation, which is part of each test binary that links it.
func (g *golang) loading(dir string) *node {
	return g.group("go package", dir, func(n *node) {
		g.addTestsIn(dir)(n)
		for _, by := range g.importersOf(dir) {
			if by.onlyTests {
				n.usedBy(g.testsIn(by.dir))
			} else {
				n.usedBy(g.loading(by.dir))
			}
		}
	})
}
