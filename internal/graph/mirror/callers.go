package mirror

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"graphside/internal/graph"
)

// reachHops is how far Symbol.Reach looks.
const reachHops = 3

// Callers lists the callers of a symbol from this mirror's Match. Each is listed once, at its nearest hop.
func (m *Mirror) Callers(ctx context.Context, of graph.Symbol, depth int) ([]graph.Caller, error) {
	id, err := strconv.Atoi(of.Handle)
	if err != nil || id < 0 || id >= m.Listed || m.name(uint32(id)) != of.Name {
		return nil, fmt.Errorf("%q is no symbol of this mirror", of.Name)
	}
	s := borrow()
	defer s.release()
	seen := s.set(len(m.nodes))
	seen.add(uint32(id))

	var callers []graph.Caller
	level := []call{{from: uint32(id), sure: 1}}
	for hop := 1; hop <= depth && len(level) > 0 && ctx.Err() == nil; hop++ {
		var next []call
		for _, callee := range level {
			for _, c := range m.callsTo(callee.from) {
				if c.sure &= callee.sure; !seen.has(c.from) {
					next = append(next, c)
				}
			}
		}
		slices.SortStableFunc(next, m.compareCalls)
		level = level[:0]
		for _, c := range next {
			if !seen.has(c.from) {
				seen.add(c.from)
				level, callers = append(level, c), append(callers, m.caller(c, hop))
			}
		}
	}
	return callers, ctx.Err()
}

// compareCalls puts sure calls first, and then those of the callers that are most referred to.
func (m *Mirror) compareCalls(a, b call) int {
	return cmp.Or(cmp.Compare(b.sure, a.sure), cmp.Compare(m.nodes[b.from].in, m.nodes[a.from].in), cmp.Compare(a.from, b.from))
}

func (m *Mirror) caller(c call, hop int) graph.Caller {
	n := &m.nodes[c.from]
	return graph.Caller{
		Name: m.names.at(n.name), Owner: m.names.at(n.owner), File: m.paths.at(n.file),
		Line: int(c.line), Sure: c.sure != 0, Hop: hop,
	}
}

// countReach walks the sure calls back from every definition.
func (m *Mirror) countReach(ctx context.Context) error {
	seenFrom := make([]uint32, len(m.nodes))
	var queue []uint32
	for id := range uint32(m.Listed) {
		if id%256 == 0 && ctx.Err() != nil {
			break
		}
		seenFrom[id], queue = id+1, append(queue[:0], id)
		for hop, done := 0, 0; hop < reachHops; hop++ {
			for end := len(queue); done < end; done++ {
				for _, c := range m.callsTo(queue[done]) {
					if c.sure != 0 && seenFrom[c.from] != id+1 {
						seenFrom[c.from], queue = id+1, append(queue, c.from)
					}
				}
			}
		}
		m.nodes[id].reach = uint32(len(queue) - 1)
	}
	return ctx.Err()
}
