package bind

import (
	"slices"
	"strconv"

	"graphside/internal/backend/python/syntax"
)

// test binds a condition, and returns the states in which it holds and in which it does not.
func (b *binder) test(n syntax.Node) (yes, no state) {
	switch b.Kind(n) {
	case syntax.Not:
		no, yes = b.test(b.Child(n, 0))
		return yes, no
	case syntax.And:
		b.run.state, no = b.test(b.Child(n, 0))
		yes, second := b.test(b.Child(n, 1))
		return yes, b.merge(no, second)
	case syntax.Or:
		yes, b.run.state = b.test(b.Child(n, 0))
		second, no := b.test(b.Child(n, 1))
		return b.merge(yes, second), no
	}
	b.walk(n)
	yes, no = b.narrow(n, b.subjectOf(n))
	if holds, known := b.constant(n); known {
		yes.dead, no.dead = yes.dead || !holds, no.dead || holds
	}
	return yes, no
}

// subjectOf returns the expression whose class a test may tell.
func (b *binder) subjectOf(test syntax.Node) syntax.Node {
	switch left := b.Child(test, 0); b.Kind(test) {
	case syntax.Call:
		return b.Child(test, 1)
	case syntax.Compare:
		switch b.Text(test) {
		case "is", "is not", "==", "!=":
			if b.Kind(left) == syntax.Call && b.Tail(left+1) == "type" {
				return b.Child(left, 1)
			}
			if b.Kind(left) == syntax.Attribute && b.Text(left) == "__class__" {
				return left + 1
			}
			if b.Text(b.Child(test, 1)) == "None" {
				return left
			}
		}
	case syntax.Name, syntax.Attribute, syntax.Walrus:
		return test
	}
	return 0
}

func (b *binder) narrow(test, subject syntax.Node) (yes, no state) {
	before := b.run.fork()
	slot := b.slotOf(subject, true)
	if slot == 0 {
		return before, before
	}
	if b.Kind(subject) == syntax.Walrus {
		if test == subject {
			test++
		}
		subject++
	}
	v := Value{Kind: Narrowed, Node: test, Subject: subject, Inputs: []ValueID{b.flow[subject]}}
	b.set(slot, b.addTo(slot, v))
	yes = b.run.fork()
	b.run.state, v.Negated = before, true
	b.set(slot, b.addTo(slot, v))
	return yes, b.run.fork()
}

// constant evaluates the conditions that type checkers do, for a recent Python 3.
func (b *binder) constant(n syntax.Node) (holds, known bool) {
	switch b.Kind(n) {
	case syntax.Constant:
		return b.Text(n) == "True", b.Text(n) == "True" || b.Text(n) == "False"
	case syntax.Number:
		return b.Text(n) == "1", b.Text(n) == "1" || b.Text(n) == "0"
	case syntax.Name, syntax.Attribute:
		return true, b.Text(n) == "TYPE_CHECKING"
	case syntax.Compare:
		left, right := b.Child(n, 0), b.Child(n, 1)
		if b.Kind(left) == syntax.Subscript {
			left++
		}
		if b.Kind(right) == syntax.Tuple {
			right = b.Child(right, 0)
		} else if b.Text(right) == "3" && b.Text(n) != "<" && b.Text(n) != ">=" {
			return false, false
		}
		if major, err := strconv.Atoi(b.Text(right)); err == nil && major <= 3 && b.Tail(left) == "version_info" {
			return b.Text(n)[0] == '>', b.Text(n)[0] == '>' || b.Text(n)[0] == '<'
		}
	}
	return false, false
}

// branch binds code from some state, and returns the state at its end.
func (b *binder) branch(from state, n syntax.Node) state {
	b.run.state = from
	b.walk(n)
	return b.run.fork()
}

// choose binds an if statement or a conditional expression.
func (b *binder) choose(n syntax.Node) {
	ignored := b.run.ignored
	arm := func(from state, code syntax.Node) state {
		// Code that is taken to be dead still has a flow of its own.
		dead := from.dead
		b.run.ignored, from.dead = ignored || dead, false
		end := b.branch(from, code)
		end.dead = end.dead || dead
		return end
	}
	yes, no := b.test(b.Child(n, 0))
	b.run.state, b.run.ignored = b.merge(arm(yes, b.Child(n, 1)), arm(no, b.Child(n, 2))), ignored
}

