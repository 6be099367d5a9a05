package compiler

import (
	"slices"
	"strings"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/scanner"
)

const unmetExpectation = 2578

// directiveOver returns the @ts-ignore or @ts-expect-error that a line follows, with only comments between, or nil.
func (f *file) directiveOver(line int32) *ast.CommentDirective {
	directives := f.syntax.CommentDirectives
	for line--; line > 0 && len(directives) > 0; line-- {
		if i := slices.IndexFunc(directives, func(d ast.CommentDirective) bool { return f.lineAt(d.Loc.End()-1) == line }); i >= 0 {
			return &directives[i]
		}
		start := int32(0)
		if line > 1 {
			start = f.feeds[line-2]
		}
		if text := strings.TrimSpace(f.syntax.Text()[start:f.feeds[line-1]]); text != "" && !strings.HasPrefix(text, "//") {
			break
		}
	}
	return nil
}

// unmet returns each @ts-expect-error in the code of some sites that has none of some errors below it.
func (in *inspection) unmet(f *file, sites []site, errors []*ast.Diagnostic) (found []finding) {
	for i := range f.syntax.CommentDirectives {
		directive := &f.syntax.CommentDirectives[i]
		isMet := func(d *ast.Diagnostic) bool { return f.directiveOver(f.lineAt(d.Pos())) == directive }
		if directive.Kind != ast.CommentDirectiveKindExpectError || slices.ContainsFunc(errors, isMet) {
			continue
		}
		offset := scanner.SkipTrivia(f.syntax.Text(), directive.Loc.End())
		root, offsets := rootOf(nodeAt(f.syntax, offset)), []int(nil)
		for _, s := range sites {
			if rootOf(s.node) == root && !isHeader(root) {
				offsets = append(offsets, s.offset())
			}
		}
		if len(offsets) > 0 && in.isNew(f, offset, unmetExpectation) {
			d := Diagnostic{Path: f.path, Line: f.lineAt(directive.Loc.End() - 1), Code: unmetExpectation, Why: "the expected error is gone"}
			found = append(found, finding{d, f, offset, offsets})
		}
	}
	return found
}
