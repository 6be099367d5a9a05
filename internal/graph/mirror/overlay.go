package mirror

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"sync"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// An Overlay answers as a mirror would that was built with a Layer's facts in place of its own.
// It is immutable too. The layer's definitions are numbered on from the mirror's.
type Overlay struct {
	Layer
	base *Mirror
	// added holds the layer's definitions without their references, and is nil if it has no files.
	added *Mirror
	first uint32
	// hidden are the mirror's nodes in the layer's files, and doubted those of added whose lines are not known.
	hidden, doubted bitset
	// earlier holds the hidden node that an added one succeeds, whose callers in other files are now its own.
	earlier map[uint32]uint32
	// calls holds the layer's call sites by target, in the order of their callers' numbers.
	calls map[uint32][]reference
	// changes holds what the layer adds to the degrees of the mirror's nodes. Those whose
	// in-degree differs are moved, and reranked lists them best first.
	changes  map[uint32]degrees
	moved    bitset
	reranked []uint32
	// replaced are the mirror's files that the layer has.
	replaced bitset
	unseen   map[string][]graph.Gap
	reaches  sync.Map
}

type degrees struct{ in, out int }

var _ graph.Source = (*Overlay)(nil)

// Mirror returns what lies under the layer.
func (o *Overlay) Mirror() *Mirror { return o.base }

// Symbols counts the definitions.
func (o *Overlay) Symbols() int {
	all, _ := o.Match(context.Background(), graph.Filter{}) // it never fails
	return all.Total
}

// Record returns what is known of a file.
func (o *Overlay) Record(file string) (r Record, known bool) {
	if f := o.Files[file]; f != nil {
		r, known = RecordOf(f), !f.IsGone()
	} else {
		r, known = o.base.Record(file)
	}
	r.Stamp = cmp.Or(o.Stamps[file], r.Stamp)
	return r, known
}

// Holds reports whether a file is indexed.
func (o *Overlay) Holds(file string) bool {
	r, known := o.Record(file)
	return known && r.IsIndexed()
}

// Gaps is as for a Mirror.
func (o *Overlay) Gaps(ctx context.Context, files []string) ([]graph.Gap, error) {
	return coverage{o.base.Of, o.LeftOut, o.Record}.gaps(ctx, files)
}

// Match takes the best of three lists that are each in rank order: the mirror's definitions
// that have kept their rank, those that have not, and the layer's.
func (o *Overlay) Match(ctx context.Context, f graph.Filter) (graph.Matches, error) {
	if o.added == nil {
		return o.base.Match(ctx, f)
	}
	s := borrow()
	defer s.release()
	inBase, inAdded := o.base.accepted(f, s), o.added.accepted(f, s)
	inBase.subtract(o.hidden)
	if f.Lines != nil {
		inAdded.subtract(o.doubted)
	}

	var top, exact []uint32
	take := func(ids iter.Seq[uint32], offset uint32, wanted func(id uint32) bool) {
		room := f.Limit
		for id := range ids {
			if room <= 0 {
				break
			} else if wanted(id) {
				top, room = append(top, offset+id), room-1
			}
		}
	}
	take(inBase.all(), 0, func(id uint32) bool { return !o.moved.has(id) })
	take(slices.Values(o.reranked), 0, inBase.has)
	take(inAdded.all(), o.first, inAdded.has)
	slices.SortFunc(top, o.compare)

	matches := graph.Matches{Total: inBase.count() + inAdded.count(), Top: make([]graph.Symbol, min(len(top), max(f.Limit, 0)))}
	for i := range matches.Top {
		matches.Top[i] = o.symbol(top[i])
	}
	o.base.eachExact(f.Terms, inBase, func(id uint32) { exact = append(exact, id) })
	o.added.eachExact(f.Terms, inAdded, func(id uint32) { exact = append(exact, o.first+id) })
	if len(exact) > 0 {
		matches.Exact = new(o.symbol(slices.MinFunc(exact, o.compare)))
	}
	return matches, nil
}

