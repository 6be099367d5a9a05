package mirror

import (
	"context"
	"slices"

	"graphside/internal/graph"
)

// Callers lists the callers of a symbol from this overlay's Match.
func (o *Overlay) Callers(ctx context.Context, of graph.Symbol, depth int) ([]graph.Caller, error) {
	return walkCallers(ctx, o.graph(), of, depth)
}

// References lists those to a symbol from this overlay's Match.
func (o *Overlay) References(_ context.Context, of graph.Symbol) ([]graph.Reference, error) {
	return listReferences(o.graph(), of)
}

func (o *Overlay) graph() callGraph {
	if o.added == nil {
		return o.base
	}
	return o
}

// inBase returns the mirror's node whose references from unchanged files are those of id.
func (o *Overlay) inBase(id uint32) (uint32, bool) {
	if id < o.first {
		return id, true
	}
	was, ok := o.earlier[id]
	return was, ok
}

func (o *Overlay) refsTo(id uint32) (refs []reference) {
	if was, ok := o.inBase(id); ok {
		refs = slices.DeleteFunc(slices.Clone(o.base.refsTo(was)), func(r reference) bool { return o.hidden.has(r.from) })
	}
	return append(refs, o.refs[id]...)
}

// eachCall visits the best call site of each of a node's callers. Those from the mirror come in its order.
func (o *Overlay) eachCall(id uint32, visit func(reference)) {
	if was, ok := o.inBase(id); ok {
		for _, c := range o.base.callsTo(was) {
			if !o.hidden.has(c.from) {
				visit(c)
			}
		}
	}
	m, number := o.at(id)
	last := id
	for _, c := range o.refs[id] {
		if c.from != last && c.from != id && c.site.calls(m.label(number)) {
			visit(c)
			last = c.from
		}
	}
}

// callsTo sorts only the callers that are out of place, since the others may be thousands.
func (o *Overlay) callsTo(id uint32) []reference {
	var inPlace, others []reference
	o.eachCall(id, func(c reference) {
		if o.keepsRank(c.from) {
			inPlace = append(inPlace, c)
		} else {
			others = append(others, c)
		}
	})
	slices.SortFunc(others, o.compareCalls)
	calls := make([]reference, 0, len(inPlace)+len(others))
	for _, c := range others {
		at, _ := slices.BinarySearchFunc(inPlace, c, o.compareCalls)
		calls, inPlace = append(append(calls, inPlace[:at]...), c), inPlace[at:]
	}
	return append(calls, inPlace...)
}

func (o *Overlay) compareCalls(a, b reference) int {
	if a.site.sure() != b.site.sure() {
		return compareSureness(a.site, b.site)
	}
	return o.compare(a.from, b.from)
}

func (o *Overlay) caller(c reference, hop int) graph.Caller {
	m, number := o.at(c.from)
	caller := m.caller(reference{number, c.site, c.via}, hop)
	caller.Stale = m == o.added && o.doubted.has(number)
	return caller
}

// reach is counted when it is first asked for, since one new call can alter that of thousands.
func (o *Overlay) reach(id uint32) int {
	if known, ok := o.reaches.Load(id); ok {
		return known.(int)
	}
	seen, queue := newBitset(int(o.first)+len(o.added.nodes)), []uint32{id}
	seen.add(id)
	for hop, done := 0, 0; hop < reachHops; hop++ {
		for end := len(queue); done < end; done++ {
			o.eachCall(queue[done], func(c reference) {
				if c.reaches(hop) && !seen.has(c.from) {
					seen.add(c.from)
					queue = append(queue, c.from)
				}
			})
		}
	}
	o.reaches.Store(id, len(queue)-1)
	return len(queue) - 1
}
