package bind

import "graphside/internal/backend/python/syntax"

func (b *binder) match(n syntax.Node) {
	subject := b.Child(n, 0)
	b.walk(subject)
	var ends []state
	rest := b.run.fork()
	for one := range b.Children(n, 1) {
		pattern, guard := b.Child(one, 0), b.Child(one, 1)
		b.run.state = rest
		b.run.state, _ = b.narrow(pattern, subject)
		b.pattern(pattern, b.source(Value{Kind: Assigned, Node: subject}))
		if guard != 0 {
			b.run.state, _ = b.test(guard)
		} else if pattern == 0 || b.Kind(pattern) == syntax.Name {
			rest.dead = true
		}
		ends = append(ends, b.branch(b.run.fork(), b.Child(one, 2)))
	}
	b.run.state = b.merge(append(ends, rest)...)
}

// pattern binds the captures of a pattern that some value is matched against.
func (b *binder) pattern(n syntax.Node, from ValueID) {
	captured := func(pattern syntax.Node, from ValueID) Value {
		return Value{Kind: Captured, Node: pattern, Inputs: []ValueID{from}}
	}
	switch b.Kind(n) {
	case syntax.Name:
		b.store(n, captured(n, from))
	case syntax.AsPattern:
		b.pattern(b.Child(n, 0), from)
		b.store(b.Child(n, 1), captured(b.Child(n, 0), from))
	case syntax.ClassPattern:
		b.walk(b.Child(n, 0))
		instance := b.source(captured(n, from))
		for argument := range b.Children(n, 1) {
			if b.Kind(argument) == syntax.Keyword {
				b.pattern(b.Child(argument, 0), b.source(captured(argument, instance)))
			} else {
				b.pattern(argument, 0)
			}
		}
	case syntax.OrPattern:
		for option := range b.Children(n, 0) {
			b.pattern(option, from)
		}
	case syntax.Tuple:
		for item, v := range b.unpack(n, from) {
			b.pattern(item, b.source(v))
		}
	case syntax.Star, syntax.Other:
		for item := range b.Children(n, 0) {
			b.pattern(item, 0)
		}
	default:
		b.walk(n)
	}
}
