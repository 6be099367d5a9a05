package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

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
		switch m := f.lookUp(a, method, 0); {
		case a.kind == noneKind:
			return nil
		case a.kind != instanceKind:
			return unknown
		case m.symbol != nil && !f.refuses(m, args):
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

// refuses reports whether the method of an operator is declared not to take its right operand.
func (f *frame) refuses(m member, args []argument) bool {
	method := m.origins[0].scope
	if method == nil || method.Kind != bind.FunctionScope || len(args) == 0 {
		return false
	}
	chosen, _ := f.choose(method, m.receiver, args)
	return len(chosen) == 0 || slices.ContainsFunc(chosen[0].passed, func(p passing) bool { return f.fit(chosen[0].declared(f, p), p.argument) == fitsNot })
}
