package index

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"graphside/internal/backend/golang/outline"
	"graphside/internal/graph"
)

// wholeFile is the index of the Def that stands for a file's top level.
const wholeFile = 0

// A declaration is the syntax of one definition.
type declaration struct {
	name         *ast.Ident
	label, owner string
	extent       ast.Node
	// parts hold the references that it makes.
	parts []ast.Node
}

func (d declaration) isBlank() bool { return d.name.Name == "_" }

// eachDeclaration visits a file's declarations. A file and its outline have the same ones.
func eachDeclaration(syntax *ast.File, visit func(declaration)) {
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			d := declaration{name: decl.Name, label: graph.LabelFunction, extent: decl, parts: []ast.Node{decl}}
			if decl.Recv.NumFields() > 0 {
				d.label, d.owner = graph.LabelMethod, cmp.Or(outline.Receiver(decl), &ast.Ident{}).Name
			}
			visit(d)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					eachInType(spec, visit)
				case *ast.ValueSpec:
					eachInValue(spec, visit)
				}
			}
		}
	}
}

func eachInType(spec *ast.TypeSpec, visit func(declaration)) {
	d := declaration{name: spec.Name, label: graph.LabelType, extent: spec, parts: []ast.Node{spec}}
	var members []declaration
	if !d.isBlank() {
		members = fieldsOf(spec)
	}
	switch literal := spec.Type.(type) {
	case *ast.StructType:
		d.label = graph.LabelStruct
	case *ast.InterfaceType:
		if d.label = graph.LabelInterface; d.isBlank() {
			break
		}
		if d.parts = nil; spec.TypeParams != nil {
			d.parts = append(d.parts, spec.TypeParams)
		}
		for _, field := range literal.Methods.List {
			if len(field.Names) == 0 {
				d.parts = append(d.parts, field)
			} else {
				members = append(members, declaration{field.Names[0], graph.LabelMethod, spec.Name.Name, field, []ast.Node{field}})
			}
		}
	}
	visit(d)
	for _, member := range members {
		visit(member)
	}
}

// fieldsOf returns the named fields of a type, those of the structs in it included. Their own
// references are made from the type.
func fieldsOf(spec *ast.TypeSpec) (fields []declaration) {
	for n := range ast.Preorder(spec.Type) {
		if literal, ok := n.(*ast.StructType); ok {
			for _, field := range literal.Fields.List {
				for _, name := range field.Names {
					fields = append(fields, declaration{name: name, label: graph.LabelField, owner: spec.Name.Name, extent: field})
				}
			}
		}
	}
	return fields
}

func eachInValue(spec *ast.ValueSpec, visit func(declaration)) {
	for i, name := range spec.Names {
		d := declaration{name: name, label: graph.LabelVariable, extent: spec}
		if spec.Type != nil {
			d.parts = append(d.parts, spec.Type)
		}
		if len(spec.Values) == len(spec.Names) {
			d.parts = append(d.parts, spec.Values[i])
		} else if len(spec.Values) > 0 {
			d.parts = append(d.parts, spec.Values[0])
		}
		visit(d)
	}
}

// A placedID is the ID of the definition whose name is at a position.
type placedID struct {
	pos token.Pos
	id  graph.ID
}

// declare gives facts their Defs, and lets idOf find those. An ID does not depend on lines, so
// types that were checked before a file's last edit still lead to the right ones.
func (c *checker) declare(f *graph.Facts, syntax *ast.File) {
	tokens := c.fset.File(syntax.FileStart)
	f.Defs = []graph.Def{wholeFile: graph.TopLevel(f.Path)}
	var placed []placedID
	eachDeclaration(syntax, func(d declaration) {
		if !d.isBlank() {
			start := lineOf(tokens, d.extent.Pos())
			f.Defs = append(f.Defs, graph.Def{
				Name: d.name.Name, Label: d.label, Owner: d.owner, Start: int32(start), End: int32(max(start, lineOf(tokens, d.extent.End()-1))),
			})
			if !d.name.IsExported() {
				f.Defs[len(f.Defs)-1].Audience = graph.OwnDirectory
			}
			placed = append(placed, placedID{pos: d.name.Pos()})
		}
	})
	f.Identify()
	for i := range placed {
		placed[i].id = f.Defs[i+1].ID
	}
	slices.SortFunc(placed, func(a, b placedID) int { return cmp.Compare(a.pos, b.pos) })
	c.declared.Store(tokens, placed)
}

// idOf returns the ID of an object that is a definition of the tree. The members of a generic's
// instance have the position of their origin.
func (c *checker) idOf(obj types.Object) (graph.ID, bool) {
	if obj == nil || obj.Pkg() == nil {
		return 0, false
	}
	// Methods and fields are in no scope.
	if obj.Parent() != nil && obj.Parent() != obj.Pkg().Scope() {
		return 0, false
	}
	declared, _ := c.declared.Load(c.fset.File(obj.Pos()))
	placed, _ := declared.([]placedID)
	i, found := slices.BinarySearchFunc(placed, obj.Pos(), func(p placedID, pos token.Pos) int { return cmp.Compare(p.pos, pos) })
	if !found {
		return 0, false
	}
	return placed[i].id, true
}
