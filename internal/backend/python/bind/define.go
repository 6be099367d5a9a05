package bind

import (
	"strconv"

	"graphside/internal/backend/python/syntax"
	"graphside/internal/graph"
)

// define binds a function or a class.
func (b *binder) define(n syntax.Node) {
	in, name := b.block, b.Text(n)
	s := b.symbol(in, name)
	scope := &Scope{File: b.File, Parent: in.scope, Node: n, Kind: FunctionScope}
	if b.Kind(n) == syntax.Class {
		scope.Kind = ClassScope
	}
	place := in.scope.Key.Member(name)
	scope.Key = place.Member(strconv.Itoa(b.namesakes[place]))
	scope.Body = scope.Key.Member("<body>")
	b.namesakes[place]++
	b.scopes = append(b.scopes, scope)
	b.giveDef(scope, s)
	if scope.isRequired() {
		in.scope.Required = append(in.scope.Required, name)
	}

	b.walk(b.Child(n, 0))
	b.typeParameters(b.Child(n, 1))
	if scope.Kind == ClassScope {
		b.class(scope)
	} else {
		b.function(scope)
	}
	b.pop()
	b.flow[n] = b.bindSymbol(s, Value{Kind: Defined, Node: n})
}

// giveDef makes the Def of a scope, or extends that of the overload or accessor before it.
func (b *binder) giveDef(scope *Scope, s *Symbol) {
	for i := len(s.Bindings) - 1; i >= 0 && scope.Kind == FunctionScope; i-- {
		if v := b.values[s.Bindings[i]]; v.Kind == Defined {
			if previous := b.ScopeAt(v.Node); previous.Kind == FunctionScope && (previous.IsDecorated("overload") || scope.IsAccessor()) {
				scope.Previous, scope.Def = previous, previous.Def
				_, b.Defs[scope.Def].End = b.Span(scope.Node)
				s.Bindings = append(s.Bindings[:i], s.Bindings[i+1:]...)
				return
			}
			break
		}
	}
	label, owner := graph.LabelFunction, ""
	if scope.Kind == ClassScope {
		label = graph.LabelClass
	} else if scope.Parent.Kind == ClassScope {
		label, owner = graph.LabelMethod, scope.Parent.Name()
	}
	if scope.Def = b.addDef(s.Name, owner, label, scope.Node, 0); s.Scope.Kind == FunctionScope {
		b.Defs[scope.Def].Audience = graph.OwnFile
	}
	if s.Def == 0 {
		s.Def = scope.Def
	}
}

// IsAccessor reports whether a function is added to the property of its own name.
func (s *Scope) IsAccessor() bool {
	f := s.File
	for decorator := range f.Children(s.Node+1, 0) {
		if role := f.Text(decorator); f.Kind(decorator) == syntax.Attribute && f.Tail(decorator+1) == s.Name() {
			return role == "setter" || role == "deleter" || role == "getter"
		}
	}
	return false
}

// typeParameters opens the block that holds a definition's type parameters.
func (b *binder) typeParameters(group syntax.Node) {
	b.push(innerScope, b.block.scope)
	b.block.isHeader = true
	for parameter := range b.Children(group, 0) {
		s := b.symbol(b.block, b.Text(parameter))
		b.bindSymbol(s, Value{Kind: Generic, Node: parameter})
		b.annotation(b.Child(parameter, 0))
		b.annotation(b.Child(parameter, 1))
	}
}

func (b *binder) class(scope *Scope) {
	b.walk(b.Child(scope.Node, 2))
	b.push(ClassScope, scope)
	scope.Members = b.block.names
	b.declare(b.Child(scope.Node, 3))
	ignored := b.run.ignored
	b.run.ignored = false
	b.walk(b.Child(scope.Node, 3))
	b.run.ignored = ignored
	b.settle()
	b.pop()
	b.defineFields(scope)
}

// defineFields gives each attribute of a class or its instances a Def, where it is first set.
func (b *binder) defineFields(class *Scope) {
	for n := b.Child(class.Node, 3); n != 0 && n < b.End(class.Node); n++ {
		v := &b.values[b.flow[n]]
		isSet := (b.Kind(n) == syntax.Name || b.Kind(n) == syntax.Attribute && v.OnInstance) && b.Has(n, syntax.Store) && v.Kind != Imported
		if s := v.Symbol; isSet && s != nil && s.Scope == class && s.Def == 0 {
			s.Def = b.addDef(s.Name, class.Name(), graph.LabelField, 0, b.Line(n))
		}
	}
}

