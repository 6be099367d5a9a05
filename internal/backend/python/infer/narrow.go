package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// narrowed returns the type of a subject that has passed or failed a test.
func (f *frame) narrowed(v *bind.Value) union {
	u, test, holds := f.typeOf(v.Subject), v.Node, !v.Negated
	switch {
	case test == v.Subject && holds:
		return u.without(isNone)
	case test == v.Subject:
		return u.without(f.isAlwaysTrue)
	case f.Kind(test) == syntax.Call:
		return f.guarded(u, test, holds)
	case f.Kind(test) != syntax.Compare:
		return f.matched(u, test)
	}
	if operator := f.Text(test); operator == "is not" || operator == "!=" {
		holds = !holds
	}
	right := f.Child(test, 1)
	switch isNoneTest := f.Kind(right) == syntax.Constant; {
	case isNoneTest && holds:
		return none
	case isNoneTest:
		return u.without(isNone)
	case holds:
		return f.keep(u, f.classesIn(f.typeOf(right)).instances())
	}
	return u
}

// isAlwaysTrue reports whether a value cannot be false.
func (f *frame) isAlwaysTrue(a *atom) bool {
	if a.kind == instanceKind {
		return f.lookUp(a, "__bool__", 0).absent && f.lookUp(a, "__len__", 0).absent
	}
	return a.kind == classKind || a.kind == functionKind || a.kind == moduleKind
}

// guarded narrows the first argument of a call that is a condition.
func (f *frame) guarded(u union, call syntax.Node, holds bool) union {
	filter := f.drop
	if holds {
		filter = f.keep
	}
	callee := f.typeOf(call + 1)
	if len(callee) != 1 {
		return u
	}
	switch a := callee[0]; {
	case a.name == "builtins.isinstance":
		return filter(u, f.classesIn(f.typeOf(f.Child(call, 2))).instances())
	case a.name == "builtins.issubclass":
		return filter(u.instances(), f.classesIn(f.typeOf(f.Child(call, 2))).instances()).classes()
	case a.kind == functionKind:
		f.Read(a.scope.Key)
		if result := f.declared(a.scope.File, a.scope.File.Child(a.scope.Node, 3)); len(result) != 1 || result[0].kind != guardKind {
			return u
		}
		if result := f.typeOf(call); len(result) == 1 && result[0].fixed {
			return filter(u, result[0].arg(0))
		} else if len(result) == 1 && holds {
			return result[0].arg(0)
		}
	}
	return u
}

// classesIn returns the classes in the second argument of isinstance, which may be a tuple.
func (f *frame) classesIn(u union) union {
	return u.concrete().each(func(a *atom) union {
		if a.kind == instanceKind && a.scope == standard("tuple") {
			var classes union
			for _, item := range a.args {
				classes = classes.or(f.classesIn(item))
			}
			return classes.orUnknown()
		}
		return union{a}
	})
}

// matched narrows a value to what a pattern accepts.
func (f *frame) matched(u union, pattern syntax.Node) (result union) {
	switch f.Kind(pattern) {
	case syntax.ClassPattern:
		return f.keep(u, f.typeOf(pattern+1).instances())
	case syntax.AsPattern:
		return f.matched(u, f.Child(pattern, 0))
	case syntax.OrPattern:
		for option := range f.Children(pattern, 0) {
			result = result.or(f.matched(u, option))
		}
		return result
	}
	return u
}

// isA reports whether a value is certain to be an instance of some class.
func (f *frame) isA(a, class *atom) bool {
	switch {
	case a.kind == classKind || a.kind == libraryKind:
		return class.name == "builtins.type"
	case a.kind == instanceKind && class.kind == instanceKind:
		return f.inherits(a.scope, class.scope)
	case a.kind == instanceKind && class.kind == foreignKind:
		return slices.ContainsFunc(f.class(a.scope).order, class.isSameClass)
	}
	return a.kind == class.kind && (a.kind == noneKind || a.kind == foreignKind && a.name == class.name)
}

// keep narrows a value to the instances of some classes.
func (f *frame) keep(u, classes union) union {
	if classes.isVague() {
		return u.without(isNone).or(classes)
	}
	kept := u.each(func(whole *atom) union {
		return union{whole}.concrete().each(func(a *atom) union {
			if slices.ContainsFunc(classes, func(class *atom) bool { return f.isA(a, class) }) {
				return union{a}
			}
			return classes.each(func(class *atom) union { return f.asInstanceOf(a, class) })
		})
	})
	if len(kept) == 0 {
		// Only an instance of a class that inherits from both gets here.
		return classes
	}
	return kept
}

// asInstanceOf returns what a value is if it turns out to be of some class, or nothing if it hardly can be.
func (f *frame) asInstanceOf(a, class *atom) union {
	switch {
	case class.name == "builtins.type" && a.isUnknown():
		return unknown
	case a.isUnknown() || a.kind == callableKind || a.kind == libraryKind:
		return union{class}
	case a.kind == foreignKind:
		if class.kind == foreignKind || class.kind == instanceKind && f.class(class.scope).extends("") {
			return union{class}
		}
	case a.kind != instanceKind:
	case class.kind == foreignKind:
		// The library's class may be a base of the library's class that ours extends.
		if f.class(a.scope).extends("") {
			return union{a}
		}
	case class.kind == instanceKind && f.inherits(class.scope, a.scope):
		c := f.class(class.scope)
		solved := map[string]union{}
		f.solve(union{f.viewAs(c.order[0], a.scope)}, union{a}, solved)
		return bindings{variables: solved}.apply(union{c.order[0]})
	case class.kind == instanceKind && (f.class(a.scope).isProtocol || f.class(class.scope).isProtocol):
		return union{class}
	}
	return nil
}

// drop narrows a value to what is no instance of some classes.
func (f *frame) drop(u, classes union) union {
	return u.without(func(a *atom) bool {
		return slices.ContainsFunc(classes, func(class *atom) bool { return !class.self && f.isA(a, class) })
	})
}
