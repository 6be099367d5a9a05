package infer

import (
	"maps"
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// parameter returns the type that a parameter has inside its function.
func (f *frame) parameter(n syntax.Node) union {
	function := f.ScopeAt(n)
	f.Read(function.Key)
	u := f.declared(f.File, f.Child(n, 0))
	switch {
	case f.Has(n, syntax.Variadic):
		return instance("tuple", u)
	case f.Has(n, syntax.Keywords):
		return instance("dict", instance("str"), u)
	case len(u) > 0:
		return u
	case n == f.Child(function.Node, 2)+1 && !function.IsStatic():
		f.Read(function.Parent.Key)
		if function.TakesClass() {
			return one(shape{kind: classKind, scope: function.Parent, self: true})
		}
		return one(shape{kind: instanceKind, scope: function.Parent, self: true})
	}
	if u = f.inheritedParameter(function, f.Text(n)); len(u) > 0 {
		return u
	}
	if f.guesses && takesFixtures(function) {
		return f.fixture(function, f.Text(n)).orUnknown()
	}
	u = one(shape{kind: argumentKind, scope: function, name: f.Text(n)})
	if given := f.Child(n, 1); given != 0 {
		return u.or(f.typeOf(given).without(func(a *atom) bool { return a.kind != instanceKind && a.kind != classKind || isDescribed(a.scope.File) }))
	}
	return u
}

// inheritedParameter returns the type that an overridden method declares for a parameter.
func (f *frame) inheritedParameter(method *bind.Scope, name string) union {
	if method.Parent.Kind != bind.ClassScope {
		return nil
	}
	s, _ := f.findMember(method.Parent, method.Name(), method.Parent)
	if s == nil {
		return nil
	}
	base := f.origins(s)[0].scope
	if base == nil || base.Kind != bind.FunctionScope || base.Previous != nil || isDescribed(base.File) {
		return nil
	}
	f.Read(base.Key)
	own, inherited := parametersOf(method), parametersOf(base)
	at := slices.IndexFunc(own, func(n syntax.Node) bool { return f.Text(n) == name })
	if at < 0 || !slices.EqualFunc(own, inherited, func(a, b syntax.Node) bool { return f.Text(a) == base.File.Text(b) }) {
		return nil
	}
	return f.bindingsOf(f.class(method.Parent).order[0], base.Parent).apply(f.declared(base.File, base.File.Child(inherited[at], 0)))
}

// parametersOf returns the parameters of a function, or the first of an absurd number.
func parametersOf(function *bind.Scope) (parameters []syntax.Node) {
	const most = 255
	for n := range function.File.Children(function.File.Child(function.Node, 2), 0) {
		if parameters = append(parameters, n); len(parameters) == most {
			break
		}
	}
	return parameters
}

// lambdaParameter returns what a parameter of a lambda gets from the function that the lambda is passed to.
func (f *frame) lambdaParameter(v *bind.Value) union {
	callee := f.typeOf(v.Subject + 1).without(isNone)
	if len(callee) != 1 || callee[0].kind != functionKind {
		return unknown
	}
	function, receiver := callee[0].scope, callee[0].receiver
	args := f.arguments(v.Subject)
	for i, arg := range args {
		if f.Kind(arg.node) == syntax.Lambda {
			// Its own type is what is being worked out.
			args[i] = argument{keyword: arg.keyword, known: one(shape{kind: callableKind, self: arg.node < v.Node && v.Node < f.End(arg.node)})}
		}
	}
	chosen, _ := f.choose(function, receiver, args)
	if len(chosen) == 0 {
		return unknown
	}
	var expected union
	solved := map[string]union{}
	for _, p := range chosen[0].passed {
		declared := chosen[0].declared(f, p)
		if len(p.known) == 0 || p.known[0].kind != callableKind {
			f.solvePassed(declared, p, solved)
		} else if declared = declared.without(isNone); p.known[0].self && len(declared) == 1 && declared[0].kind == callableKind {
			expected = declared[0].arg(int(v.Index) + 1)
		}
	}
	b := f.bindingsOf(receiver, function.Parent)
	maps.Copy(solved, b.variables)
	b.variables = solved
	return b.apply(expected).orUnknown()
}
