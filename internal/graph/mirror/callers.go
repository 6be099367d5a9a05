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
	return walkCallers(ctx, m, len(m.nodes), uint32(id), depth)
}

// A callGraph is a Mirror or an Overlay.
type callGraph interface {
	callsTo(id uint32) []reference
	compareCalls(a, b reference) int
	caller(c reference, hop int) graph.Caller
	callLines(id uint32, call reference) []int
}

func walkCallers(ctx context.Context, g callGraph, nodes int, id uint32, depth int) ([]graph.Caller, error) {
	s := borrow()
	defer s.release()
	seen := s.set(nodes)
	seen.add(id)

	var callers []graph.Caller
	level := []reference{{from: id}}
	for hop := 1; hop <= depth && len(level) > 0 && ctx.Err() == nil; hop++ {
		var next []reference
		for _, callee := range level {
			for _, c := range g.callsTo(callee.from) {
				if !callee.site.sure() {
					c.site = c.site.doubted()
				}
				if !seen.has(c.from) {
					next = append(next, c)
				}
			}
		}
		slices.SortStableFunc(next, g.compareCalls)
		level = level[:0]
		for _, c := range next {
			if !seen.has(c.from) {
				seen.add(c.from)
				level, callers = append(level, c), append(callers, g.caller(c, hop))
				if hop == 1 {
					callers[len(callers)-1].Lines = g.callLines(id, c)
				}
			}
		}
	}
	return callers, ctx.Err()
}

// compareCalls puts sure calls first, and then those of the callers that are most referred to.
func (m *Mirror) compareCalls(a, b reference) int {
	return cmp.Or(compareSureness(a.site, b.site), cmp.Compare(m.nodes[b.from].in, m.nodes[a.from].in), cmp.Compare(a.from, b.from))
}

// callLines returns all the known lines at which a caller calls a node, given one of them.
func (m *Mirror) callLines(id uint32, call reference) []int {
	lines, others := []int{call.site.line()}, m.otherRefsTo(id)
	at, _ := slices.BinarySearchFunc(others, call.from, func(r reference, from uint32) int { return cmp.Compare(r.from, from) })
	for ; at < len(others) && others[at].from == call.from; at++ {
		if others[at].site.calls(m.label(id)) {
			lines = append(lines, others[at].site.line())
		}
	}
	slices.Sort(lines)
	return slices.DeleteFunc(slices.Compact(lines), func(line int) bool { return line == 0 })
}

func (m *Mirror) caller(c reference, hop int) graph.Caller {
	n := &m.nodes[c.from]
	return graph.Caller{
		Name: m.names.at(n.name), Owner: m.names.at(n.owner), File: m.paths.at(n.file),
		Line: c.site.line(), Sure: c.site.sure(), Kind: c.site.kind().String(), Hop: hop,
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
					if c.site.sure() && seenFrom[c.from] != id+1 {
						seenFrom[c.from], queue = id+1, append(queue, c.from)
					}
				}
			}
		}
		m.nodes[id].reach = uint32(len(queue) - 1)
	}
	return ctx.Err()
}
