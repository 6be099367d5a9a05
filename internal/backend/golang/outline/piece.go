package outline

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A Piece is one declaration of an outline.
type Piece struct {
	Text string
	// Declares are the package-level names whose meaning depends on the piece. For a method that is its receiver.
	Declares []Name
	Mentions []Name
	// Method is the name of a method, or empty.
	Method string
}

// Pieces takes an outline apart. Imports are no pieces, nor is what cannot be referred to.
func Pieces(outline string) (pieces []Piece) {
	syntax, _ := parser.ParseFile(token.NewFileSet(), "", outline, parser.AllErrors|parser.SkipObjectResolution)
	add := func(n ast.Node, names ...*ast.Ident) {
		from := min(int(n.Pos()-syntax.FileStart), len(outline))
		p := Piece{Text: outline[from:max(from, min(int(n.End()-syntax.FileStart), len(outline)))], Mentions: NamesIn(n)}
		for _, name := range names {
			if name != nil && name.Name != "_" && name.Name != "init" {
				p.Declares = append(p.Declares, NameOf(name.Name))
			}
		}
		if f, ok := n.(*ast.FuncDecl); ok && f.Recv != nil {
			p.Method, p.Mentions = f.Name.Name, append(NamesIn(f.Recv), NamesIn(f.Type)...)
		}
		if len(p.Declares) > 0 {
			pieces = append(pieces, p)
		}
	}
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv.NumFields() > 0 {
				add(decl, Receiver(decl))
			} else {
				add(decl, decl.Name)
			}
		case *ast.GenDecl:
			eachPiece(decl, add)
		}
	}
	return pieces
}

func eachPiece(decl *ast.GenDecl, add func(ast.Node, ...*ast.Ident)) {
	var constants []*ast.Ident
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			add(spec, spec.Name)
			// A method of an alias goes to the type that it stands for.
			if base := baseOf(spec.Type); spec.Assign.IsValid() && base != nil && types.Universe.Lookup(base.Name) == nil {
				add(spec, base)
			}
		case *ast.ValueSpec:
			if decl.Tok == token.VAR {
				add(spec, spec.Names...)
			} else {
				constants = append(constants, spec.Names...)
			}
		}
	}
	add(decl, constants...) // each may take its type and value from the one before
}

// Receiver returns the name of a method's receiver type, or nil.
func Receiver(method *ast.FuncDecl) *ast.Ident { return baseOf(method.Recv.List[0].Type) }

func baseOf(t ast.Expr) *ast.Ident {
	switch t := ast.Unparen(t).(type) {
	case *ast.Ident:
		return t
	case *ast.StarExpr:
		return baseOf(t.X)
	case *ast.IndexExpr:
		return baseOf(t.X)
	case *ast.IndexListExpr:
		return baseOf(t.X)
	}
	return nil
}

// Differing returns the names that two versions of an outline do not declare alike.
func Differing(before, after []Piece) (names []Name) {
	was, is := textsByName(before), textsByName(after)
	for _, texts := range []map[Name][]string{was, is} {
		for name := range texts {
			if !slices.Equal(was[name], is[name]) {
				names = append(names, name)
			}
		}
	}
	return names
}

func textsByName(pieces []Piece) map[Name][]string {
	texts := map[Name][]string{}
	for _, p := range pieces {
		for _, name := range p.Declares {
			texts[name] = append(texts[name], p.Text)
		}
	}
	return texts
}

// Demands reports whether an interface in an outline has a method of some name.
func Demands(outline, method string) bool {
	if !strings.Contains(outline, method+"(") || !strings.Contains(outline, "interface") {
		return false
	}
	syntax, _ := parser.ParseFile(token.NewFileSet(), "", outline, parser.AllErrors|parser.SkipObjectResolution)
	for n := range ast.Preorder(syntax) {
		if literal, ok := n.(*ast.InterfaceType); ok {
			if slices.ContainsFunc(literal.Methods.List, func(f *ast.Field) bool { return len(f.Names) > 0 && f.Names[0].Name == method }) {
				return true
			}
		}
	}
	return false
}
