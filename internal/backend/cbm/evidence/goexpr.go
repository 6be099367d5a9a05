package evidence

import (
	"go/ast"
	"go/token"
)

// values returns the types of a list of expressions, or of all that its one call returns.
func (w *goWalker) values(list []ast.Expr) []*goType {
	if len(list) == 1 {
		if call, ok := list[0].(*ast.CallExpr); ok {
			return w.call(call)
		}
	}
	types := make([]*goType, len(list))
	for i, e := range list {
		types[i] = w.expr(e)
	}
	return types
}

// expr returns the type of e, and notes the names in it.
func (w *goWalker) expr(e ast.Expr) *goType { return w.operand(e, false) }

func (w *goWalker) operand(e ast.Expr, called bool) *goType {
	switch e := e.(type) {
	case *ast.BasicLit:
		return foreign
	case *ast.Ident:
		d := w.local(e.Name)
		if d == nil {
			d = w.global(e.Name)
		}
		return w.use(e, d, called)
	case *ast.SelectorExpr:
		return w.selector(e, called)
	case *ast.CallExpr:
		return nth(w.call(e), 0)
	case *ast.ParenExpr:
		return w.operand(e.X, called)
	case *ast.StarExpr:
		return w.expr(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			return w.element(w.expr(e.X))
		}
		return w.expr(e.X)
	case *ast.BinaryExpr:
		x, y := w.expr(e.X), w.expr(e.Y)
		if x == foreign {
			return y
		}
		return x
	case *ast.IndexExpr:
		w.expr(e.Index)
		t := w.operand(e.X, called)
		if t != nil && t.results != nil {
			return t // a generic function or type
		}
		return w.element(t)
	case *ast.IndexListExpr:
		w.values(e.Indices)
		return w.operand(e.X, called)
	case *ast.SliceExpr:
		w.values([]ast.Expr{e.Low, e.High, e.Max})
		return w.expr(e.X)
	case *ast.TypeAssertExpr:
		if t := w.expr(e.X); e.Type == nil {
			return t
		}
		return w.typ(e.Type)
	case *ast.CompositeLit:
		return w.literal(e, nil)
	case *ast.FuncLit:
		defer w.leave(w.enter())
		t := w.signature(e.Type)
		w.block(e.Body.List)
		return t
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return conversion(w.typ(e))
	}
	return nil
}

// use notes a name and returns its type. One that the project does not declare is foreign.
func (w *goWalker) use(name *ast.Ident, d *goDecl, called bool) *goType {
	if d == nil {
		return foreign
	}
	w.note(name, d, called)
	if d.named != nil && !called {
		return d.named // as in the method expression T.M
	}
	return w.p.typeOf(d)
}

func (w *goWalker) element(t *goType) *goType {
	if t = w.p.core(t); t == foreign {
		return foreign
	}
	return t.elem
}

func (w *goWalker) selector(e *ast.SelectorExpr, called bool) *goType {
	if pkg, ok := w.qualifier(e); pkg != nil {
		return w.use(e.Sel, w.p.lookup(pkg, e.Sel.Name), called)
	} else if ok {
		return foreign
	}
	d, dynamic, open := w.p.member(w.expr(e.X), e.Sel.Name)
	if rivals := w.p.r.named[e.Sel.Name]; (open || dynamic && called) && len(rivals) > 0 && w.from != unknown {
		w.mentions = append(w.mentions, mention{
			from: w.from, to: unknown, name: rivals[0], line: w.line(e.Sel.Pos()), call: called, member: true, dynamic: dynamic,
		})
	}
	if open {
		return nil
	}
	return w.use(e.Sel, d, called)
}

func (w *goWalker) call(e *ast.CallExpr) []*goType {
	fun := w.operand(e.Fun, true)
	builtin := ""
	if id, ok := e.Fun.(*ast.Ident); ok && fun == foreign {
		builtin = id.Name
	}
	var first *goType
	for i, arg := range e.Args {
		switch {
		case i == 0 && (builtin == "new" || builtin == "make"):
			first = w.typ(arg)
		case i == 0:
			first = w.expr(arg)
		default:
			w.expr(arg)
		}
	}
	switch builtin {
	case "new", "make", "append", "min", "max":
		return []*goType{first}
	}
	if fun = w.p.core(fun); fun != foreign {
		return fun.results
	}
	// A foreign function that takes a collection of ours may be generic, and hand it back.
	if first != nil && first.elem != nil && first.elem != foreign {
		return nil
	}
	return []*goType{foreign}
}

// literal walks a composite literal, whose type is implied where it is left out.
func (w *goWalker) literal(e *ast.CompositeLit, t *goType) *goType {
	if e.Type != nil {
		t = w.typ(e.Type)
	}
	core := w.p.core(t)
	for _, elt := range e.Elts {
		if kv, ok := elt.(*ast.KeyValueExpr); ok {
			// A bare key is a field, unless the literal is known to be a collection.
			if _, bare := kv.Key.(*ast.Ident); !bare || core.key != nil {
				w.expr(kv.Key)
			}
			elt = kv.Value
		}
		if inner, ok := elt.(*ast.CompositeLit); ok {
			w.literal(inner, core.elem)
		} else {
			w.expr(elt)
		}
	}
	return t
}
