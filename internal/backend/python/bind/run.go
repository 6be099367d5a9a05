package bind

import (
	"cmp"
	"slices"

	"graphside/internal/backend/python/syntax"
)

// maxWork bounds the slots that are copied and merged for one file, which grow with the product
// of a scope's names and its branches.
const maxWork = 40 << 20

// A run follows the control flow of a function, or of a module with its classes.
type run struct {
	function *Scope
	parent   *run
	state
	// A slot is a name or a chain of attributes that has been assigned or tested. Zero is none.
	slots map[slotKey]int32
	info  []slotInfo
	loop  *loop
	// assigned logs the assignments, since a handler may see any that its try block made.
	assigned []assignment
	// shared holds the symbols that other functions rebind.
	shared []sharing
	// ignored is set in a branch that a type checker takes to be dead, such as for an old Python.
	ignored bool
}

type slotKey struct {
	symbol *Symbol
	parent int32
	name   string
}

type slotInfo struct {
	root     *Symbol
	isChain  bool
	children []int32
}

type assignment struct {
	slot  int32
	value ValueID
}

// A state holds the value of each slot at one point. It is copied when it is first written.
type state struct {
	held  []ValueID
	owned bool
	dead  bool
}

type loop struct{ breaks, continues []state }

func newRun(function *Scope, parent *run) *run {
	return &run{function: function, parent: parent, slots: map[slotKey]int32{}, info: make([]slotInfo, 1)}
}

func (s state) current(slot int32) ValueID {
	if int(slot) < len(s.held) {
		return s.held[slot]
	}
	return 0
}

// fork returns the present state, which later writes leave alone.
func (r *run) fork() state {
	r.owned = false
	return r.state
}

func (r *run) slot(key slotKey) int32 {
	slot := r.slots[key]
	if slot == 0 {
		slot = int32(len(r.info))
		r.slots[key] = slot
		r.info = append(r.info, slotInfo{root: cmp.Or(key.symbol, r.info[key.parent].root), isChain: key.symbol == nil})
		if key.parent != 0 {
			r.info[key.parent].children = append(r.info[key.parent].children, slot)
		}
	}
	return slot
}

// slotOf returns the slot of a name or of a short chain of attributes, or zero.
func (b *binder) slotOf(n syntax.Node, create bool) int32 {
	const longestChain = 6
	var key slotKey
	switch b.Kind(n) {
	case syntax.Name:
		if key.symbol = b.values[b.flow[n]].Symbol; key.symbol == nil {
			return 0
		}
	case syntax.Walrus:
		return b.slotOf(n+1, create)
	case syntax.Attribute, syntax.Subscript:
		if b.End(n)-n > longestChain {
			return 0
		}
		key.name = b.Text(n)
		if index := b.Child(n, 1); index != 0 {
			if b.Text(index) == "" || b.End(index) != b.End(n) || b.Kind(index) != syntax.Number && b.Kind(index) != syntax.String {
				return 0
			}
			key.name = "[" + b.Text(index)
		}
		if key.parent = b.slotOf(n+1, create); key.parent == 0 {
			return 0
		}
	default:
		return 0
	}
	if create {
		return b.run.slot(key)
	}
	return b.run.slots[key]
}

func (b *binder) exhausted() bool { return b.work > maxWork }

func (b *binder) set(slot int32, id ValueID) {
	r := b.run
	if r.current(slot) == id || b.exhausted() {
		return
	}
	if !r.owned {
		r.held, r.owned = slices.Clone(r.held), true
		b.work += len(r.held)
	}
	for int(slot) >= len(r.held) {
		r.held = append(r.held, 0)
	}
	r.held[slot] = id
}

// assign sets a slot, and forgets what was known of its attributes.
func (b *binder) assign(slot int32, id ValueID) {
	b.set(slot, id)
	b.forgetBelow(slot)
	b.run.assigned = append(b.run.assigned, assignment{slot, id})
}

func (b *binder) forgetBelow(slot int32) {
	for _, child := range b.run.info[slot].children {
		if b.work++; !b.exhausted() {
			b.set(child, 0)
			b.forgetBelow(child)
		}
	}
}

// merge returns the state where several meet.
func (b *binder) merge(states ...state) state {
	live := slices.DeleteFunc(slices.Clone(states), func(s state) bool { return s.dead })
	if len(live) == 0 {
		return state{held: states[0].held, dead: true}
	}
	size, same := 0, true
	for _, s := range live {
		size = max(size, len(s.held))
		same = same && len(s.held) == len(live[0].held) && (len(s.held) == 0 || &s.held[0] == &live[0].held[0])
	}
	if same || b.exhausted() {
		return state{held: live[0].held}
	}
	b.work += size * len(live)
	merged := make([]ValueID, size)
	var inputs []ValueID
	for slot := int32(1); int(slot) < size; slot++ {
		inputs = inputs[:0]
		for _, s := range live {
			inputs = append(inputs, s.current(slot))
		}
		merged[slot] = b.join(slot, inputs)
	}
	return state{held: merged}
}

// join returns the value of a slot that holds one of some others.
func (b *binder) join(slot int32, inputs []ValueID) ValueID {
	slices.Sort(inputs)
	inputs = slices.Compact(inputs)
	if info := b.run.info[slot]; inputs[0] == 0 && len(inputs) > 1 {
		switch {
		case info.isChain:
			return 0
		case b.isOwn(info.root):
			inputs = inputs[1:]
		default:
			inputs[0] = info.root.outer
		}
	}
	if len(inputs) == 1 {
		return inputs[0]
	}
	b.work += 16 // a value takes the memory of that many slots
	return b.addTo(slot, Value{Kind: Merged, Inputs: slices.Clone(inputs)})
}

// isOwn reports whether a symbol is unbound until the current run binds it.
func (b *binder) isOwn(s *Symbol) bool {
	if b.run.function == nil {
		return s.stores > 0 || s.Scope.Kind == innerScope
	}
	return s.Key == b.run.function.Body || s.Scope.Kind == ClassScope
}

// addTo adds a value that is no binding.
func (b *binder) addTo(slot int32, v Value) ValueID {
	if v.Key = b.keyIn(slot); !b.run.info[slot].isChain {
		v.Symbol = b.run.info[slot].root
	}
	return b.add(v)
}
