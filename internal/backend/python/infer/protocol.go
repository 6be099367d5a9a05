package infer

import (
	"graphside/internal/backend/python/syntax"
)

// iterate returns the type of the items that a loop takes from some value.
func (f *frame) iterate(u union, async bool) union {
	return u.concrete().each(func(a *atom) union {
		switch {
		case a.kind == noneKind:
			return nil
		case a.kind == classKind && f.class(a.scope).extends("enum."):
			return union{a.as(instanceKind)}
		case async:
			return f.awaited(f.invoke(f.invoke(union{a}, "__aiter__"), "__anext__"))
		case a.kind == instanceKind && isDescribed(a.scope.File):
			if view := f.viewAs(a, standard("Iterable")); view != nil {
				return view.arg(0)
			}
			return unknown
		}
		if items := f.itemsOf(a); items != nil {
			return f.iterate(tupleOf(items...), false)
		}
		if iterator := f.invoke(union{a}, "__iter__"); len(iterator) > 0 {
			return f.invoke(iterator, "__next__").or(f.yielded(iterator))
		}
		return f.invoke(union{a}, "__getitem__", argument{known: instance("int")})
	}).orUnknown()
}

// yielded returns the items of an iterator that is declared as a mere Iterable.
func (f *frame) yielded(iterator union) union {
	return iterator.each(func(a *atom) union {
		if a.kind == instanceKind && a.scope == standard("Iterable") {
			return a.arg(0)
		}
		return nil
	})
}

// itemsOf returns the type of each item of a tuple of known length, or nil.
func (f *frame) itemsOf(a *atom) (items []union) {
	if a.kind != instanceKind {
		return nil
	}
	if view := f.viewAs(a, standard("tuple")); view != nil && view.fixed {
		return view.args
	}
	for _, base := range f.class(a.scope).order {
		if base.scope == nil || items != nil || !f.class(base.scope).extends("typing.NamedTuple") {
			continue
		}
		f.Read(base.scope.Body)
		for _, name := range base.scope.Fields {
			items = append(items, f.attribute(union{a}, name, 0))
		}
	}
	return items
}

// item returns the type of one item of some value. A negative position counts from the end.
func (f *frame) item(u union, position int) union {
	return u.concrete().each(func(a *atom) union {
		items := f.itemsOf(a)
		switch {
		case items == nil:
			if a.kind == noneKind {
				return nil
			}
			return f.iterate(union{a}, false)
		case position >= len(items) || position < -len(items):
			return nil
		case position < 0:
			return items[len(items)+position]
		}
		return items[position]
	}).orUnknown()
}

func (f *frame) awaited(u union) union {
	return u.concrete().each(func(a *atom) union {
		if view := f.viewAs(a, standard("Awaitable")); view != nil {
			return view.arg(0)
		}
		return f.invoke(union{a}, "__await__").each(func(generator *atom) union {
			if generator.scope == standard("Generator") {
				return generator.arg(2)
			}
			return unknown
		})
	}).orUnknown()
}

// entered returns what a with statement gets from a context manager.
func (f *frame) entered(u union, async bool) union {
	return u.each(func(a *atom) union {
		if a.kind == foreignKind && a.name == "builtins.open" {
			return union{a}
		}
		if async {
			return f.awaited(f.invoke(union{a}, "__aenter__"))
		}
		return f.invoke(union{a}, "__enter__")
	}).orUnknown()
}

// generated returns what a yield expression gives to its caller.
func (f *frame) generated(n syntax.Node) union {
	if f.Kind(n) == syntax.YieldFrom {
		return f.iterate(f.typeOf(f.Child(n, 0)), false)
	}
	return f.operand(n)
}

// operand returns the type of what a return or a yield is given.
func (f *frame) operand(n syntax.Node) union {
	if value := f.Child(n, 0); value != 0 {
		return f.typeOf(value)
	}
	return none
}