func (b *binder) function(scope *Scope) {
	parameters, body := b.Child(scope.Node, 2), b.Child(scope.Node, 4)
	b.defaults(parameters)
	b.annotation(b.Child(scope.Node, 3))
	b.run = newRun(scope, b.run)
	b.push(FunctionScope, scope)
	b.parameters(parameters, Value{Kind: Passed})
	if first := b.Child(parameters, 0); first != 0 && !scope.IsStatic() && !b.Has(first, syntax.Variadic|syntax.Keywords) {
		b.block.receiver = b.block.names[b.Text(first)]
	}
	b.declare(body)
	b.walk(body)
	scope.Completes = !b.run.dead
	b.pop()
	b.run = b.run.parent
}

// defaults binds the parts of parameters that belong to the scope around their function.
func (b *binder) defaults(parameters syntax.Node) {
	for parameter := range b.Children(parameters, 0) {
		b.annotation(b.Child(parameter, 0))
		b.walk(b.Child(parameter, 1))
	}
}

func (b *binder) parameters(parameters syntax.Node, v Value) {
	for parameter := range b.Children(parameters, 0) {
		s := b.symbol(b.block, b.Text(parameter))
		if s.stores++; !b.Has(parameter, syntax.Variadic|syntax.Keywords) {
			s.Annotation = b.Child(parameter, 0)
		}
		v.Node = parameter
		b.flow[parameter] = b.bindSymbol(s, v)
		v.Index++
	}
}

// lambda binds a lambda, which is an argument of a call unless that is zero.
func (b *binder) lambda(n, call syntax.Node) {
	b.defaults(n + 1)
	b.admitShared()
	before := b.run.fork()
	b.push(innerScope, b.block.scope)
	if call != 0 {
		b.parameters(n+1, Value{Kind: Supplied, Subject: call})
	} else {
		b.parameters(n+1, Value{})
	}
	b.walk(b.Child(n, 1))
	b.pop()
	b.run.state = before
}

func (b *binder) comprehension(n syntax.Node) {
	// The first iterable is evaluated outside the comprehension's scope.
	b.walk(b.Child(n+1, 1))
	before, logged := b.run.fork(), len(b.run.assigned)
	b.push(innerScope, b.block.scope)
	for part := range b.Children(n, 0) {
		switch {
		case b.Kind(part) == syntax.Clause:
			if part != n+1 {
				b.walk(b.Child(part, 1))
			}
			b.store(b.Child(part, 0), Value{Kind: Iterated, Node: part})
		case b.End(part) == b.End(n):
			b.walk(part)
		default:
			b.run.state, _ = b.test(part)
		}
	}
	b.pop()
	b.run.state = before
	b.work += len(b.run.assigned) - logged
	for _, a := range b.run.assigned[logged:] {
		if b.run.info[a.slot].root.Scope.Kind != innerScope {
			b.set(a.slot, a.value)
		}
	}
}

// noteExports records the strings that an assignment gives to __all__.
func (b *binder) noteExports(target, value syntax.Node, replaces bool) {
	if b.Kind(target) != syntax.Name || b.Text(target) != "__all__" || b.block.kind != ModuleScope {
		return
	}
	if replaces && len(b.Exports) == 0 {
		b.OpenExports = false
	}
	b.export(value)
}

func (b *binder) export(n syntax.Node) {
	switch b.Kind(n) {
	case syntax.String:
		b.Exports, b.Exported[b.Text(n)] = append(b.Exports, n), true
	case syntax.List, syntax.Tuple, syntax.Binary:
		for item := range b.Children(n, 0) {
			b.export(item)
		}
	default:
		b.OpenExports = true
	}
}

// noteCall records what a call does to the module's exports, or to the flow of control.
func (b *binder) noteCall(n syntax.Node) {
	callee := n + 1
	if b.Kind(callee) != syntax.Attribute || b.Kind(callee+1) != syntax.Name {
		return
	}
	switch method := b.Text(callee); {
	case method == "extend" || method == "append":
		b.noteExports(callee+1, b.Child(n, 1), false)
	case method == "exit" && b.Text(callee+1) == "sys" && n == b.statement:
		b.run.dead = true
	}
}
