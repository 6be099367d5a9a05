package infer

import (
	"path"
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/modules"
	"graphside/internal/backend/python/syntax"
)

// Pytest passes a test the result of the fixture that each parameter names. A plugin or a
// parametrization may pass something else, so what follows from that is only a guess.

func isFixture(s *bind.Scope) bool {
	if s == nil || s.Kind != bind.FunctionScope {
		return false
	}
	for decorator := range s.File.Children(s.Node+1, 0) {
		if s.File.Tail(decorator) == "fixture" || s.File.End(decorator) > decorator+1 && s.File.Tail(decorator+1) == "fixture" {
			return true
		}
	}
	return false
}

func takesFixtures(s *bind.Scope) bool {
	return s.Kind == bind.FunctionScope && strings.HasPrefix(s.Name(), "test") || isFixture(s)
}

// isInTest reports whether a scope is, or lies in, a function that takes fixtures.
func isInTest(s *bind.Scope) bool {
	return s.Parent != nil && (takesFixtures(s) || isInTest(s.Parent))
}

// fixture returns what a test or a fixture gets for a parameter, or nothing.
func (f *frame) fixture(user *bind.Scope, name string) union {
	var candidates []origin
	if user.Parent.Kind == bind.ClassScope {
		candidates = f.within(origin{scope: user.Parent}, name)
	}
	if s := f.ownMember(f.Module, name); s != nil {
		candidates = slices.Concat(candidates, f.origins(s))
	}
	for dir := f.Path; dir != path.Dir(dir); {
		dir = path.Dir(dir)
		candidates = slices.Concat(candidates, f.inModule(modules.Module(path.Join(dir, "conftest")), name))
	}
	for _, o := range candidates {
		if o.scope != user && isFixture(o.scope) {
			u, _ := ask(f, question{file: o.scope.File, node: o.scope.Node, topic: fixtureTopic}, func(inner *frame) union { return inner.provided(o.scope) })
			return u
		}
	}
	return nil
}

func (f *frame) provided(fixture *bind.Scope) union {
	f.guesses = true
	f.Read(fixture.Key)
	u := f.declared(f.File, f.Child(fixture.Node, 3))
	if len(u) == 0 {
		u = f.inferResult(fixture)
	}
	if len(fixture.Yields) > 0 {
		return f.iterate(u, f.Has(fixture.Node, syntax.Async))
	}
	return u
}
