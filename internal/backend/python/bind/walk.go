package bind

import "graphside/internal/backend/python/syntax"

// walk binds a statement or an expression.
func (b *binder) walk(n syntax.Node) {
	switch b.Kind(n) {
	case syntax.Name:
		b.use(n)
	case syntax.Attribute, syntax.Subscript:
		b.walkChildren(n)
		b.flow[n] = b.run.current(b.slotOf(n, false))
	case syntax.Call:
		b.call(n)
	case syntax.Quoted:
		b.annotation(n + 1)
	case syntax.And, syntax.Or:
		b.shortCircuit(n)
	case syntax.If, syntax.Conditional:
		b.choose(n)
	case syntax.Walrus:
		b.walk(b.Child(n, 1))
		b.bindName(b.Child(n, 0), b.owner(), Value{Kind: Assigned, Node: b.Child(n, 1)})
	case syntax.Lambda:
		b.lambda(n, 0)
	case syntax.Comprehension:
		b.comprehension(n)
	case syntax.Yield, syntax.YieldFrom:
		if b.walkChildren(n); b.run.function != nil {
			b.run.function.Yields = append(b.run.function.Yields, n)
		}
		b.admitShared()
	case syntax.Await:
		b.walkChildren(n)
		b.admitShared()
	case syntax.Block:
		for statement := range b.Children(n, 0) {
			if b.statement = statement; n == syntax.Root {
				b.outermost = statement
			}
			b.walk(statement)
		}
	default:
		b.walkStatement(n)
	}
}

func (b *binder) walkChildren(n syntax.Node) {
	for child := n + 1; child < b.End(n); child = b.End(child) {
		b.walk(child)
	}
}

func (b *binder) call(n syntax.Node) {
	b.walk(n + 1)
	for argument := range b.Children(n, 1) {
		if b.Kind(argument) == syntax.Keyword {
			argument++
		}
		if b.Kind(argument) == syntax.Lambda {
			b.lambda(argument, n)
		} else {
			b.walk(argument)
		}
	}
	b.admitShared()
	b.noteCall(n)
}

func (b *binder) walkStatement(n syntax.Node) {
	switch first := b.Child(n, 0); b.Kind(n) {
	case syntax.Assign:
		b.walk(first)
		for target := range b.Children(n, 1) {
			b.store(target, Value{Kind: Assigned, Node: first})
			b.noteExports(target, first, true)
		}
	case syntax.Annotated:
		b.annotated(n)
	case syntax.Augmented:
		// The target keeps the value that it is read with.
		b.walkChildren(n)
		read := b.flow[first]
		b.store(first, Value{Kind: Augmented, Node: n})
		b.flow[first] = read
		b.noteExports(first, b.Child(n, 1), false)
	case syntax.Alias:
		b.bindName(first, b.block, Value{Kind: Aliased, Node: n})
		b.typeParameters(b.Child(n, 1))
		b.annotation(b.Child(n, 2))
		b.pop()
	case syntax.Return:
		if b.walkChildren(n); b.run.function != nil && !b.run.dead && !b.run.ignored {
			b.run.function.Returns = append(b.run.function.Returns, n)
		}
		b.run.dead = true
	case syntax.Raise:
		b.walkChildren(n)
		b.run.dead = true
	case syntax.Assert:
		yes, no := b.test(first)
		b.branch(no, b.Child(n, 1))
		b.run.state = yes
	case syntax.Break, syntax.Continue:
		if loop := b.run.loop; loop != nil && b.Kind(n) == syntax.Break {
			loop.breaks = append(loop.breaks, b.run.fork())
		} else if loop != nil {
			loop.continues = append(loop.continues, b.run.fork())
		}
		b.run.dead = true
	case syntax.While, syntax.For:
		b.repeat(n)
	case syntax.Try:
		b.try(n)
	case syntax.Item:
		b.walk(first)
		b.store(b.Child(n, 1), Value{Kind: Entered, Node: n})
	case syntax.Match:
		b.match(n)
	case syntax.Import:
		b.store(first, Value{Kind: Imported, Node: n})
	case syntax.ImportFrom:
		if first == 0 {
			b.star(n)
		}
		for name := range b.Children(n, 0) {
			b.store(b.Child(name, 0), Value{Kind: Imported, Node: name, Subject: n})
		}
	case syntax.Function, syntax.Class:
		b.define(n)
	default:
		b.walkChildren(n)
	}
}

// shortCircuit binds "and" or "or" outside a condition, where only a := in it outlasts it.
func (b *binder) shortCircuit(n syntax.Node) {
	before, logged := b.run.fork(), len(b.run.assigned)
	yes, no := b.test(n)
	if b.run.state = before; len(b.run.assigned) > logged {
		b.run.state = b.merge(yes, no)
	}
}

func (b *binder) annotation(n syntax.Node) {
	before := b.annotating
	b.annotating = true
	b.walk(n)
	b.annotating = before
}

func (b *binder) annotated(n syntax.Node) {
	target, annotation, value := b.Child(n, 0), b.Child(n, 1), b.Child(n, 2)
	b.annotation(annotation)
	b.walk(value)
	if value == 0 && b.Kind(target) == syntax.Name && b.block.kind == ClassScope {
		// A field without a value does not hide an outer name from the rest of the class.
		b.flow[target] = b.block.names[b.Text(target)].outer
	} else {
		b.store(target, Value{Kind: Assigned, Node: value})
	}
	if s := b.values[b.flow[target]].Symbol; s != nil && s.Annotation == 0 && !b.run.ignored {
		s.Annotation = annotation
	}
	if b.block.kind == ClassScope && b.Kind(target) == syntax.Name {
		b.block.scope.Fields = append(b.block.scope.Fields, b.Text(target))
	}
	b.noteExports(target, value, true)
}