// accepted returns all the definitions that a filter accepts.
func (m *Mirror) accepted(f graph.Filter, s *scratch) bitset {
	found, narrowed := m.candidates(f, s)
	if narrowed {
		m.confine(found, f.Scope, s)
		return found
	}
	found = s.set(m.Listed)
	m.eachNear(f.Scope, func(file uint32) {
		if ids := m.inFile(file); len(ids) > 0 && f.Scope.Contains(m.paths.at(file)) {
			for _, id := range ids {
				found.add(id)
			}
		}
	})
	return found
}

// at returns the mirror that holds a node, and its number there.
func (o *Overlay) at(id uint32) (*Mirror, uint32) {
	if id < o.first {
		return o.base, id
	}
	return o.added, id - o.first
}

func (o *Overlay) keepsRank(id uint32) bool { return id < o.first && !o.moved.has(id) }

// compare gives the order of a fresh mirror's numbers.
func (o *Overlay) compare(a, b uint32) int {
	if o.keepsRank(a) && o.keepsRank(b) {
		return cmp.Compare(a, b)
	}
	ranked := func(id uint32) graph.Symbol {
		m, number := o.at(id)
		n := &m.nodes[number]
		s := graph.Symbol{Name: m.names.at(n.name), File: m.paths.at(n.file), Start: int(n.start), In: int(n.in) + o.changes[id].in}
		if int(number) >= m.Listed {
			s.In = -1
		}
		return s
	}
	return cmp.Or(graph.Compare(ranked(a), ranked(b)), cmp.Compare(a, b))
}

func (o *Overlay) symbol(id uint32) graph.Symbol {
	m, number := o.at(id)
	s := m.bareSymbol(number)
	if s.In, s.Out = s.In+o.changes[id].in, s.Out+o.changes[id].out; m.Exact {
		s.RawIn, s.RawOut = s.In, s.Out
	}
	s.Reach, s.Stale = o.reach(id), m == o.added && o.doubted.has(number)
	s.UnresolvedCount = o.countUnresolved(s.Name)
	for _, gap := range o.unseen[lookup.Bare(s.Name)] {
		if language.Family(gap.File) == language.Family(s.File) {
			s.Unseen = append(s.Unseen, gap)
		}
	}
	return withCallers(s, o, id)
}

// Callers lists the callers of a symbol from this overlay's Match.
func (o *Overlay) Callers(ctx context.Context, of graph.Symbol, depth int) ([]graph.Caller, error) {
	if o.added == nil {
		return o.base.Callers(ctx, of, depth)
	}
	id, err := strconv.ParseUint(of.Handle, 10, 32)
	m, number := o.at(uint32(id))
	if err != nil || int(number) >= m.Listed || m.name(number) != of.Name {
		return nil, fmt.Errorf("%q is no symbol of this overlay", of.Name)
	}
	return walkCallers(ctx, o, o.nodes(), uint32(id), depth)
}

func (o *Overlay) nodes() int { return int(o.first) + len(o.added.nodes) }

// inBase returns the mirror's node whose references from unchanged files are those of id.
func (o *Overlay) inBase(id uint32) (uint32, bool) {
	if id < o.first {
		return id, true
	}
	was, ok := o.earlier[id]
	return was, ok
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
	sites := o.calls[id]
	for i, c := range sites {
		if i == 0 || c.from != sites[i-1].from {
			visit(c)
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
	caller := m.caller(reference{number, c.site}, hop)
	caller.Stale = m == o.added && o.doubted.has(number)
	return caller
}

func (o *Overlay) callLines(id uint32, call reference) (lines []int) {
	if call.from < o.first {
		was, _ := o.inBase(id)
		return o.base.callLines(was, call)
	}
	for _, c := range o.calls[id] {
		if c.from == call.from && c.site.line() > 0 {
			lines = append(lines, c.site.line())
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// reach is counted when it is first asked for, since one new call can alter that of thousands.
func (o *Overlay) reach(id uint32) int {
	if known, ok := o.reaches.Load(id); ok {
		return known.(int)
	}
	seen, queue := newBitset(o.nodes()), []uint32{id}
	seen.add(id)
	for hop, done := 0, 0; hop < reachHops; hop++ {
		for end := len(queue); done < end; done++ {
			o.eachCall(queue[done], func(c reference) {
				if c.site.sure() && !seen.has(c.from) {
					seen.add(c.from)
					queue = append(queue, c.from)
				}
			})
		}
	}
	o.reaches.Store(id, len(queue)-1)
	return len(queue) - 1
}
