package mirror

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"graphside/internal/graph"
)

// reachHops is how far Symbol.Reach looks.
const reachHops = 3

// Callers lists the callers of a symbol from this mirror's Match. Each is listed once, at its nearest hop.
func (m *Mirror) Callers(ctx context.Context, of graph.Symbol, depth int) ([]graph.Caller, error) {
	return walkCallers(ctx, m, of, depth)
}

// A callGraph is a Mirror or an Overlay.
type callGraph interface {
	// at returns the mirror that holds a node, and its number there.
	at(id uint32) (*Mirror, uint32)
	refsTo(id uint32) []reference
	callsTo(id uint32) []reference
	compareCalls(a, b reference) int
	caller(c reference, hop int) graph.Caller
	CountNamed(name string) int
}

func (m *Mirror) at(id uint32) (*Mirror, uint32) { return m, id }

func numberOfSymbol(g callGraph, of graph.Symbol) (uint32, error) {
	id, err := strconv.ParseUint(of.Handle, 10, 32)
	if m, number := g.at(uint32(id)); err != nil || m.tier(number) == unlisted || m.name(number) != of.Name {
		return 0, fmt.Errorf("%q is no symbol of this mirror", of.Name)
	}
	return uint32(id), nil
}

func handleOf(id uint32) string { return strconv.Itoa(int(id)) }

// A step is one caller in a walk, at its best site.
type step struct {
	reference
	kind graph.RefKind
	// lines holds whether each has a sure site.
	lines map[int]bool
	calls []graph.Edge
}

func walkCallers(ctx context.Context, g callGraph, of graph.Symbol, depth int) (callers []graph.Caller, err error) {
	id, err := numberOfSymbol(g, of)
	if err != nil {
		return nil, err
	}
	seen, level := map[uint32]bool{}, []*step{{reference: reference{from: id}}}
	for hop := 1; hop <= depth && len(level) > 0 && ctx.Err() == nil; hop++ {
		next := map[uint32]*step{}
		for _, callee := range level {
			// A function that calls itself is its own caller, but leads no further.
			if hop == 1 || callee.from != id {
				callee.gather(g, hop, seen, next)
			}
		}
		level = slices.SortedFunc(maps.Values(next), func(a, b *step) int { return g.compareCalls(a.reference, b.reference) })
		for _, s := range level {
			c := g.caller(s.reference, hop)
			c.Kind, c.Lines, c.Handle, c.Calls = s.kind.String(), slices.Sorted(maps.Keys(s.lines)), handleOf(s.from), s.calls
			for _, line := range c.Lines {
				if c.Sure && !s.lines[line] {
					c.UnsureLines = append(c.UnsureLines, line)
				}
			}
			callers, seen[s.from] = append(callers, c), true
		}
		seen[id] = true
	}
	return callers, ctx.Err()
}

// gather adds to next the callers of a step that have not been seen.
func (callee *step) gather(g callGraph, hop int, seen map[uint32]bool, next map[uint32]*step) {
	m, number := g.at(callee.from)
	label, handle := m.label(number), handleOf(callee.from)
	anyUse := hop == 1 && !graph.IsFunction(label)
	for _, r := range g.refsTo(callee.from) {
		kind := r.site.kind()
		if anyUse && kind != graph.Import {
			r.site = r.site.asCall()
		}
		if seen[r.from] || !r.site.calls(label) {
			continue
		}
		holder, _ := g.at(r.from)
		edge := graph.Edge{To: handle, Sure: r.site.sure(), Via: holder.viaOf(r)}
		if !callee.site.sure() {
			r.site = r.site.doubted()
		}
		s := next[r.from]
		if s == nil {
			s = &step{reference: r, kind: kind, lines: map[int]bool{}}
			next[r.from] = s
		} else if cmp.Or(cmp.Compare(telling(kind), telling(s.kind)), compareSites(r, s.reference), cmp.Compare(kind, s.kind)) < 0 {
			s.reference, s.kind = r, kind
		}
		if r.site.line() > 0 {
			s.lines[r.site.line()] = s.lines[r.site.line()] || r.site.sure()
		}
		if last := len(s.calls) - 1; last < 0 || s.calls[last].To != handle {
			s.calls = append(s.calls, edge)
		} else if edge.Sure {
			s.calls[last] = edge
		}
	}
}

// telling orders the kinds by how well they describe a caller that has several.
func telling(kind graph.RefKind) int {
	switch kind {
	case graph.Call:
		return 0
	case graph.Implements, graph.Inherits:
		return 1
	}
	return 2
}

// compareCalls puts sure calls first, and then those of the callers that are most referred to.
func (m *Mirror) compareCalls(a, b reference) int {
	return cmp.Or(compareSureness(a.site, b.site), cmp.Compare(a.from, b.from))
}

func (m *Mirror) caller(c reference, hop int) graph.Caller {
	n := &m.nodes[c.from]
	return graph.Caller{
		Name: m.names.at(n.name), Owner: m.names.at(n.owner), File: m.paths.at(n.file),
		Line: c.site.line(), Sure: c.site.sure(), Kind: c.site.kind().String(), Via: m.viaOf(c), Hop: hop,
	}
}

// reaches reports whether a call extends a reach that has come so many hops. Dispatch counts only
// at the first, since everything is within a few hops of some call of String.
func (c reference) reaches(hops int) bool { return c.site.sure() || hops == 0 && c.via != 0 }

// countReach walks the calls back from every definition.
func (m *Mirror) countReach(ctx context.Context) error {
	seenFrom := make([]uint32, len(m.nodes))
	var queue []uint32
	for id := range uint32(m.Targets) {
		if id%256 == 0 && ctx.Err() != nil {
			break
		}
		seenFrom[id], queue = id+1, append(queue[:0], id)
		for hop, done := 0, 0; hop < reachHops; hop++ {
			for end := len(queue); done < end; done++ {
				for _, c := range m.callsTo(queue[done]) {
					if c.reaches(hop) && seenFrom[c.from] != id+1 {
						seenFrom[c.from], queue = id+1, append(queue, c.from)
					}
				}
			}
		}
		m.nodes[id].reach = uint32(len(queue) - 1)
	}
	return ctx.Err()
}
