package infer

import (
	"slices"
	"strconv"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// typeOf returns the type of an expression of this file.
func (f *frame) typeOf(n syntax.Node) union {
	if f.Kind(n) == syntax.Name {
		return f.value(f.ValueAt(n))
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

// chain returns the type of an attribute or an item, given what has been assigned to it or tested.
func (f *frame) chain(n syntax.Node) union {
	id := f.ValueAt(n)
	if id == 0 {
		return f.selected(n)
	}
	known := f.value(id)
	if f.Value(id).Kind == bind.Narrowed && f.Value(id).Inputs[0] == 0 {
		return known
	}
	if f.Kind(n) == syntax.Subscript {
		return f.narrowedTo(f.selected(n), known)
	}
	for _, a := range f.typeOf(n + 1).concrete() {
		if m := f.lookUp(a, f.Text(n), n); m.symbol != nil && isDeclared(m.symbol) {
			if o := m.origins[0]; o.scope != nil && o.scope.Kind == bind.FunctionScope && f.Value(id).Kind != bind.Narrowed {
				return f.selected(n) // a setter may change what it is given
			}
			if f.Value(id).Kind != bind.Narrowed {
				return f.narrowedTo(f.selected(n), known)
			}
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

// operators holds the names of the special methods.
var operators = map[string]string{
	"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow", "@": "matmul",
	"&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift", "<": "lt", "<=": "le", ">": "gt", ">=": "ge",
	"unary-": "neg", "unary+": "pos", "unary~": "invert",
}

func (f *frame) binary(left union, operator string, right syntax.Node) union {
	if operator == "|" && slices.ContainsFunc(left, func(a *atom) bool { return a.kind == classKind }) {
		return left.or(f.typeOf(right))
	}
	return f.operate(left, right, "__"+operators[operator]+"__", "__r"+operators[operator]+"__")
}

func (f *frame) augmented(n syntax.Node) union {
	method, right := "__i"+operators[f.Text(n)]+"__", f.Child(n, 1)
	return f.typeOf(n + 1).each(func(a *atom) union {
		if f.lookUp(a, method, 0).symbol != nil {
			return f.invoke(union{a}, method, argument{node: right})
		}
		return f.binary(union{a}, f.Text(n), right)
	})
}

// operate applies an operator by its special method, or else by the reflected one of the right operand.
func (f *frame) operate(left union, right syntax.Node, method, reflected string) union {
	var args []argument
	if right != 0 {
		args = []argument{{node: right}}
	}
	return left.concrete().each(func(a *atom) union {
		switch {
		case a.kind == noneKind:
			return nil
		case a.kind != instanceKind:
			return unknown
		case f.lookUp(a, method, 0).symbol != nil:
			return f.invoke(union{a}, method, args...)
		case right == 0 && isNumber(a):
			return union{a}
		case reflected == "":
			return unknown
		}
		return f.typeOf(right).concrete().each(func(b *atom) union {
			if isNumber(a) && isNumber(b) {
				return union{b}
			}
			return f.invoke(union{b}, reflected, argument{known: union{a}})
		})
	}).orUnknown()
}

func isNumber(a *atom) bool {
	return a.kind == instanceKind && (a.scope == standard("int") || a.scope == standard("float") || a.scope == standard("bool"))
}
