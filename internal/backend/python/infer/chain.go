package infer

import (
	"strconv"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// chain returns the type of an attribute or an item, given what has been assigned to it or tested.
func (f *frame) chain(n syntax.Node) union {
	id := f.ValueAt(n)
	if id == 0 {
		return f.selected(n)
	}
	known := f.value(id)
	if f.Value(id).Kind == bind.Narrowed {
		return known
	}
	if f.Kind(n) == syntax.Subscript {
		return f.narrowedTo(f.selected(n), known)
	}
	for _, a := range f.typeOf(n + 1).concrete() {
		if m := f.lookUp(a, f.Text(n), n); m.symbol != nil && isDeclared(m.symbol) {
			if o := m.origins[0]; o.scope != nil && o.scope.Kind == bind.FunctionScope {
				return f.selected(n) // a setter may change what it is given
			}
			return f.narrowedTo(f.selected(n), known)
		}
	}
	if known.isVague() {
		return known.or(f.selected(n).without((*atom).isUnknown))
	}
	return known
}

func (f *frame) selected(n syntax.Node) union {
	object := f.typeOf(n + 1)
	if f.Kind(n) == syntax.Attribute {
		return f.attribute(object, f.Text(n), n)
	}
	index := f.Child(n, 1)
	return object.concrete().each(func(a *atom) union {
		switch {
		case a.kind == classKind && f.class(a.scope).extends("enum."):
			return union{a.as(instanceKind)}
		case a.kind == classKind:
			return f.declared(f.File, n).classes()
		case a.kind != instanceKind:
		case f.Kind(index) == syntax.String && f.class(a.scope).extends("typing.TypedDict"):
			return f.attribute(union{a}, f.Text(index), 0).orUnknown()
		case f.Kind(index) == syntax.Slice && a.fixed:
			return instance("tuple", f.iterate(union{a}, false))
		default:
			if position, ok := f.integer(index); ok && f.itemsOf(a) != nil {
				return f.item(union{a}, position)
			}
		}
		if f.End(index) != f.End(n) {
			return f.invoke(union{a}, "__getitem__", argument{known: instance("tuple")})
		}
		return f.invoke(union{a}, "__getitem__", argument{node: index})
	})
}

func (f *frame) integer(n syntax.Node) (int, bool) {
	sign := 1
	if f.Kind(n) == syntax.Unary && f.Text(n) == "-" {
		sign, n = -1, n+1
	}
	value, err := strconv.Atoi(f.Text(n))
	return sign * value, err == nil && f.Kind(n) == syntax.Number
}
