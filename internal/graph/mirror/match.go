package mirror

import (
	"context"
	"slices"
	"sort"
	"strings"

	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// firstCallers is how many callers come with a symbol.
const firstCallers = 12

// Match finds the definitions that f accepts. It is too quick to need its context.
func (m *Mirror) Match(_ context.Context, f graph.Filter) (graph.Matches, error) {
	s := borrow()
	defer s.release()
	t := newTracer(m, f.Shown, s, m)
	symbol := func(id uint32) graph.Symbol { return withCallers(m.bareSymbol(id), m, id, t) }
	if f.Fields {
		return matchAll(m.fieldsOf(f), f.Limit, symbol), nil
	}

	var matches graph.Matches
	var top, exact []uint32
	if found, narrowed := m.candidates(f, s); narrowed {
		if m.confine(found, f.Scope, s); f.Meant && t != nil {
			t.keepMeant(found, 0)
		}
		matches.Total, exact = found.count(), m.exact(f.Terms, found)
		top = make([]uint32, 0, max(0, min(f.Limit, matches.Total)))
		for id := range found.all() {
			if len(top) == cap(top) {
				break
			}
			top = append(top, id)
		}
	} else {
		top, matches.Total = m.bestIn(f.Scope, max(0, f.Limit))
	}
	matches.Top = make([]graph.Symbol, len(top))
	for i, id := range top {
		matches.Top[i] = symbol(id)
	}
	if len(exact) > 0 {
		matches.Exact = symbolAmong(matches.Top, top, slices.Min(exact), symbol)
	}
	return matches, nil
}

// symbolAmong makes a symbol only if it is not one of those that were made for some nodes.
func symbolAmong(made []graph.Symbol, ids []uint32, id uint32, symbol func(uint32) graph.Symbol) *graph.Symbol {
	if i := slices.Index(ids[:len(made)], id); i >= 0 {
		return new(made[i])
	}
	return new(symbol(id))
}

// fieldsOf returns the fields that a filter accepts, best first. Only commands ask for them, so they have no index.
func (m *Mirror) fieldsOf(f graph.Filter) (ids []uint32) {
	for id := uint32(m.Listed); id < uint32(m.Targets); id++ {
		if slices.Contains(f.Names, lookup.Bare(m.name(id))) && f.Scope.Contains(m.path(id)) {
			ids = append(ids, id)
		}
	}
	return ids
}

// matchAll makes Matches of all the nodes that match, which are in order.
func matchAll(ids []uint32, limit int, symbol func(uint32) graph.Symbol) graph.Matches {
	matches := graph.Matches{Total: len(ids), Top: make([]graph.Symbol, min(len(ids), max(limit, 0)))}
	for i := range matches.Top {
		matches.Top[i] = symbol(ids[i])
	}
	return matches
}

// candidates applies all of a filter but its scope, if it has any more.
func (m *Mirror) candidates(f graph.Filter, s *scratch) (found bitset, narrowed bool) {
	if f.Names == nil && f.Lines == nil && len(f.Terms) == 0 {
		return nil, false
	}
	found = s.set(m.Listed)
	switch {
	case f.Lines != nil:
		for path, lines := range f.Lines {
			if file, ok := m.paths.find(path); ok {
				m.around(file, lines, found)
			}
		}
	case f.Names != nil:
		for _, name := range f.Names {
			m.eachNamed(lookup.Term{Text: name, Start: true, End: true}, found.add)
		}
	default:
		for _, t := range f.Terms {
			m.withTerm(t, found)
		}
		return found, true
	}
	// These few are quicker to try than to look up.
	for id := range found.all() {
		name := m.name(id)
		if len(f.Terms) > 0 && !lookup.MatchAny(f.Terms, name) || f.Lines != nil && f.Names != nil && !slices.Contains(f.Names, lookup.Bare(name)) {
			found.remove(id)
		}
	}
	return found, true
}

// around adds the innermost definition at each of a file's lines.
func (m *Mirror) around(file uint32, lines []int, found bitset) {
	for _, line := range lines {
		best, span := uint32(0), -1
		for _, id := range m.inFile(file) {
			n := &m.nodes[id]
			if start, end := int(n.start), int(n.end); start <= line && line <= end && (span < 0 || end-start < span) {
				best, span = id, end-start
			}
		}
		if span >= 0 {
			found.add(best)
		}
	}
}

// confine drops the definitions outside a scope, asking about each file once.
func (m *Mirror) confine(found bitset, scope *lookup.Scope, s *scratch) {
	if scope.All() {
		return
	}
	open, inside := s.set(len(m.stamps)), s.set(len(m.stamps))
	m.eachNear(scope, open.add)
	for id := range found.all() {
		file := m.nodes[id].file
		if open.has(file) {
			if open.remove(file); scope.Contains(m.paths.at(file)) {
				inside.add(file)
			}
		}
		if !inside.has(file) {
			found.remove(id)
		}
	}
}

// eachNear visits the files that a scope's prefixes do not rule out.
func (m *Mirror) eachNear(scope *lookup.Scope, visit func(file uint32)) {
	for _, prefix := range scope.Prefixes() {
		first, _ := m.paths.find(prefix)
		n := sort.Search(len(m.stamps)-int(first), func(i int) bool { return !strings.HasPrefix(m.paths.at(first+uint32(i)), prefix) })
		for file := first; file < first+uint32(n); file++ {
			visit(file)
		}
	}
}

// bestIn returns the best definitions in a scope, and counts all of them.
func (m *Mirror) bestIn(scope *lookup.Scope, limit int) (top []uint32, total int) {
	if scope.All() {
		for id := range min(limit, m.Listed) {
			top = append(top, uint32(id))
		}
		return top, m.Listed
	}
	m.eachNear(scope, func(file uint32) {
		ids := m.inFile(file)
		if len(ids) == 0 || !scope.Contains(m.paths.at(file)) {
			return
		}
		total += len(ids)
		for _, id := range ids {
			if len(top) == limit && (limit == 0 || id > top[limit-1]) {
				break
			}
			at, _ := slices.BinarySearch(top, id)
			top = slices.Insert(top[:min(len(top), limit-1)], at, id)
		}
	})
	return top, total
}

// exact returns those of the definitions found whose name a term spells in full.
func (m *Mirror) exact(terms []lookup.Term, found bitset) (ids []uint32) {
	for _, t := range terms {
		whole, _ := t.Whole()
		m.eachNamed(whole, func(id uint32) {
			if found.has(id) && t.Exact(m.name(id)) {
				ids = append(ids, id)
			}
		})
	}
	return ids
}

func (m *Mirror) bareSymbol(id uint32) graph.Symbol {
	n := &m.nodes[id]
	return graph.Symbol{
		Name: m.names.at(n.name), Owner: m.names.at(n.owner), Label: m.Labels[n.label], File: m.paths.at(n.file),
		Start: int(n.start), End: int(n.end), Head: n.head, Audience: graph.Audience(n.audience), Handle: handleOf(id),
		In: int(n.in), Out: int(n.out), RawIn: int(n.rawIn), RawOut: int(n.rawOut), Reach: int(n.reach), UnresolvedCount: int(n.unresolved),
	}
}

// withCallers takes a tracer that may be nil.
func withCallers(s graph.Symbol, g callGraph, id uint32, t *tracer) graph.Symbol {
	calls := g.callsTo(id)
	s.CallerCount, s.UnsureCount = len(calls), len(calls)-sort.Search(len(calls), func(i int) bool { return !calls[i].site.sure() })
	if t != nil {
		t.trace(&s, id, calls)
		return s
	}
	s.Callers = make([]graph.Caller, min(len(calls), firstCallers))
	for i := range s.Callers {
		s.Callers[i] = g.caller(calls[i], 1)
	}
	// Tests call an implementation directly, and could crowd out all that calls it through its interface.
	if i := slices.IndexFunc(calls, func(c reference) bool { return c.via != 0 }); i >= firstCallers {
		s.Callers[firstCallers-1] = g.caller(calls[i], 1)
	}
	return s
}
