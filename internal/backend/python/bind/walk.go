package bind

import (
	"iter"

	"graphside/internal/backend/python/syntax"
	"graphside/internal/graph"
)

// walk binds a statement or an expression.
func (b *binder) walk(n syntax.Node) {
	switch b.Kind(n) {
	case syntax.Name:
		b.use(n)
	case syntax.Attribute, syntax.Subscript:
		b.walkChildren(n)
		b.flow[n] = b.run.current(b.slotOf(n, false))
	case syntax.Call:
		b.walkChildren(n)
		b.noteCall(n)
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
		b.lambda(n)
	case syntax.Comprehension:
		b.comprehension(n)
	case syntax.Yield, syntax.YieldFrom:
		if b.walkChildren(n); b.run.function != nil {
			b.run.function.Yields = append(b.run.function.Yields, n)
		}
	case syntax.Block:
		for statement := range b.Children(n, 0) {
			b.statement = statement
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
		if b.walkChildren(n); b.run.function != nil && !b.run.dead {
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
			b.Stars = append(b.Stars, b.Text(n))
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

// owner returns the block that := binds in.
func (b *binder) owner() *block {
	in := b.block
	for in.kind == innerScope {
		in = in.parent
	}
	return in
}

// store binds a value to a target.
func (b *binder) store(target syntax.Node, v Value) {
	switch b.Kind(target) {
	case syntax.Name:
		b.bindName(target, b.block, v)
	case syntax.Attribute, syntax.Subscript:
		b.walkChildren(target)
		b.storeChain(target, v)
	case syntax.Tuple:
		for item, part := range b.unpack(target, b.source(v)) {
			b.store(item, part)
		}
	case syntax.Star:
		b.store(b.Child(target, 0), v)
	default:
		b.walk(target)
	}
}

// source adds a value that is bound to nothing, and only has others taken from it.
func (b *binder) source(v Value) ValueID { return b.add(v) }

// unpack yields the items of a tuple of targets, with the value of each.
func (b *binder) unpack(tuple syntax.Node, from ValueID) iter.Seq2[syntax.Node, Value] {
	return func(yield func(syntax.Node, Value) bool) {
		var count, index int32
		for range b.Children(tuple, 0) {
			count++
		}
		for item := range b.Children(tuple, 0) {
			starred := b.Kind(item) == syntax.Star
			if !yield(item, Value{Kind: Unpacked, Inputs: []ValueID{from}, Index: index, Starred: starred}) {
				return
			}
			if index++; starred && index > 0 {
				index -= count
			}
		}
	}
}

func (b *binder) bindName(n syntax.Node, in *block, v Value) {
	if n == 0 {
		return
	}
	s := b.symbol(in, b.Text(n))
	if s.Scope.Kind == ModuleScope && s.Def == 0 && v.Kind != Imported && v.Kind != Caught {
		s.Def = b.addDef(s.Name, "", graph.LabelVariable, b.statement, b.Line(n))
	}
	b.flow[n] = b.bindSymbol(s, v)
}

// storeChain binds a value to an attribute or an item. One of a method's receiver declares a member.
func (b *binder) storeChain(target syntax.Node, v Value) {
	slot := b.slotOf(target, true)
	if slot == 0 {
		return
	}
	v.Key = b.keyIn(slot)
	if class := b.classOfReceiver(target + 1); class != nil && b.Kind(target) == syntax.Attribute {
		v.Symbol, v.OnInstance = b.symbol(class, b.Text(target)), true
		v.Symbol.Bindings = append(v.Symbol.Bindings, ValueID(len(b.values)))
	}
	b.flow[target] = b.add(v)
	b.assign(slot, b.flow[target])
}

func (b *binder) classOfReceiver(n syntax.Node) *block {
	if b.Kind(n) != syntax.Name {
		return nil
	}
	for in := b.block; in != nil; in = in.parent {
		if in.receiver != nil && in.receiver == b.values[b.flow[n]].Symbol {
			for in.kind != ClassScope {
				in = in.parent
			}
			return in
		}
	}
	return nil
}
