package index

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"graphside/internal/graph"
)

// An extractor gathers the references of a unit's files, one after the other.
type extractor struct {
	*checker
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
			to, ok := x.idOf(obj)
			if !ok {
				continue
			}
			kind := graph.Value
			if _, isType := obj.(*types.TypeName); isType {
				kind = graph.Type
			} else if called[n] && !isTable(obj) {
				kind = graph.Call
			}
			x.facts.Refs = append(x.facts.Refs, graph.Ref{To: to, From: from, Line: int32(lineOf(x.tokens, n.Pos())), Kind: kind, Certainty: graph.Sure})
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
			from: from, line: int32(lineOf(x.tokens, selector.Sel.Pos())),
			through: x.contract(contract), method: method.Id(),
		})
	}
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
