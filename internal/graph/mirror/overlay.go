package mirror

import (
	"cmp"
	"context"
	"iter"
	"slices"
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
	// earlier holds the hidden node that an added one succeeds, whose callers in other files are now its own. later is the reverse.
	earlier, later map[uint32]uint32
	// refs holds the layer's references by target, in the order of their referrers' numbers.
	refs map[uint32][]reference
	// changes holds what the layer adds to the degrees of the mirror's nodes. Those whose
	// in-degree differs are moved, and reranked lists those of them that get rows, best first.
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
	t := newTracer(o, f.Shown, s, o.base, o.added)
	symbol := func(id uint32) graph.Symbol { return o.symbol(id, t) }
	if f.Fields {
		return matchAll(o.fieldsOf(f), f.Limit, symbol), nil
	}
	inBase, inAdded := o.base.accepted(f, s), o.added.accepted(f, s)
	inBase.subtract(o.hidden)
	if f.Lines != nil {
		inAdded.subtract(o.doubted)
	}
	if f.Meant && t != nil {
		t.keepMeant(inBase, 0)
		t.keepMeant(inAdded, o.first)
	}

	var top []uint32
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

	matches := matchAll(top, f.Limit, symbol)
	matches.Total = inBase.count() + inAdded.count()
	exact := o.base.exact(f.Terms, inBase)
	for _, id := range o.added.exact(f.Terms, inAdded) {
		exact = append(exact, o.first+id)
	}
	if len(exact) > 0 {
		matches.Exact = symbolAmong(matches.Top, top, slices.MinFunc(exact, o.compare), symbol)
	}
	return matches, nil
}

func (o *Overlay) fieldsOf(f graph.Filter) []uint32 {
	ids := slices.DeleteFunc(o.base.fieldsOf(f), o.hidden.has)
	for _, id := range o.added.fieldsOf(f) {
		ids = append(ids, o.first+id)
	}
	slices.SortFunc(ids, o.compare)
	return ids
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
	ranked := func(id uint32) (tier, graph.Symbol) {
		m, number := o.at(id)
		n := &m.nodes[number]
		return m.tier(number), graph.Symbol{Name: m.names.at(n.name), File: m.paths.at(n.file), Start: int(n.start), In: int(n.in) + o.changes[id].in}
	}
	aTier, x := ranked(a)
	bTier, y := ranked(b)
	return cmp.Or(cmp.Compare(aTier, bTier), graph.Compare(x, y), cmp.Compare(a, b))
}

// CountNamed is as for a Mirror.
func (o *Overlay) CountNamed(name string) int {
	n := o.added.CountNamed(name)
	o.base.eachNamed(lookup.Term{Text: lookup.Bare(name), Start: true, End: true}, func(id uint32) {
		if !o.hidden.has(id) {
			n++
		}
	})
	return n
}

func (o *Overlay) bareSymbol(id uint32) graph.Symbol {
	m, number := o.at(id)
	s := m.bareSymbol(number)
	if s.In, s.Out = s.In+o.changes[id].in, s.Out+o.changes[id].out; m.Exact {
		s.RawIn, s.RawOut = s.In, s.Out
	}
	s.Handle, s.Stale = handleOf(id), m == o.added && o.doubted.has(number)
	return s
}

func (o *Overlay) symbol(id uint32, t *tracer) graph.Symbol {
	s := o.bareSymbol(id)
	s.Reach, s.UnresolvedCount = o.reach(id), o.countUnresolved(id)
	for _, gap := range o.unseen[lookup.Bare(s.Name)] {
		// An edit may have just exported it.
		if language.MayRefer(gap.File, s.File) {
			s.Unseen = append(s.Unseen, gap)
		}
	}
	return withCallers(s, o, id, t)
}
