package index

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"unique"

	"graphside/internal/graph"
)

// An extractor gathers the references of a unit's files, one after the other.
type extractor struct {
	*checker
	pkg       *types.Package
	info      *types.Info
	contracts map[*types.Interface]*methodSet

	tokens *token.File
	facts  *file
}

// extract adds to a file that has its Defs.
func (x *extractor) extract(f *file, syntax *ast.File) {
	x.facts, x.tokens = f, x.fset.File(syntax.FileStart)
	last := int32(wholeFile)
	eachDeclaration(syntax, func(d declaration) {
		self := int32(wholeFile)
		if !d.isBlank() {
			last++
			self = last
		}
		for _, part := range d.parts {
			x.references(self, part)
		}
		if obj, ok := x.info.Defs[d.name].(*types.TypeName); ok && !obj.IsAlias() && self != wholeFile {
			if methods := x.methodsOf(obj.Type()); methods != nil {
				f.types = append(f.types, namedType{self, methods})
			}
		}
	})
	f.Refs = slices.Clone(f.Refs) // they are kept, so without the spare room
}

// references records what the syntax under root refers to.
func (x *extractor) references(from int32, root ast.Node) {
	called, selected := map[*ast.Ident]bool{}, map[*ast.Ident]*ast.SelectorExpr{}
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.CallExpr:
			called[callee(n.Fun)] = true
		case *ast.SelectorExpr:
			selected[n.Sel] = n
		case *ast.Ident:
			obj := x.info.Uses[n]
			if obj == nil {
				x.unbound(n, selected[n])
				continue
			}
			r := graph.Ref{From: from, Line: int32(lineOf(x.tokens, n.Pos())), Kind: graph.Value, Certainty: graph.Sure}
			if _, isType := obj.(*types.TypeName); isType {
				r.Kind = graph.Type
			} else if called[n] && !isTable(obj) {
				r.Kind = graph.Call
			}
			x.dispatch(r, selected[n])
			// An embedded field has its type's name, and so must follow when that is renamed.
			if field, ok := obj.(*types.Var); ok && field.Embedded() {
				obj, r.Kind, r.Certainty = nameOf(field.Type()), graph.Type, graph.Possible
			}
			var ok bool
			if r.To, ok = x.idOf(obj); ok {
				x.facts.Refs = append(x.facts.Refs, r)
			}
		}
	}
}

// nameOf returns nil for a type, or a pointer to one, that has no name.
func nameOf(t types.Type) types.Object {
	switch t := t.(type) {
	case *types.Pointer:
		return nameOf(t.Elem())
	case interface{ Obj() *types.TypeName }:
		return t.Obj()
	}
	return nil
}

// unbound takes a name that uses nothing known, as after an error or a missing import. selector may be nil.
func (x *extractor) unbound(name *ast.Ident, selector *ast.SelectorExpr) {
	if _, declares := x.info.Defs[name]; declares || name.Name == "_" {
		return
	}
	loose := looseName{Mention: graph.Mention{Name: name.Name, Line: int32(lineOf(x.tokens, name.Pos()))}}
	if selector != nil {
		loose.Means = graph.Member
		if qualifier, ok := selector.X.(*ast.Ident); ok {
			switch obj := x.info.Uses[qualifier].(type) {
			case *types.PkgName:
				loose.Means, loose.pkg = graph.NonMember, obj.Imported().Path()
			case nil: // it may be a package that the file has yet to import
				loose.Means = graph.Anything
			}
		}
	}
	x.facts.loose = append(x.facts.loose, loose)
}

// dispatch records a use whose selector, which may be nil, is a method of an interface.
func (x *extractor) dispatch(use graph.Ref, selector *ast.SelectorExpr) {
	selection := x.info.Selections[selector]
	if selection == nil {
		return
	}
	method, ok := selection.Obj().(*types.Func)
	if !ok || method.Signature().Recv() == nil {
		return
	}
	// The operand's interface admits fewer types than the one that it got the method from.
	for _, through := range []types.Type{selection.Recv(), method.Signature().Recv().Type()} {
		if contract, ok := through.Underlying().(*types.Interface); ok {
			x.facts.indirect = append(x.facts.indirect, indirectUse{
				from: use.From, line: use.Line, kind: use.Kind, through: x.contract(contract), method: method.Id(), via: x.viaName(through),
			})
			return
		}
	}
}

// viaName names an interface as the file would.
func (x *extractor) viaName(t types.Type) string {
	if parameter, ok := t.(*types.TypeParam); ok {
		t = parameter.Constraint()
	}
	switch name := nameOf(t); {
	case name == nil:
		return "interface"
	case name.Pkg() == nil || name.Pkg() == x.pkg:
		return name.Name()
	default:
		return unique.Make(name.Pkg().Name() + "." + name.Name()).Value()
	}
}

// callee finds the name that a call applies, behind parentheses and type arguments.
func callee(fun ast.Expr) *ast.Ident {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return fun
	case *ast.SelectorExpr:
		return fun.Sel
	case *ast.IndexExpr:
		return callee(fun.X)
	case *ast.IndexListExpr:
		return callee(fun.X)
	}
	return nil
}

// isTable tells handlers[i](), which only reads handlers, from a call of a function variable.
func isTable(obj types.Object) bool {
	if _, isFunc := obj.(*types.Func); isFunc {
		return false
	}
	_, callable := obj.Type().Underlying().(*types.Signature)
	return !callable
}
