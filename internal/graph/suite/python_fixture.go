package suite

import (
	"bytes"
	"regexp"
	"strings"

	"graphside/internal/graph"
)

// A fixture is a function that pytest calls for the tests that have a parameter of its name.
type fixture struct {
	name string
	// autouse says that it runs for all the tests in its reach.
	autouse bool
}

var (
	fixtureMark = regexp.MustCompile(`(?m)^\s*@(\w+\.)*\w*fixture\b`)
	fixtureName = regexp.MustCompile(`\bname\s*=\s*["'](\w+)["']`)
	autouse     = regexp.MustCompile(`\bautouse\s*=\s*True\b`)
	keyword     = regexp.MustCompile(`(?m)^\s*(async\s+def|def|class)\s`)
)

// header returns a definition's decorators and its signature.
func (p python) header(s graph.Symbol) string {
	f := p.file(s.File)
	first, last := s.Start, s.Start
	// Not every backend counts the decorators as part of a definition.
	for strings.HasPrefix(strings.TrimSpace(f.line(first-1)), "@") {
		first--
	}
	for last < s.End && !keyword.MatchString(f.line(last)) {
		last++
	}
	for open := 0; last < s.End; last++ {
		if open += strings.Count(f.line(last), "(") - strings.Count(f.line(last), ")"); open <= 0 {
			break
		}
	}
	return f.span(first, last)
}

// fixtureOf returns the zero fixture for any other function.
func (p python) fixtureOf(s graph.Symbol) fixture {
	if !bytes.Contains(p.file(s.File).text(), []byte("fixture")) {
		return fixture{}
	}
	decorators := keyword.Split(p.header(s), 2)[0]
	if !fixtureMark.MatchString(decorators) {
		return fixture{}
	}
	f := fixture{name: s.Name, autouse: autouse.MatchString(decorators)}
	if alias := fixtureName.FindStringSubmatch(decorators); alias != nil {
		f.name = alias[1]
	}
	return f
}

// addFixtureUsers adds, if a function is a fixture, what asks for it by a parameter or by a string.
func (p python) addFixtureUsers(n *node) {
	f := p.fixtureOf(n.Symbol)
	switch {
	case f.name == "":
		return
	case n.Owner != "" && (f.autouse || !isPythonTest(n.File)):
		n.usedBy(p.ownerOf(n.Symbol))
		return
	case f.autouse:
		p.addTestsServedBy(n.File)(n)
		return
	}
	for _, name := range p.servedBy(n.File) {
		file := p.file(name)
		if graph.IndexWord(file.text(), f.name) < 0 {
			continue
		}
		for i, line := range file.lines() {
			if graph.IndexWord([]byte(line), f.name) < 0 {
				continue
			}
			at := graph.Place{File: name, Line: i + 1}
			holder := p.innermost(at)
			byString := strings.Contains(line, `"`+f.name+`"`) || strings.Contains(line, `'`+f.name+`'`)
			if byString && isPythonTest(name) || holder != nil && p.asksFor(holder, f.name) {
				n.usedBy(p.around(at, holder)...)
			}
		}
	}
}

func (p python) asksFor(n *node, name string) bool {
	return graph.IsFunction(n.Label) && (strings.HasPrefix(n.Name, "test") || p.fixtureOf(n.Symbol).name != "") &&
		graph.IndexWord([]byte(p.header(n.Symbol)), name) >= 0
}
