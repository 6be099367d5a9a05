package bind

import (
	"slices"

	"graphside/internal/backend/python/syntax"
)

// A function that declares a name global or nonlocal may rebind it whenever other code gets to run.

// A sharing lists what other functions bind to a symbol.
type sharing struct {
	symbol *Symbol
	values []ValueID
	// admitted is the last value that took in all of those.
	admitted ValueID
}

// countDeclarations counts the global and nonlocal statements for each name.
func countDeclarations(tree *syntax.Tree) map[string]int {
	counts := map[string]int{}
	for n := syntax.Root; n < tree.End(syntax.Root); n++ {
		if kind := tree.Kind(n); kind == syntax.Global || kind == syntax.Nonlocal {
			for name := range tree.Children(n, 0) {
				counts[tree.Text(name)]++
			}
		}
	}
	return counts
}

// share tells the run that owns a symbol of a binding, if that is made by a function inside it.
func (b *binder) share(s *Symbol, id ValueID) {
	if b.declarations[s.Name] == 0 {
		return
	}
	for r := b.run.parent; r != nil; r = r.parent {
		if r.function == s.Scope || r.function == nil && s.Scope == b.Module {
			r.expect(s, id)
			if b.declarations[s.Name] > 1 {
				// Another function may rebind it too, and may only be defined further down.
				b.run.expect(s, s.outer)
			}
		}
	}
}

func (r *run) expect(s *Symbol, id ValueID) {
	i := slices.IndexFunc(r.shared, func(other sharing) bool { return other.symbol == s })
	if i < 0 {
		i, r.shared = len(r.shared), append(r.shared, sharing{symbol: s})
	}
	if shared := &r.shared[i]; len(shared.values) < maxBindings && !slices.Contains(shared.values, id) {
		shared.values, shared.admitted = append(shared.values, id), 0
	}
}

// admitShared adds what other functions bind to the present values, at a point where they may have run.
func (b *binder) admitShared() {
	b.work += len(b.run.shared)
	for i := 0; i < len(b.run.shared) && !b.exhausted(); i++ {
		shared := &b.run.shared[i]
		slot := b.run.slots[slotKey{symbol: shared.symbol}]
		if now := b.run.current(slot); now != 0 && now != shared.admitted {
			b.work += len(shared.values)
			shared.admitted = b.join(slot, append([]ValueID{now}, shared.values...))
			b.assign(slot, shared.admitted)
		}
	}
}
