package infer

import (
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// transparent holds the standard decorators after which a function or a class takes the same arguments.
var transparent = strings.Fields(`staticmethod classmethod abstractmethod abstractclassmethod abstractstaticmethod overload override
	final deprecated no_type_check contextmanager asynccontextmanager lru_cache cache wraps total_ordering runtime_checkable
	property cached_property`)

// decoratorName returns the last name of a decorator, with or without arguments.
func decoratorName(file *bind.File, n syntax.Node) string {
	if file.Kind(n) == syntax.Call {
		n++
	}
	return file.Tail(n)
}

// keepsSignature reports whether all the decorators of a function or a class are known to leave its parameters alone.
func (f *frame) keepsSignature(s *bind.Scope) bool {
	decorators := slices.DeleteFunc(slices.Collect(s.File.Children(s.Node+1, 0)), func(n syntax.Node) bool {
		return slices.Contains(transparent, decoratorName(s.File, n))
	})
	if len(decorators) == 0 {
		return true
	}
	keeps, _ := ask(f, question{file: s.File, node: s.Node, topic: transparentTopic}, func(inner *frame) bool {
		inner.Read(s.Key)
		return !slices.ContainsFunc(decorators, func(n syntax.Node) bool { return !inner.passesOn(n, s) })
	})
	return keeps
}

// passesOn reports whether a decorator returns what it is given, or is declared to keep its parameters.
func (f *frame) passesOn(decorator syntax.Node, s *bind.Scope) bool {
	given := one(shape{kind: functionKind, scope: s})
	if s.Kind == bind.ClassScope {
		given = one(shape{kind: classKind, scope: s})
	}
	if f.call(f.typeOf(decorator), []argument{{known: given}}).equals(given) {
		return true
	}
	isFactory := f.Kind(decorator) == syntax.Call
	if isFactory {
		decorator++
	}
	u := f.typeOf(decorator)
	if len(u) != 1 || u[0].kind != functionKind {
		return false
	}
	function := u[0].scope
	file := function.File
	taken, result := file.Child(file.Child(file.Child(function.Node, 2), 0), 0), file.Child(function.Node, 3)
	if isFactory {
		var list syntax.Node
		list, result = callableParts(file, result)
		taken = file.Child(list, 0)
	}
	// Both are Callable[P, ...] for one ParamSpec.
	from, _ := callableParts(file, taken)
	to, _ := callableParts(file, result)
	return file.Tail(from) != "" && file.Tail(from) == file.Tail(to)
}

// callableParts returns the parameters and the result in an annotation with Callable, or else zeros.
func callableParts(file *bind.File, n syntax.Node) (parameters, result syntax.Node) {
	if file.Kind(n) == syntax.Quoted {
		n++
	}
	if file.Kind(n) != syntax.Subscript || file.Tail(n+1) != "Callable" {
		return 0, 0
	}
	return file.Child(n, 1), file.Child(n, 2)
}
