package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// defined returns the type of the name of a class or a function.
func (f *frame) defined(s *bind.Scope) union {
	if s.Kind == bind.ClassScope {
		return one(shape{kind: classKind, scope: s})
	}
	f.Read(s.Key)
	plain := one(shape{kind: functionKind, scope: s})
	if s.File.Child(s.Node+1, 0) == 0 || s.Previous != nil || s.File.End(s.Node+1) == s.Node+3 && s.IsDecorated("classmethod", "staticmethod") {
		return plain
	}
	u, ok := ask(f, question{file: s.File, node: s.Node, topic: decoratedTopic}, func(inner *frame) union { return inner.decorated(s, plain) })
	if !ok {
		return plain
	}
	return u
}

// decorated applies the decorators of a function. One that does not say what it returns is taken
// to wrap the function and to pass its result on.
func (f *frame) decorated(s *bind.Scope, u union) union {
	f.Read(s.Key)
	for _, decorator := range slices.Backward(slices.Collect(f.Children(s.Node+1, 0))) {
		result := f.call(f.typeOf(decorator), []argument{{known: u}})
		if len(result) != 1 {
			continue
		}
		switch a := result[0]; {
		case a.kind == instanceKind && !isDescribed(a.scope.File):
			u = result
		case a.kind == callableKind && !a.arg(0).isVague() && !a.arg(0).equals(f.call(u, anyArguments)):
			u = result
		}
	}
	return u
}

// result returns what a call of a function gives, in terms of its type variables and arguments.
// It is empty at the bottom of a recursion, which adds nothing to the other results.
func (f *frame) result(s *bind.Scope) union {
	f.Read(s.Key)
	u := f.declared(s.File, s.File.Child(s.Node, 3))
	if len(u) == 0 {
		u, _ = ask(f, question{file: s.File, node: s.Node, topic: resultTopic}, func(inner *frame) union { return inner.inferResult(s) })
	}
	if s.File.Has(s.Node, syntax.Async) && len(s.Yields) == 0 && !slices.ContainsFunc(u, isAsyncIterator) {
		return instance("Coroutine", unknown, unknown, u)
	}
	return u
}

func isAsyncIterator(a *atom) bool {
	return a.kind == instanceKind && (a.scope == standard("AsyncIterator") || a.scope == standard("AsyncGenerator"))
}

func (f *frame) inferResult(s *bind.Scope) (u union) {
	f.Read(s.Key)
	f.Read(s.Body)
	for _, n := range s.Returns {
		u = u.or(f.operand(n))
	}
	if len(s.Yields) == 0 {
		// A method that returns nothing is often one that its subclasses are meant to override.
		if len(s.Returns) == 0 {
			return unknown
		} else if s.Completes {
			return u.or(none)
		}
		return u
	}
	var items union
	for _, n := range s.Yields {
		items = items.or(f.generated(n))
	}
	if f.Has(s.Node, syntax.Async) {
		return instance("AsyncGenerator", items)
	}
	return instance("Generator", items, unknown, u)
}

// callFunction returns the result of a function, which is bound to a receiver unless that is nil.
func (f *frame) callFunction(s *bind.Scope, receiver *atom, args []argument) (u union) {
	f.Read(s.Key)
	if s.Previous == nil || !s.Previous.IsDecorated("overload") {
		if result := f.result(s); !result.isOpen() {
			return result
		}
	}
	chosen, ambiguous := f.choose(s, receiver, args)
	for i, c := range chosen {
		result := f.resultOf(c, receiver)
		if ambiguous && i > 0 && !result.equals(u) {
			return unknown
		}
		u = u.or(result)
	}
	if len(chosen) == 0 {
		return unknown
	}
	return u
}

func (f *frame) resultOf(c candidate, receiver *atom) union {
	result := f.result(c.function)
	if !result.isOpen() {
		return result
	}
	if receiver == nil && !c.function.IsStatic() && len(c.passed) > 0 {
		// The receiver of Base.method(self) is its first argument.
		if first := f.typeOfArgument(c.passed[0].argument); len(first) == 1 {
			receiver = first[0]
		}
	}
	b := f.bindingsOf(receiver, c.function.Parent)
	solved := map[string]union{}
	if wanted := variablesIn(nil, result); slices.ContainsFunc(wanted, func(name string) bool { return b.variables[name] == nil }) {
		for _, p := range c.passed {
			f.solvePassed(c.declared(f, p), p, solved)
		}
		for _, p := range c.defaulted() {
			if declared := c.declared(f, p); len(declared) == 1 && declared[0].kind == variableKind && solved[declared[0].name] == nil {
				solved[declared[0].name] = none
			}
		}
	}
	for name, given := range b.variables {
		solved[name] = given
	}
	b.variables = solved
	b.argument = func(function *bind.Scope, name string) union {
		for _, p := range c.passed {
			if function == c.function && function.File.Text(p.parameter) == name {
				return f.typeOfArgument(p.argument)
			}
		}
		return unknown
	}
	// A function that is returned has variables of its own, which its call will solve.
	b.partial = b.partial || len(result) == 1 && result[0].kind == callableKind
	return b.apply(result)
}

func (f *frame) solvePassed(declared union, p passing, into map[string]union) {
	if declared.isOpen() {
		f.solve(declared, f.typeOfArgument(p.argument), into)
	}
}