// repeat binds a loop. Each name that it assigns gets a value at its head, whose inputs from
// the end of the body are added afterwards.
func (b *binder) repeat(n syntax.Node) {
	bodyAt := 1
	if b.Kind(n) == syntax.For {
		b.walk(b.Child(n, 1))
		bodyAt = 2
	}
	b.admitShared()
	heads := b.openLoop(n)
	outer, own := b.run.loop, &loop{}
	b.run.loop = own
	done := b.run.fork()
	if b.Kind(n) == syntax.For {
		b.store(b.Child(n, 0), Value{Kind: Iterated, Node: n})
	} else {
		b.run.state, done = b.test(b.Child(n, 0))
	}
	b.walk(b.Child(n, bodyAt))
	end := b.merge(append(own.continues, b.run.fork())...)
	for _, head := range heads {
		v := &b.values[head.value]
		if last := end.current(head.slot); !end.dead && last != 0 && last != head.value && !slices.Contains(v.Inputs, last) {
			v.Inputs = append(v.Inputs, last)
		}
	}
	b.run.loop = outer
	b.run.state = b.merge(append(own.breaks, b.branch(done, b.Child(n, bodyAt+1)))...)
}

func (b *binder) openLoop(loop syntax.Node) (heads []assignment) {
	seen := map[int32]bool{}
	b.work += int(b.End(loop) - loop)
	for n := loop; n < b.End(loop) && !b.exhausted(); n++ {
		switch kind := b.Kind(n); {
		case kind == syntax.Clause:
			n = b.End(n+1) - 1
		case kind == syntax.Function || kind == syntax.Class || kind == syntax.Name && b.Has(n, syntax.Store):
			s := b.owner().names[b.Text(n)]
			n = b.End(n) - 1
			if s == nil {
				continue
			}
			if slot := b.run.slot(slotKey{symbol: s}); !seen[slot] {
				seen[slot] = true
				head := Value{Kind: Merged}
				if before := b.run.current(slot); before != 0 {
					head.Inputs = []ValueID{before}
				} else if !b.isOwn(s) {
					head.Inputs = []ValueID{s.outer}
				}
				heads = append(heads, assignment{slot, b.addTo(slot, head)})
				b.assign(slot, heads[len(heads)-1].value)
			}
		case kind == syntax.Attribute && b.Has(n, syntax.Store):
			if root := b.End(n) - 1; b.Kind(root) == syntax.Name {
				b.use(root)
				if slot := b.slotOf(n, false); slot != 0 {
					b.assign(slot, 0)
				}
			}
		}
	}
	return heads
}

func (b *binder) try(n syntax.Node) {
	start, logged := b.run.fork(), len(b.run.assigned)
	b.walk(b.Child(n, 0))
	completed := b.run.fork()
	raised := b.interrupted(start, logged)
	var ends []state
	for handler := range b.Children(b.Child(n, 1), 0) {
		b.run.state = raised
		b.walk(b.Child(handler, 0))
		b.store(b.Child(handler, 1), Value{Kind: Caught, Node: handler})
		ends = append(ends, b.branch(b.run.fork(), b.Child(handler, 2)))
	}
	after := b.merge(append(ends, b.branch(completed, b.Child(n, 2)))...)
	if final := b.Child(n, 3); final != 0 {
		// The block runs after an exception too, but the code behind it does not.
		entry := b.interrupted(start, logged)
		logged = len(b.run.assigned)
		end := b.branch(entry, final)
		b.run.state = after
		b.work += len(b.run.assigned) - logged
		for _, a := range b.run.assigned[logged:] {
			b.set(a.slot, end.current(a.slot))
		}
		after = b.run.fork()
		after.dead = after.dead || end.dead
	}
	b.run.state = after
}

// interrupted returns the state at any point since some start.
func (b *binder) interrupted(start state, logged int) state {
	b.run.state = start
	inputs := map[int32][]ValueID{}
	var slots []int32
	b.work += len(b.run.assigned) - logged
	for _, a := range b.run.assigned[logged:] {
		if inputs[a.slot] == nil {
			slots, inputs[a.slot] = append(slots, a.slot), []ValueID{start.current(a.slot)}
		}
		inputs[a.slot] = append(inputs[a.slot], a.value)
	}
	for _, slot := range slots {
		b.set(slot, b.join(slot, inputs[slot]))
		b.forgetBelow(slot)
	}
	return b.run.fork()
}
