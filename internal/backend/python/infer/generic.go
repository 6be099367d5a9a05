package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
)

// bindings say what the open parts of a type stand for. A type variable is known by its name alone.
type bindings struct {
	variables map[string]union
	// self is the instance that a method was found on.
	self *atom
	// argument returns what a call passes for a parameter.
	argument func(function *bind.Scope, name string) union
	// partial leaves the variables that have no binding as they are. Otherwise they become unknown.
	partial bool
}

func zipped(names []string, args []union) (b bindings) {
	if len(names) > 0 {
		b.variables = make(map[string]union, len(names))
	}
	for i, name := range names {
		if b.variables[name] = unknown; i < len(args) {
			b.variables[name] = args[i].orUnknown()
		}
	}
	return b
}

// variablesIn adds the names of the type variables in some types, in the order in which they appear.
func variablesIn(names []string, types ...union) []string {
	for _, u := range types {
		for _, a := range u {
			if a.kind == variableKind {
				names = appendNew(names, a.name)
			} else if a.open {
				names = variablesIn(names, a.args...)
			}
		}
	}
	return names
}

func (b bindings) apply(u union) union {
	if !u.isOpen() {
		return u
	}
	return u.each(b.applyTo)
}

func (b bindings) applyTo(a *atom) union {
	switch {
	case !a.open:
		return union{a}
	case a.kind == argumentKind:
		if b.argument != nil {
			return b.argument(a.scope, a.name)
		}
		return unknown
	case a.kind == variableKind:
		bound, ok := b.variables[a.name]
		switch {
		case !ok && b.partial:
			return union{a}
		case !ok:
			return unknown
		case bound.equals(unknown):
			// A class that is named without its arguments still keeps to their bounds.
			return union{a}.concrete()
		case a.meta:
			return bound.classes()
		}
		return bound
	case a.self && b.self != nil && a.kind == classKind:
		return union{b.self}.classes()
	case a.self && b.self != nil:
		return union{b.self}
	}
	args := make([]union, len(a.args))
	for i, arg := range a.args {
		args[i] = b.apply(arg)
	}
	receiver := a.receiver
	if receiver != nil {
		receiver = b.applyTo(receiver).orUnknown()[0]
	}
	return union{newAtom(a.shape, args, receiver)}
}

// bindingsOf returns what the members that some class defines mean on a receiver.
func (f *frame) bindingsOf(receiver *atom, owner *bind.Scope) (b bindings) {
	if receiver == nil || owner.Kind != bind.ClassScope {
		return b
	}
	self := receiver
	if concrete := (union{receiver}).concrete(); len(concrete) > 0 {
		receiver = concrete[0]
	}
	if view := f.viewAs(receiver, owner); view != nil {
		// Inside a generic class, its own variables stand for themselves.
		if !view.self {
			b = f.class(owner).given(view)
		}
		b.partial = view.self
		if b.self = self; self.kind == classKind || self.meta {
			b.self = union{self}.instances()[0]
		}
	}
	return b
}

// solve adds to the variables in a declared type what an actual one puts in their places.
func (f *frame) solve(declared, actual union, into map[string]union) {
	if !declared.isOpen() || !f.enter() {
		return
	}
	defer f.leave()
	if slices.ContainsFunc(declared, isNone) {
		actual = actual.without(isNone)
	}
	// In "T | list[T]", a bare variable only takes what the other members do not.
	rest := actual
	for _, want := range declared {
		if want.open && want.kind != variableKind {
			for _, have := range actual.concrete() {
				if f.solveAtom(want, have, into) {
					rest = rest.without(func(a *atom) bool { return a == have })
				}
			}
		}
	}
	for _, want := range declared {
		if want.kind == variableKind && want.meta {
			into[want.name] = into[want.name].or(rest.instances())
			rest = rest.without(func(a *atom) bool { return a.kind == classKind })
		}
	}
	for _, want := range declared {
		if want.kind == variableKind && !want.meta && len(rest) > 0 {
			into[want.name] = into[want.name].or(rest)
		}
	}
}

func (f *frame) solveAtom(want, have *atom, into map[string]union) bool {
	switch {
	case have.isUnknown():
		for _, name := range variablesIn(nil, want.args...) {
			into[name] = into[name].or(unknown)
		}
		return false
	case want.kind == callableKind:
		if have.kind != noneKind {
			f.solve(want.arg(0), f.callAtom(have, anyArguments), into)
		}
		return have.kind == functionKind || have.kind == callableKind
	case want.kind == foreignKind && have.kind == foreignKind && want.name == have.name:
	case want.kind != instanceKind && want.kind != classKind:
		return false
	case want.fixed:
		for i, item := range want.args {
			f.solve(item, f.item(union{have}, i), into)
		}
		return have.fixed
	case have.kind == want.kind && f.viewAs(have, want.scope) != nil:
		if have = f.viewAs(have, want.scope); have.fixed {
			f.solve(want.arg(0), f.iterate(union{have}, false), into)
			return true
		}
	default:
		if content := f.content(want.scope, have); content != nil {
			f.solve(want.arg(0), content, into)
		}
		return false
	}
	for i, arg := range want.args {
		f.solve(arg, have.arg(i), into)
	}
	return true
}

// content returns the type argument with which a value fits a standard protocol that it does not inherit.
func (f *frame) content(protocol *bind.Scope, a *atom) union {
	if !isDescribed(protocol.File) || a.kind == noneKind {
		return nil
	}
	switch name := protocol.Name(); name {
	case "Iterable", "AsyncIterable":
		return f.iterate(union{a}, name == "AsyncIterable")
	case "Iterator":
		return f.invoke(union{a}, "__next__")
	case "AbstractContextManager", "AbstractAsyncContextManager":
		return f.entered(union{a}, name == "AbstractAsyncContextManager")
	}
	return nil
}
