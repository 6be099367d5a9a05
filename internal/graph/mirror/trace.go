package mirror

import (
	"cmp"
	"slices"

	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// summedCallers bounds the work for Trace.CallerSum. A change among later callers alters only their count in a block.
const summedCallers = 32

// A tracer relates the definitions of a graph to the lines that a result shows.
type tracer struct {
	callGraph
	// layers are the mirrors that hold the graph's nodes.
	layers []shownIn
}

// shownIn holds the shown lines by the numbers that one mirror has for their files.
type shownIn struct {
	mirror *Mirror
	files  bitset
	hits   map[uint32][]lookup.Hit
}

// newTracer returns nil if no lines are shown.
func newTracer(g callGraph, shown graph.Shown, s *scratch, mirrors ...*Mirror) *tracer {
	if shown == nil {
		return nil
	}
	t := &tracer{callGraph: g}
	for _, m := range mirrors {
		layer := shownIn{m, s.set(len(m.stamps)), make(map[uint32][]lookup.Hit, len(shown))}
		for path, hits := range shown {
			if file, known := m.paths.find(path); known {
				layer.files.add(file)
				layer.hits[file] = hits
			}
		}
		t.layers = append(t.layers, layer)
	}
	return t
}

// hitsBeside returns the shown lines of a node's file.
func (t *tracer) hitsBeside(id uint32) []lookup.Hit {
	m, number := t.at(id)
	for i := range t.layers {
		if layer, file := &t.layers[i], m.fileOf[number]; layer.mirror == m && layer.files.has(file) {
			return layer.hits[file]
		}
	}
	return nil
}

func (t *tracer) shows(r reference) bool {
	hits := t.hitsBeside(r.from)
	return hits != nil && len(graph.Between(hits, r.site.line(), r.site.line())) > 0
}

// names reports whether the site spells its target. A call through an interface only may run it.
func (s site) names() bool {
	return s.ref().Certainty >= graph.Likely && s.kind() != graph.Implements
}

// keepMeant drops the definitions that no shown line declares or refers to. They are numbered from first.
func (t *tracer) keepMeant(found bitset, first uint32) {
	for number := range found.all() {
		id := first + number
		if hits := t.hitsBeside(id); hits != nil {
			m, _ := t.at(id)
			s := m.bareSymbol(number)
			if _, declared := s.Declaration(hits); declared {
				continue
			}
		}
		if !slices.ContainsFunc(t.refsTo(id), func(r reference) bool { return r.site.names() && t.shows(r) }) {
			found.remove(number)
		}
	}
}

// trace gives a symbol its Trace, and the first of the callers that are not shown, those outside tests first.
func (t *tracer) trace(s *graph.Symbol, id uint32, calls []reference) {
	s.Trace = &graph.Trace{}
	shown := map[uint32]bool{}
	for _, r := range t.refsTo(id) {
		if !t.shows(r) {
			continue
		}
		if shown[r.from] = shown[r.from] || r.site.calls(s.Label); r.site.names() {
			m, number := t.at(r.from)
			s.Trace.Hits = append(s.Trace.Hits, graph.Site{Place: graph.Place{File: m.path(number), Line: r.site.line()}, Sure: r.site.doubt() == 0})
		}
	}
	slices.SortStableFunc(s.Trace.Hits, func(a, b graph.Site) int { return cmp.Or(graph.ComparePlaces(a.Place, b.Place), doubtOf(a)-doubtOf(b)) })
	s.Trace.Hits = slices.CompactFunc(s.Trace.Hits, func(a, b graph.Site) bool { return a.Place == b.Place })

	var inSource, inTests []reference
	for i, c := range calls {
		m, number := t.at(c.from)
		if i < summedCallers {
			s.Trace.CallerSum += m.ids[number]
		}
		switch {
		case t.hitsBeside(c.from) != nil && shown[c.from]:
			if c.site.sure() {
				s.Trace.SureShown++
			} else {
				s.Trace.UnsureShown++
			}
		case len(inSource) == firstCallers:
		case !m.tests.has(m.fileOf[number]):
			inSource = append(inSource, c)
		case len(inTests) < firstCallers:
			inTests = append(inTests, c)
		}
	}
	first := slices.Concat(inSource, inTests)
	s.Callers = make([]graph.Caller, min(len(first), firstCallers))
	for i := range s.Callers {
		s.Callers[i] = t.caller(first[i], 1)
	}
	s.Trace.OnlyTestsLeft, s.Trace.HasNamesakes = len(inSource) == 0 && len(inTests) > 0, t.CountNamed(s.Name) > 1
}

func doubtOf(s graph.Site) int {
	if s.Sure {
		return 0
	}
	return 1
}
