package seed

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
)

// OutlineGo returns the functions, methods and types of a Go file, or false if it has a syntax error.
func OutlineGo(file, text string) (found []Definition, parses bool) {
	syntax, err := parser.ParseFile(token.NewFileSet(), file, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, false
	}
	s := goSource{file, text, syntax.FileStart}
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Name.Name != "main" && decl.Name.Name != "init" {
				found = append(found, s.function(decl))
			}
		case *ast.GenDecl:
			if decl.Tok == token.TYPE && len(decl.Specs) == 1 {
				found = append(found, s.definition(Type, decl, decl.Doc, decl.Specs[0].(*ast.TypeSpec).Name))
			}
		}
	}
	return found, true
}

type goSource struct {
	file, text string
	start      token.Pos
}

func (s goSource) offset(p token.Pos) int { return int(p - s.start) }

func (s goSource) definition(kind string, decl ast.Decl, doc *ast.CommentGroup, name *ast.Ident) Definition {
	d := Definition{File: s.file, Name: name.Name, Kind: kind, Start: s.offset(decl.Pos()), End: s.offset(decl.End()), NameAt: s.offset(name.Pos())}
	if doc != nil {
		d.Start = s.offset(doc.Pos())
	}
	return d
}

func (s goSource) function(decl *ast.FuncDecl) Definition {
	d := s.definition(Function, decl, decl.Doc, decl.Name)
	if decl.Recv != nil {
		d.Kind = Method
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok && d.Owner == "" {
				d.Owner = name.Name
			}
		}
	}
	if decl.Body != nil && s.text[s.offset(decl.Body.Lbrace)+1] == '\n' {
		d.Body = s.offset(decl.Body.Lbrace) + 2
	}
	d.Open = s.offset(decl.Type.Params.Opening) + 1
	for _, field := range decl.Type.Params.List {
		if len(field.Names) == 0 { // a named parameter cannot stand beside this one
			d.Open = 0
		}
		d.Parameters = append(d.Parameters, s.parameters(field)...)
	}
	return d
}

func (s goSource) parameters(field *ast.Field) (found []Parameter) {
	_, variadic := field.Type.(*ast.Ellipsis)
	for i, name := range field.Names {
		p := Parameter{Start: s.offset(name.Pos()), End: s.offset(name.End()), Required: !variadic, Variadic: variadic}
		holdsType := i == len(field.Names)-1
		if holdsType {
			p.End = s.offset(field.End())
		}
		if !variadic && (!holdsType || i == 0) {
			p.Local = fmt.Sprintf("var %s %s", name.Name, s.text[s.offset(field.Type.Pos()):s.offset(field.End())])
			if name.Name != "_" {
				p.Local += "; _ = " + name.Name
			}
		}
		found = append(found, p)
	}
	return found
}
