// Package outline reduces a Go file to what other files can depend on: its declarations, without
// function bodies and without the elements of literals. An outline is itself Go source. It is
// quick to check again, and an edit that leaves it alone cannot reach another file.
package outline

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A Name is the hash of an identifier. Two that collide only make a change seem to reach further.
type Name uint32

// NameOf returns the Name of an identifier. An exported one is the same from outside.
func NameOf(identifier string) Name {
	name := Name(xxhash.Sum64String(identifier) << 1)
	if token.IsExported(identifier) {
		return name.FromOutside()
	}
	return name
}

// FromOutside returns the name as another package mentions it. One that is not exported is
// mentioned there only after a dot, which is an error that the type checker still follows.
func (n Name) FromOutside() Name { return n | 1 }

// NamesIn returns the distinct identifiers in some syntax, in order.
func NamesIn(root ast.Node) []Name {
	names := []Name{}
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			names = append(names, NameOf(n.Name))
		case *ast.SelectorExpr:
			if _, mayBePackage := n.X.(*ast.Ident); mayBePackage && !n.Sel.IsExported() {
				names = append(names, NameOf(n.Sel.Name).FromOutside())
			}
		}
		return true
	})
	slices.Sort(names)
	return slices.Clone(slices.Compact(names)) // without the room of the repeats
}

// Of returns the outline of a file that was parsed from text. If that met errors outside what an
// outline leaves out, the whole text has to serve.
func Of(syntax *ast.File, text []byte, parseErr error) string {
	var out strings.Builder
	out.WriteString("package " + syntax.Name.Name + "\n")
	offset := func(pos token.Pos) int { return min(max(int(pos-syntax.FileStart), 0), len(text)) }
	for _, decl := range syntax.Decls {
		next := decl.Pos()
		keepUntil := func(end token.Pos) { out.Write(text[offset(next):offset(max(next, end))]) }
		ast.Inspect(decl, func(n ast.Node) bool {
			open, closing := hollow(n)
			if open.IsValid() && open < closing {
				keepUntil(open + 1)
				next = closing
			}
			return !open.IsValid()
		})
		keepUntil(decl.End())
		out.WriteByte('\n')
	}
	if parseErr != nil {
		if _, err := parser.ParseFile(token.NewFileSet(), "", out.String(), parser.SkipObjectResolution); err != nil {
			return string(text)
		}
	}
	return strings.Clone(out.String()) // without the builder's spare room
}

// hollow returns the braces of a node whose inside has no bearing on any type.
func hollow(n ast.Node) (open, closing token.Pos) {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.Lbrace, n.Rbrace
	case *ast.CompositeLit:
		if array, ok := n.Type.(*ast.ArrayType); ok {
			if _, counted := array.Len.(*ast.Ellipsis); counted {
				break
			}
		}
		return n.Lbrace, n.Rbrace
	}
	return token.NoPos, token.NoPos
}
