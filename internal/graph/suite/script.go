package suite

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// script is the dialect of TypeScript and JavaScript. Their tests are anonymous callbacks, so they are found in the text.
type script struct {
	*walk
	// cases holds the tests of each file, by the line that opens them.
	cases map[string]map[int]*node
}

func newScript(w *walk) script { return script{w, map[string]map[int]*node{}} }

var (
	scriptTestName = regexp.MustCompile(`[._](test|spec)\.[cm]?[jt]sx?$|(^|/)__tests__/.*\.[cm]?[jt]sx?$`)
	opensTest      = regexp.MustCompile("^\\s*(await\\s+)?(it|test|specify)(\\.(only|skip|todo|concurrent|sequential|serial|fails|failing|each|for|if|skipIf|runIf))*\\s*[(`<]")
	opensBlock     = regexp.MustCompile(`^\s*(await\s+)?(test\.)?(describe|suite|context)\b[.(]`)
	// plainTitle matches a title that is one literal, without escapes or substitutions.
	plainTitle = regexp.MustCompile("^\\s*(?:await\\s+)?\\w+(?:\\.(?:only|skip|concurrent|sequential|serial|fails|failing))*\\(\\s*(?:\"([^\"\\\\\n]+)\"|'([^'\\\\\n]+)'|`([^`\\\\$\n]+)`)\\s*,")
	// runtimeMethod matches the methods that the language, Node or React calls.
	runtimeMethod = regexp.MustCompile(`^(constructor|toString|toJSON|valueOf|then|next|return|handleEvent|render|component[A-Z]\w+|\w+Callback|_(read|write|transform|flush|final|destroy)|\[.*)$`)
)

func (s script) isTest(file string) bool {
	return scriptTestName.MatchString(file) || language.IsTest(file) && len(s.casesOf(file)) > 0
}

func (script) test(graph.Symbol) *Test { return nil }

func (s script) addHiddenUsers(n *node) {
	if n.Owner != "" && runtimeMethod.MatchString(n.Name) {
		n.usedBy(s.ownerOf(n.Symbol))
	}
}

func (s script) around(at graph.Place, holder *node) []*node {
	if !s.isTest(at.File) {
		return []*node{cmp.Or(holder, s.module(at.File))}
	}
	f := s.file(at.File)
	for _, line := range slices.AppendSeq([]int{at.Line}, f.enclosing(at.Line)) {
		switch test := s.casesOf(at.File)[line]; {
		case test != nil:
			return []*node{test}
		case holder != nil && holder.Start == line && holder.Label != graph.LabelVariable:
			return []*node{holder}
		case opensBlock.MatchString(f.line(line)):
			return []*node{s.block(at.File, line)}
		}
	}
	return []*node{cmp.Or(holder, s.block(at.File, 0))}
}

// block returns the node for all the tests in the block that a line opens. Line zero opens the file.
func (s script) block(file string, opening int) *node {
	return s.group("block at "+strconv.Itoa(opening), file, func(n *node) {
		cases := s.casesOf(file)
		for _, line := range slices.Sorted(maps.Keys(cases)) {
			if opening == 0 || slices.Contains(slices.Collect(s.file(file).enclosing(line)), opening) {
				n.usedBy(cases[line])
			}
		}
		if len(n.users) == 0 {
			n.usedBy(s.wholeFile(file))
		}
	})
}

func (s script) casesOf(file string) map[int]*node {
	if cases, ok := s.cases[file]; ok {
		return cases
	}
	f, cases := s.file(file), map[int]*node{}
	for i, line := range f.lines() {
		if !opensTest.MatchString(line) {
			continue
		}
		t := Test{Name: path.Base(file), File: file, Line: i + 1, Loose: true}
		// A formatter may have moved the title to the next line.
		if title := plainTitle.FindStringSubmatch(f.span(t.Line, t.Line+1)); title != nil {
			t.Name, t.Loose = strings.Join(title[1:], ""), false
		}
		cases[t.Line] = s.anonymous(t)
	}
	s.cases[file] = cases
	return cases
}
