package index

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"strings"

	"graphside/internal/graph"
)

// An extractor gathers the facts of a unit's files, one after the other.
type extractor struct {
	fset      *token.FileSet
	info      *types.Info
	contracts map[*types.Interface]*methodSet

	tokens *token.File
	facts  *file
}

const wholeFile = 0

func (x *extractor) extract(syntax *ast.File) {
	x.facts.Defs = []graph.Def{{Name: path.Base(x.facts.Path), Label: labelFile, Unlisted: true}}
	x.facts.declarations = []declaration{{offset: -1}}
	x.facts.external = strings.HasSuffix(x.facts.Path, "_test.go") && strings.HasSuffix(syntax.Name.Name, "_test")
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			label, receiver := labelFunction, ""
			if decl.Recv.NumFields() > 0 {
				label, receiver = labelMethod, baseName(decl.Recv.List[0].Type)
			}
			x.references(x.define(decl.Name, label, receiver, decl), decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					x.typeSpec(spec)
				case *ast.ValueSpec:
					x.valueSpec(spec)
				}
			}
		}
	}
}

func (x *extractor) define(name *ast.Ident, label, receiver string, extent ast.Node) int32 {
	if name.Name == "_" {
		return wholeFile
	}
	start := lineOf(x.tokens, extent.Pos())
	x.facts.Defs = append(x.facts.Defs, graph.Def{
		Name: name.Name, Label: label, Owner: receiver,
		Start: int32(start), End: int32(max(start, lineOf(x.tokens, extent.End()-1))),
	})
	x.facts.declarations = append(x.facts.declarations, declaration{offset: int32(x.tokens.Offset(name.Pos()))})
	return int32(len(x.facts.Defs) - 1)
}

func (x *extractor) typeSpec(spec *ast.TypeSpec) {
	label := labelType
	literal, _ := spec.Type.(*ast.InterfaceType)
	if literal != nil {
		label = labelInterface
	} else if _, ok := spec.Type.(*ast.StructType); ok {
		label = labelStruct
	}
	self := x.define(spec.Name, label, "", spec)
	if obj := x.info.Defs[spec.Name]; obj != nil && self != wholeFile && !spec.Assign.IsValid() {
		x.facts.declarations[self].methods = x.methodsOf(obj.Type())
	}
	if literal == nil || self == wholeFile {
		x.references(self, spec)
		return
	}
	if spec.TypeParams != nil {
		x.references(self, spec.TypeParams)
	}
	for _, field := range literal.Methods.List {
		if len(field.Names) == 0 {
			x.references(self, field)
		} else {
			x.references(x.define(field.Names[0], labelMethod, spec.Name.Name, field), field)
		}
	}
}

func (x *extractor) valueSpec(spec *ast.ValueSpec) {
	for i, name := range spec.Names {
		self := x.define(name, labelVariable, "", spec)
		if spec.Type != nil {
			x.references(self, spec.Type)
		}
		if len(spec.Values) == len(spec.Names) {
			x.references(self, spec.Values[i])
		} else if len(spec.Values) > 0 {
			x.references(self, spec.Values[0])
		}
	}
}

// references records what the syntax under root refers to.
func (x *extractor) references(from int32, root ast.Node) {
	var called map[*ast.Ident]bool
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if name, selector := callee(n.Fun); name != nil {
				if called == nil {
					called = map[*ast.Ident]bool{}
				}
				called[name] = true
				x.dispatch(from, selector)
			}
		case *ast.Ident:
			obj := x.info.Uses[n]
			to, ok := x.siteOf(obj)
			if !ok {
				continue
			}
			kind := graph.Value
			if _, isType := obj.(*types.TypeName); isType {
				kind = graph.Type
			} else if called[n] && !isTable(obj) {
				kind = graph.Call
			}
			x.facts.uses = append(x.facts.uses, use{from: from, line: int32(lineOf(x.tokens, n.Pos())), kind: kind, to: to})
		}
	}
}

// dispatch records the call of a selector, if that is a method of an interface.
func (x *extractor) dispatch(from int32, selector *ast.SelectorExpr) {
	selection := x.info.Selections[selector]
	if selection == nil {
		return
	}
	method, ok := selection.Obj().(*types.Func)
	if !ok || method.Signature().Recv() == nil {
		return
	}
	// The operand's interface admits fewer types than the one that it got the method from.
	contract, ok := selection.Recv().Underlying().(*types.Interface)
	if !ok {
		contract, ok = method.Signature().Recv().Type().Underlying().(*types.Interface)
	}
	if ok {
		x.facts.indirect = append(x.facts.indirect, indirectCall{
			origin: origin{x.facts, from}, line: int32(lineOf(x.tokens, selector.Sel.Pos())),
			through: x.contract(contract), method: method.Id(),
		})
	}
}

// siteOf places an object that may be a definition of the tree. The members of a
// generic's instance have the position of their origin.
func (x *extractor) siteOf(obj types.Object) (site, bool) {
	if obj == nil || obj.Pkg() == nil {
		return site{}, false
	}
	if _, isFunc := obj.(*types.Func); !isFunc && obj.Parent() != obj.Pkg().Scope() {
		return site{}, false
	}
	tokens := x.fset.File(obj.Pos())
	if tokens == nil || tokens.Name() == "" {
		return site{}, false
	}
	return site{tokens.Name(), int32(tokens.Offset(obj.Pos()))}, true
}

// callee finds the name that a call applies, behind parentheses and type arguments.
func callee(fun ast.Expr) (*ast.Ident, *ast.SelectorExpr) {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return fun, nil
	case *ast.SelectorExpr:
		return fun.Sel, fun
	case *ast.IndexExpr:
		return callee(fun.X)
	case *ast.IndexListExpr:
		return callee(fun.X)
	}
	return nil, nil
}

// isTable tells handlers[i](), which only reads handlers, from a call of a function variable.
func isTable(obj types.Object) bool {
	if _, isFunc := obj.(*types.Func); isFunc {
		return false
	}
	_, callable := obj.Type().Underlying().(*types.Signature)
	return !callable
}

// baseName is the name of a receiver's type.
func baseName(receiver ast.Expr) string {
	if star, ok := ast.Unparen(receiver).(*ast.StarExpr); ok {
		receiver = star.X
	}
	if name, _ := callee(receiver); name != nil {
		return name.Name
	}
	return ""
}
