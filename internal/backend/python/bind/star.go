package bind

import "graphside/internal/backend/python/syntax"

// A Star is an import of all the names of a module.
type Star struct {
	Module string
	// Conditional says that it may not run, and so does not replace what was bound before.
	Conditional bool
}

// star binds a star import. Only the other module knows which names it brings, so each name that
// this file binds too may from here on hold a Wildcard.
func (b *binder) star(n syntax.Node) {
	b.Stars = append(b.Stars, Star{b.Text(n), n != b.outermost})
	if b.block.kind != ModuleScope {
		return
	}
	for _, s := range b.symbols {
		if b.work++; s.Scope != b.Module || s.stores == 0 || b.exhausted() {
			continue
		}
		slot := b.run.slot(slotKey{symbol: s})
		wildcard := b.addTo(slot, Value{Kind: Wildcard, Node: n, Index: int32(len(b.Stars) - 1)})
		b.assign(slot, b.join(slot, []ValueID{b.run.current(slot), wildcard}))
	}
}

// settleStars lets other scopes see the Wildcards that last to the end of the module.
func (b *binder) settleStars() {
	if len(b.Stars) == 0 {
		return
	}
	for _, s := range b.Module.Members {
		for _, id := range b.Reaching(b.run.current(b.run.slots[slotKey{symbol: s}])) {
			if b.values[id].Kind == Wildcard && len(s.Bindings) > 0 {
				s.Bindings = append(s.Bindings, id)
			}
		}
	}
}
