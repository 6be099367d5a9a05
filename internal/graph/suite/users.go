package suite

import (
	"path"
	"slices"
	"strings"
	"sync"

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
	owner := sync.OnceValue(func() *node { return w.ownerOf(n.Symbol) })
	isGo, used := language.Builtin(n.File) == language.Go, false
	for _, r := range refs {
		if !carries(r, n, isGo) {
			continue
		}
		// Elsewhere a class is too often picked by its name at run time.
		var needs *node
		if isGo && r.Via != "" {
			needs = owner()
		}
		used = true
		n.usedWith(needs, w.dialect(r.File).around(r.Place, w.holderOf(r))...)
	}
	for _, at := range n.unresolved {
		if line := strings.TrimSpace(w.file(at.File).line(at.Line)); !isImport(line) {
			used = true
			n.usedWith(owner(), w.dialect(at.File).around(at, w.innermost(at))...)
		}
	}
	if !used && n.test == nil && graph.IsFunction(n.Label) && n.Audience == graph.AllFiles && owner() != nil {
		w.addUnknownCallers(n, owner())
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

// site returns what a changed or broken line is part of. A comment or a blank line between definitions is part of nothing.
func (w *walk) site(at graph.Place) []*node {
	f, holder := w.file(at.File), w.innermost(at)
	if line := strings.TrimSpace(f.line(at.Line)); holder == nil && len(f.text()) > 0 && (line == "" || strings.HasPrefix(line, language.CommentMark(at.File))) {
		return nil
	}
	return f.dialect.around(at, holder)
}

const moduleGroup = "module"

// module returns the node for the top level of a file that is no test. It runs for whatever uses the file.
func (w *walk) module(file string) *node {
	return w.group(moduleGroup, file, func(n *node) {
		for _, d := range w.definitions(file) {
			if d.Owner == "" {
				n.usedBy(d)
			}
		}
	})
}

// holderOf returns the definition that a reference is made from, or nil for a file's top level.
func (w *walk) holderOf(r graph.Reference) (holder *node) {
	for _, n := range w.named(r.File, r.Name) {
		if n.Owner == r.Owner && (holder == nil || n.spans(r.Line)) {
			holder = n
		}
	}
	if holder == nil {
		return w.innermost(r.Place)
	}
	return holder
}

func (w *walk) innermost(at graph.Place) (best *node) {
	for _, n := range w.definitions(at.File) {
		if n.spans(at.Line) && (best == nil || n.End-n.Start < best.End-best.Start) {
			best = n
		}
	}
	return best
}

// ownerOf returns the type of a member, or nil.
func (w *walk) ownerOf(member graph.Symbol) *node {
	if member.Owner == "" {
		return nil
	}
	namesakes := w.named(member.File, member.Owner)
	if i := slices.IndexFunc(namesakes, func(n *node) bool { return n.Owner != member.Owner && n.spans(member.Start) }); i >= 0 {
		return namesakes[i]
	}
	isType := func(n *node) bool { return n.Owner == "" && !graph.IsFunction(n.Label) }
	if !slices.ContainsFunc(namesakes, isType) && language.Builtin(member.File) == language.Go {
		namesakes = nil
		for _, file := range w.filesIn(path.Dir(member.File), language.Go) {
			namesakes = append(namesakes, w.named(file, member.Owner)...)
		}
	}
	if i := slices.IndexFunc(namesakes, isType); i >= 0 {
		return namesakes[i]
	}
	return nil
}

func (n *node) spans(line int) bool { return n.Start <= line && line <= n.End }

// testsOf returns the definitions of a file that are tests.
func (w *walk) testsOf(file string) []*node {
	return slices.DeleteFunc(slices.Clone(w.definitions(file)), func(n *node) bool { return n.test == nil })
}
