package suite

import (
	"path"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// findUsers adds all that may run a definition.
func (w *walk) findUsers(n *node) {
	refs, err := w.src.References(w.ctx, n.Symbol)
	if !w.ok(err) {
		return
	}
	if n.unresolved, err = w.src.Unresolved(w.ctx, n.Symbol); !w.ok(err) {
		return
	}
	var owner *node
	if n.Label == graph.LabelMethod || n.Owner != "" {
		owner = w.ownerOf(n.Symbol)
	}
	isGo, used := language.Builtin(n.File) == language.Go, false
	for _, r := range refs {
		if !carries(r, n, isGo) {
			continue
		}
		// Elsewhere a class is too often picked by its name at run time.
		var needs *node
		if isGo && r.Via != "" {
			needs = owner
		}
		used = true
		n.usedWith(needs, w.dialect(r.File).around(r.Place, w.holderOf(r))...)
	}
	for _, at := range n.unresolved {
		if line := strings.TrimSpace(w.file(at.File).line(at.Line)); !isImport(line) {
			used = true
			n.usedWith(owner, w.dialect(at.File).around(at, w.innermost(at))...)
		}
	}
	// If anything runs a method that nothing refers to, it is a library that was given the object.
	if !used && n.test == nil && graph.IsFunction(n.Label) && n.Audience == graph.AllFiles {
		n.usedBy(owner)
	}
	w.dialect(n.File).addHiddenUsers(n)
}

// carries reports whether the code that holds a reference depends on what its target does.
func carries(r graph.Reference, target *node, isGo bool) bool {
	switch r.Kind {
	case graph.Import.String(), graph.Export.String():
		return false
	case graph.Implements.String():
		// A class runs the code of its bases. An override does not, nor does a type that only fits an interface.
		return !graph.IsFunction(target.Label) && (target.changed || !isGo && target.Label != graph.LabelInterface)
	}
	return true
}

func isImport(line string) bool {
	return strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ")
}

// site returns what a changed or broken line is part of.
func (w *walk) site(at graph.Place) []*node {
	f := w.file(at.File)
	if line := strings.TrimSpace(f.line(at.Line)); f.line(1) != "" && line == "" || strings.HasPrefix(line, language.CommentMark(at.File)) {
		return nil
	}
	return w.dialect(at.File).around(at, w.innermost(at))
}

// holderOf returns the definition that a reference is made from, or nil for a file's top level.
func (w *walk) holderOf(r graph.Reference) *node {
	var namesake *node
	for _, s := range w.named(r.File, r.Name) {
		if s.Owner == r.Owner && (namesake == nil || spans(s, r.Line)) {
			namesake = w.definition(s)
		}
	}
	if namesake != nil {
		return namesake
	}
	return w.innermost(r.Place)
}

func (w *walk) innermost(at graph.Place) *node {
	var best *graph.Symbol
	defs := w.definitions(at.File)
	for i := range defs {
		if s := &defs[i]; s.Start <= at.Line && at.Line <= s.End && (best == nil || s.End-s.Start < best.End-best.Start) {
			best = s
		}
	}
	if best == nil {
		return nil
	}
	return w.definition(*best)
}

// ownerOf returns the type of a member, or nil.
func (w *walk) ownerOf(member graph.Symbol) *node {
	for _, s := range w.named(member.File, member.Owner) {
		if spans(s, member.Start) {
			return w.definition(s)
		}
	}
	files := []string{member.File}
	if language.Builtin(member.File) == language.Go {
		files = append(files, w.filesIn(path.Dir(member.File), language.Go)...)
	}
	for _, file := range files {
		for _, s := range w.named(file, member.Owner) {
			if s.Owner == "" && !graph.IsFunction(s.Label) {
				return w.definition(s)
			}
		}
	}
	return nil
}

func spans(s graph.Symbol, line int) bool { return s.Start <= line && line <= s.End }

// testsOf returns the definitions of a file that are tests.
func (w *walk) testsOf(file string) (tests []*node) {
	for _, s := range w.definitions(file) {
		if n := w.definition(s); n.test != nil {
			tests = append(tests, n)
		}
	}
	return tests
}

// module returns the node for the top level of a file that is no test. It runs for whatever uses the file.
func (w *walk) module(file string) *node {
	return w.group("module", file, func(n *node) {
		for _, s := range w.definitions(file) {
			if s.Owner == "" {
				n.usedBy(w.definition(s))
			}
		}
	})
}
