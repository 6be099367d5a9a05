package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// declared returns the values that an annotation admits. The caller has read the key that covers it.
// The result is empty if the annotation leaves the type to the value, as a bare Final does.
func (f *frame) declared(file *bind.File, n syntax.Node) union {
	if n == 0 {
		return nil
	}
	u, ok := ask(f, question{file: file, node: n, topic: annotationTopic}, func(inner *frame) union { return inner.annotation(n) })
	if !ok {
		return unknown
	}
	return u
}

func (f *frame) annotation(n syntax.Node) union {
	switch f.Kind(n) {
	case syntax.Quoted:
		return f.annotation(n + 1)
	case syntax.Constant:
		if f.Text(n) == "None" {
			return none
		}
	case syntax.Binary:
		if f.Text(n) == "|" {
			return f.annotation(f.Child(n, 0)).or(f.annotation(f.Child(n, 1)))
		}
	case syntax.Name, syntax.Attribute:
		return f.applied(n, nil)
	case syntax.Subscript:
		args := slices.Collect(f.Children(n, 1))
		if len(args) == 1 && f.Kind(args[0]) == syntax.Tuple {
			args = slices.Collect(f.Children(args[0], 0))
		}
		return f.applied(n+1, args)
	case syntax.Call:
		return f.declaredByCall(n)
	}
	return unknown
}

func (f *frame) annotations(nodes []syntax.Node) []union {
	found := make([]union, len(nodes))
	for i, n := range nodes {
		found[i] = f.annotation(n)
	}
	return found
}

// applied returns the type that a name stands for, given its type arguments.
func (f *frame) applied(name syntax.Node, args []syntax.Node) union {
	if f.fuel--; f.fuel < 0 {
		return unknown
	}
	origins := f.named(name)
	var result union
	for _, o := range origins {
		var u union
		switch {
		case o.scope == standard("tuple"):
			u = f.tupleAnnotation(args)
		case o.scope != nil && o.scope.Kind == bind.ClassScope:
			u = one(shape{kind: instanceKind, scope: o.scope}, f.annotations(args)...)
		case o.library != "":
			u = f.special(o.library, name, args)
		case o.variable != nil:
			u = f.aliased(o.variable, f.annotations(args))
		default:
			u = unknown
		}
		// A fallback for an import that failed says nothing about the type.
		if len(origins) == 1 || !u.isVague() && !u.equals(none) {
			result = result.or(u)
		}
	}
	if len(origins) > 1 {
		return result.orUnknown()
	}
	return result
}

func (f *frame) tupleAnnotation(args []syntax.Node) union {
	if len(args) == 0 {
		return instance("tuple")
	}
	if len(args) == 2 && f.Kind(args[1]) == syntax.Constant && f.Text(args[1]) == "..." {
		return instance("tuple", f.annotation(args[0]))
	}
	return tupleOf(f.annotations(args)...)
}

// special returns the type that a name from a library stands for.
func (f *frame) special(name string, at syntax.Node, args []syntax.Node) (result union) {
	first := func() union {
		if len(args) == 0 {
			return unknown
		}
		return f.annotation(args[0])
	}
	switch name {
	case "typing.Any", "builtins.object", "typing.Hashable", "typing.Sized", "typing.Unpack":
		return unknown
	case "typing.Never", "typing.NoReturn":
		return none
	case "typing.Optional":
		return first().or(none)
	case "typing.Union":
		for _, arg := range args {
			result = result.or(f.annotation(arg))
		}
		return result.orUnknown()
	case "typing.Final", "typing.ClassVar", "typing.TypeAlias", "typing.Annotated", "typing.Required",
		"typing.NotRequired", "typing.ReadOnly", "dataclasses.InitVar":
		if len(args) == 0 {
			return nil
		}
		return first()
	case "typing.Type", "builtins.type":
		return first().classes()
	case "typing.TypeGuard", "typing.TypeIs":
		return one(shape{kind: guardKind, fixed: name == "typing.TypeIs"}, first())
	case "typing.LiteralString", "typing.Text":
		return instance("str")
	case "typing.Literal":
		for _, arg := range args {
			result = result.or(f.literalAnnotation(arg))
		}
		return result.orUnknown()
	case "typing.Self":
		if class := f.classAround(at); class != nil {
			return one(shape{kind: instanceKind, scope: class, self: true})
		}
		return unknown
	case "typing.Callable":
		if len(args) != 2 {
			return one(shape{kind: callableKind})
		}
		signature := []union{f.annotation(args[1])}
		if f.Kind(args[0]) == syntax.List {
			signature = append(signature, f.annotations(slices.Collect(f.Children(args[0], 0)))...)
		}
		return one(shape{kind: callableKind}, signature...)
	}
	return one(shape{kind: foreignKind, name: name}, f.annotations(args)...)
}

