package compiler

import (
	"slices"
	"strings"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/scanner"
)

// A change is what a call of Change did.
type change struct {
	edits      []edit
	redirected map[*file][]string
	// found holds the errors that Diagnose has found after it, and undone those of the change that it reverses.
	found, undone []finding
}

// isReversedBy reports whether some edits bring back just the files that c, which may be nil, took away.
func (c *change) isReversedBy(edits []edit) bool {
	return c != nil && slices.EqualFunc(c.edits, edits, func(a, b edit) bool { return a.before == b.after && a.after == b.before })
}

// replaced returns the file that c, which may be nil, took away, if a source brings it back. A
// review goes to and fro between two texts, and so parses each once.
func (c *change) replaced(s Source) *file {
	if c == nil {
		return nil
	}
	for _, e := range c.edits {
		if f := e.before; f != nil && f.path == s.Path && f.syntax.Text() == s.Text && strings.HasSuffix(f.name, s.Embedded) {
			return f
		}
	}
	return nil
}

// editOf returns the edit that has a file on one of its sides.
func (c *change) editOf(f *file) (edit, bool) {
	if i := slices.IndexFunc(c.edits, func(e edit) bool { return e.before == f || e.after == f }); i >= 0 {
		return c.edits[i], true
	}
	return edit{}, false
}

// A block is a statement of a module or a namespace, or a member of a class there. The two sides
// of an edit are compared by their blocks.
type block struct {
	node  *ast.Node
	start int
	text  blockText
}

// A blockText holds the bases of a member's class too, since the member's meaning depends on them.
type blockText struct{ own, bases string }

// blocks lists each class before its members. The file may be nil.
func (f *file) blocks() (all []block) {
	if f == nil {
		return nil
	}
	text := f.syntax.Text()
	var list func(nodes []*ast.Node, bases string)
	list = func(nodes []*ast.Node, bases string) {
		for _, n := range nodes {
			if ast.IsModuleDeclaration(n) && n.Body() != nil && ast.IsModuleBlock(n.Body()) {
				list(n.Body().Statements(), "")
				continue
			}
			start := min(scanner.SkipTrivia(text, n.Pos()), n.End())
			all = append(all, block{n, start, blockText{text[start:n.End()], bases}})
			if !ast.IsClassDeclaration(n) {
				continue
			}
			if base := ast.GetExtendsHeritageClauseElement(n); base != nil {
				list(n.Members(), text[base.Pos():base.End()])
			} else {
				list(n.Members(), "")
			}
		}
	}
	list(f.syntax.Statements.Nodes, "")
	return all
}

// written returns the blocks after an edit that were not there before it.
func (e edit) written() []block {
	earlier := map[blockText]int{}
	for _, b := range e.before.blocks() {
		earlier[b.text]++
	}
	return slices.DeleteFunc(e.after.blocks(), func(b block) bool {
		earlier[b.text]--
		return earlier[b.text] >= 0
	})
}

// blockAt returns the innermost of some blocks around an offset, or the zero block.
func blockAt(blocks []block, offset int) block {
	for _, b := range slices.Backward(blocks) {
		if b.start <= offset && offset < b.node.End() {
			return b
		}
	}
	return block{}
}

// carry returns the offsets after an edit of the code that was at some offsets before it. isLost
// says that the edit has rewritten the block of one.
func (e edit) carry(offsets []int) (carried []int, isLost bool) {
	earlier, starts := e.before.blocks(), map[blockText][]int{}
	for _, b := range e.after.blocks() {
		starts[b.text] = append(starts[b.text], b.start)
	}
	for _, offset := range offsets {
		b := blockAt(earlier, offset)
		isLost = isLost || len(starts[b.text]) == 0
		for _, start := range starts[b.text] {
			carried = append(carried, start+offset-b.start)
		}
	}
	return carried, isLost
}
