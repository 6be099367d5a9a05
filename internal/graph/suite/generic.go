package suite

import (
	"path"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// generic is the dialect of the languages whose runners are not known. Each function of a test file counts as a test.
type generic struct{ *walk }

func (generic) test(s graph.Symbol) *Test {
	if !language.IsTest(s.File) || !graph.IsFunction(s.Label) {
		return nil
	}
	return &Test{Name: qualified(s), File: s.File, Line: s.Start}
}

func (g generic) addHiddenUsers(n *node) {
	if n.Name == n.Owner {
		n.usedBy(g.ownerOf(n.Symbol))
	}
	if language.IsTest(n.File) && !graph.IsFunction(n.Label) {
		for _, t := range g.testsOf(n.File) {
			if t.Owner == n.Name {
				n.usedBy(t)
			}
		}
	}
}

func (g generic) around(at graph.Place, holder *node) []*node {
	switch {
	case holder != nil:
		return []*node{holder}
	case language.IsTest(at.File):
		return []*node{g.wholeFile(at.File)}
	}
	return []*node{g.module(at.File)}
}

// wholeFile returns the node for a test file whose tests cannot be told apart.
func (w *walk) wholeFile(file string) *node {
	return w.anonymous(Test{Name: path.Base(file), File: file, Line: 1, Loose: true})
}
