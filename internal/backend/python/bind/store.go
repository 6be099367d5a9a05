package bind

import (
	"iter"

	"graphside/internal/backend/python/syntax"
	"graphside/internal/graph"
)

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
