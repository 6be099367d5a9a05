package infer

import (
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// A class is what the header of a class and those of its bases say.
type class struct {
	// order holds the class and its bases as Python searches them. Each is an instance, with type
	// arguments in terms of the class's own parameters, or else is foreign or unknown.
	order      []*atom
	parameters []string
	metaclass  *bind.Scope
	isProtocol bool
	// isABC says that the class cannot be instantiated while it has abstract methods.
	isABC bool
}

// These bound the direct bases of a class, and its order.
const (
	maxBases     = 40
	maxAncestors = 100
)

func (f *frame) class(scope *bind.Scope) *class {
	c, ok := ask(f, question{file: scope.File, node: scope.Node, topic: classTopic}, func(inner *frame) *class { return inner.readClass(scope) })
	if !ok {
		return &class{order: []*atom{newAtom(shape{kind: instanceKind, scope: scope}, nil, nil), unknown[0]}}
	}
	return c
}

func (f *frame) readClass(scope *bind.Scope) *class {
	f.Read(scope.Key)
	c := &class{parameters: typeParameters(f.File, f.Child(scope.Node, 1))}
	var bases []*atom
	for n := range f.Children(f.Child(scope.Node, 2), 0) {
		if f.Kind(n) == syntax.Keyword {
			if meta := f.annotation(n + 1); f.Text(n) == "metaclass" && len(meta) == 1 && meta[0].kind == instanceKind {
				c.metaclass = meta[0].scope
			}
			c.isABC = c.isABC || f.Tail(n+1) == "ABCMeta"
			continue
		}
		base := f.base(n)
		c.isABC = c.isABC || base.name == "abc.ABC" || base.name == "typing.Protocol"
		switch {
		case base.name == "typing.Generic" || base.name == "typing.Protocol":
			c.isProtocol = c.isProtocol || base.name == "typing.Protocol"
			c.parameters = variablesIn(c.parameters, base.args...)
		case base.name != "builtins.object" && base.name != "abc.ABC" && base.scope != scope && len(bases) < maxBases:
			bases = append(bases, base)
		}
	}
	var orders [][]*atom
	for _, base := range bases {
		c.parameters = variablesIn(c.parameters, base.args...)
		if base.kind != instanceKind {
			orders = append(orders, []*atom{base})
			continue
		}
		inherited := f.class(base.scope)
		c.isABC = c.isABC || inherited.isABC
		if c.metaclass == nil {
			c.metaclass = inherited.metaclass
		}
		order, given := []*atom{base}, inherited.given(base)
		for _, ancestor := range inherited.order[1:] {
			order = append(order, given.apply(union{ancestor})...)
		}
		orders = append(orders, order)
	}
	var own []union
	for _, name := range c.parameters {
		own = append(own, one(shape{kind: variableKind, name: name}))
	}
	c.order = linearize(newAtom(shape{kind: instanceKind, scope: scope}, own, nil), append(orders, bases))
	return c
}

// base returns the class that an expression in a list of bases names.
func (f *frame) base(n syntax.Node) *atom {
	if library := f.named(n)[0].library; library == "builtins.object" || library == "builtins.type" {
		return newAtom(shape{kind: foreignKind, name: library}, nil, nil)
	}
	if u := f.annotation(n); len(u) > 0 && (u[0].kind == instanceKind || u[0].kind == foreignKind) {
		return u[0]
	}
	return unknown[0]
}

// linearize merges the orders of the bases by the C3 rule. Where they conflict, the first one wins.
func linearize(own *atom, orders [][]*atom) []*atom {
	result := []*atom{own}
	for len(result) < maxAncestors {
		orders = slices.DeleteFunc(orders, func(order []*atom) bool { return len(order) == 0 })
		if len(orders) == 0 {
			return result
		}
		next := orders[0][0]
		for _, order := range orders {
			if !slices.ContainsFunc(orders, func(other []*atom) bool { return slices.ContainsFunc(other[1:], order[0].isSameClass) }) {
				next = order[0]
				break
			}
		}
		if !next.isSameClass(own) {
			result = append(result, next)
		}
		for i := range orders {
			orders[i] = slices.DeleteFunc(orders[i], next.isSameClass)
		}
	}
	return append(result, unknown[0])
}

func (a *atom) isSameClass(b *atom) bool {
	return a.scope == b.scope && (a.scope != nil || a.name == b.name)
}

// given returns the type arguments of an instance of the class, by the names of its parameters.
func (c *class) given(a *atom) bindings {
	if a.fixed {
		var items union
		for _, item := range a.args {
			items = items.or(item)
		}
		return zipped(c.parameters, []union{items})
	}
	return zipped(c.parameters, a.args)
}

// viewAs returns an instance or a class as one of its ancestors, or nil if that is none.
func (f *frame) viewAs(a *atom, ancestor *bind.Scope) *atom {
	if a.kind != instanceKind && a.kind != classKind {
		return nil
	}
	if a.scope == ancestor {
		return a
	}
	c := f.class(a.scope)
	for _, base := range c.order {
		if base.scope == ancestor {
			if !base.open {
				return base
			}
			return c.given(a).apply(union{base})[0]
		}
	}
	return nil
}

func (f *frame) inherits(scope, ancestor *bind.Scope) bool {
	return scope == ancestor || slices.ContainsFunc(f.class(scope).order, func(a *atom) bool { return a.scope == ancestor })
}

// extends reports whether a class has a base from a library whose name starts in some way.
func (c *class) extends(prefix string) bool {
	return slices.ContainsFunc(c.order, func(a *atom) bool { return a.kind == foreignKind && strings.HasPrefix(a.name, prefix) })
}

// An obstacle says which bases that cannot be looked into were passed in a search.
type obstacle uint8

const (
	libraryBase obstacle = 1 << iota
	unknownBase
)

// findMember searches the order of a class for a name, from behind some base if that is given.
func (f *frame) findMember(scope *bind.Scope, name string, after *bind.Scope) (found *bind.Symbol, passed obstacle) {
	order := f.class(scope).order
	if after != nil {
		order = order[slices.IndexFunc(order, func(a *atom) bool { return a.scope == after })+1:]
	}
	for _, base := range order {
		var s *bind.Symbol
		if base.scope != nil {
			s = f.ownMember(base.scope, name)
		}
		switch {
		case s != nil && !isOnlyAssignedOnInstances(s):
			// An assignment to self.x goes to the property, or has the type, that a base declares.
			if found == nil || isDeclared(s) {
				return s, passed
			}
			return found, passed
		case s != nil && found == nil:
			found = s
		case s != nil || found != nil:
		case base.kind == unknownKind:
			passed |= unknownBase
		case base.kind == foreignKind || isDescribed(base.scope.File):
			passed |= libraryBase
		}
	}
	return found, passed
}

func isOnlyAssignedOnInstances(s *bind.Symbol) bool {
	return s.Annotation == 0 && !slices.ContainsFunc(s.Bindings, func(id bind.ValueID) bool { return !s.Scope.File.Value(id).OnInstance })
}

func isDeclared(s *bind.Symbol) bool {
	return s.Annotation != 0 || slices.ContainsFunc(s.Bindings, func(id bind.ValueID) bool { return s.Scope.File.Value(id).Kind == bind.Defined })
}