func (f *frame) literalAnnotation(n syntax.Node) union {
	class := "int"
	switch {
	case f.Kind(n) == syntax.Attribute:
		return f.annotation(n + 1)
	case f.Kind(n) == syntax.Subscript || f.Kind(n) == syntax.Name || f.Kind(n) == syntax.Constant && f.Text(n) == "None":
		return f.annotation(n)
	case f.Kind(n) == syntax.String:
		class = "str"
	case f.Kind(n) == syntax.Constant:
		class = "bool"
	}
	return one(shape{kind: instanceKind, scope: standard(class), name: f.Text(n)})
}

func (f *frame) classAround(n syntax.Node) *bind.Scope {
	for s := f.ScopeAt(n); s != nil; s = s.Parent {
		if s.Kind == bind.ClassScope {
			f.Read(s.Key)
			return s
		}
	}
	return nil
}

// aliased returns the type that a variable stands for in an annotation.
func (f *frame) aliased(s *bind.Symbol, args []union) union {
	file := s.Scope.File
	f.Read(s.Key)
	if len(s.Bindings) == 0 || len(f.declared(file, s.Annotation)) > 0 {
		return unknown
	}
	v := file.Value(s.Bindings[0])
	f.Read(v.Key)
	var meant union
	var parameters []string
	switch v.Kind {
	case bind.Generic:
		return one(shape{kind: variableKind, name: s.Name}, f.declared(file, file.Child(v.Node, 0)).concrete())
	case bind.Aliased:
		meant, parameters = f.declared(file, file.Child(v.Node, 2)), typeParameters(file, file.Child(v.Node, 1))
	case bind.Assigned:
		meant = f.declared(file, v.Node)
		if file.Kind(v.Node) == syntax.Call {
			return meant.orUnknown()
		}
		if file.Tail(v.Node) != "" && len(meant) == 1 && len(meant[0].args) == 0 && len(args) > 0 {
			return one(meant[0].shape, args...)
		}
		parameters = variablesIn(nil, meant)
	}
	if len(parameters) == 0 {
		return meant.orUnknown()
	}
	return zipped(parameters, args).apply(meant).orUnknown()
}

// declaredByCall returns the type that a call of TypeVar or NewType makes.
func (f *frame) declaredByCall(n syntax.Node) union {
	switch f.named(n + 1)[0].library {
	case "typing.NewType":
		return f.annotation(f.Child(n, 2))
	case "typing.TypeVar", "typing.ParamSpec", "typing.TypeVarTuple":
		var bound union
		for arg := range f.Children(n, 2) {
			if f.Kind(arg) != syntax.Keyword {
				bound = bound.or(f.annotation(arg))
			} else if f.Text(arg) == "bound" {
				bound = f.annotation(arg + 1)
			}
		}
		return one(shape{kind: variableKind, name: f.Text(f.Child(n, 1))}, bound.concrete())
	case "collections.namedtuple", "typing.NamedTuple", "typing.TypedDict":
		return one(shape{kind: foreignKind, name: "builtins.tuple"})
	}
	return unknown
}

func typeParameters(file *bind.File, group syntax.Node) (names []string) {
	for parameter := range file.Children(group, 0) {
		names = append(names, file.Text(parameter))
	}
	return names
}
