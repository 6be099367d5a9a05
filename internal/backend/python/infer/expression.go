package infer

import (
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// typeOf returns the type of an expression of this file.
func (f *frame) typeOf(n syntax.Node) union {
	if f.Kind(n) == syntax.Name {
		u := f.value(f.ValueAt(n))
		if len(u) == 0 && len(f.Stars) > 0 {
			// The name may only have been reached by star imports that do not bring it.
			if ids := f.reaching(n); len(ids) == 1 && f.Value(ids[0]).Kind == bind.Outer {
				return f.value(ids[0])
			}
		}
		return u
	}
	if u, ok := f.expressions[n]; ok {
		return u
	}
	if n == 0 || !f.enter() {
		return unknown
	}
	defer f.leave()
	u := f.evaluate(n)
	if f.expressions == nil {
		f.expressions = map[syntax.Node]union{}
	}
	f.expressions[n], f.noted = u, append(f.noted, note{expression: n})
	return u
}

func (f *frame) evaluate(n syntax.Node) union {
	switch first := f.Child(n, 0); f.Kind(n) {
	case syntax.Attribute, syntax.Subscript:
		return f.chain(n)
	case syntax.Call:
		return f.called(n)
	case syntax.String, syntax.Quoted:
		if f.Has(n, syntax.Bytes) {
			return instance("bytes")
		}
		return instance("str")
	case syntax.Number:
		if strings.Contains(f.Text(n), ".") {
			return instance("float")
		}
		return instance("int")
	case syntax.Constant:
		if f.Text(n) == "None" {
			return none
		} else if f.Text(n) != "..." {
			return instance("bool")
		}
	case syntax.Not:
		return instance("bool")
	case syntax.Compare:
		if method := operators[f.Text(n)]; method != "" {
			return f.operate(f.typeOf(first), f.Child(n, 1), "__"+method+"__", "")
		}
		return instance("bool")
	case syntax.Slice:
		return instance("slice")
	case syntax.Tuple:
		return f.tuple(n)
	case syntax.List:
		return instance("list", f.items(n))
	case syntax.Set:
		return instance("set", f.items(n))
	case syntax.Dict:
		return f.dictionary(n)
	case syntax.Comprehension:
		return f.comprehension(n)
	case syntax.Lambda:
		return one(shape{kind: callableKind}, f.typeOf(f.Child(n, 1)))
	case syntax.Conditional:
		return f.typeOf(f.Child(n, 1)).or(f.typeOf(f.Child(n, 2)))
	case syntax.And:
		return f.typeOf(first).without(f.isAlwaysTrue).or(f.typeOf(f.Child(n, 1)))
	case syntax.Or:
		return f.typeOf(first).without(isNone).or(f.typeOf(f.Child(n, 1)))
	case syntax.Binary:
		return f.binary(f.typeOf(first), f.Text(n), f.Child(n, 1))
	case syntax.Unary:
		return f.operate(f.typeOf(first), 0, "__"+operators["unary"+f.Text(n)]+"__", "")
	case syntax.Await:
		return f.awaited(f.typeOf(first))
	case syntax.Walrus:
		return f.value(f.ValueAt(first))
	}
	return unknown
}

// maxItems is how many items of a display are looked at.
const maxItems = 64

func (f *frame) tuple(n syntax.Node) union {
	var items []union
	for item := range f.Children(n, 0) {
		if f.Kind(item) == syntax.Star || len(items) == maxItems {
			return instance("tuple", f.items(n))
		}
		items = append(items, f.typeOf(item))
	}
	return tupleOf(items...)
}

func (f *frame) items(n syntax.Node) (u union) {
	count := 0
	for item := range f.Children(n, 0) {
		if count++; count > maxItems {
			return u.or(unknown)
		}
		if f.Kind(item) == syntax.Star {
			u = u.or(f.iterate(f.typeOf(item+1), false))
		} else {
			u = u.or(f.typeOf(item))
		}
	}
	return u
}

func (f *frame) dictionary(n syntax.Node) union {
	var keys, values union
	count := 0
	for item := range f.Children(n, 0) {
		if count++; count > maxItems {
			values = values.or(unknown)
			break
		}
		if f.Kind(item) == syntax.Pair {
			keys, values = keys.or(f.typeOf(item+1)), values.or(f.typeOf(f.Child(item, 1)))
		} else {
			other := f.typeOf(item + 1)
			keys, values = keys.or(f.iterate(other, false)), values.or(f.iterate(f.invoke(other, "values"), false))
		}
	}
	return instance("dict", keys, values)
}

func (f *frame) comprehension(n syntax.Node) union {
	element := f.Last(n)
	switch {
	case f.Kind(element) == syntax.Pair:
		return instance("dict", f.typeOf(element+1), f.typeOf(f.Child(element, 1)))
	case f.Text(n) == "Generator" && f.Has(n+1, syntax.Async):
		return instance("AsyncGenerator", f.typeOf(element))
	}
	return instance(f.Text(n), f.typeOf(element))
}
