package mirror

import (
	"cmp"
	"maps"
	"slices"

	"graphside/internal/graph"
)

// A Layer is what has changed since a mirror was built.
type Layer struct {
	// Files replace the mirror's facts of the same paths.
	Files map[string]*graph.Facts
	// Stamps are the present ones of files whose content is still that of their facts.
	Stamps map[string]graph.Stamp
	// LeftOut replaces the mirror's.
	LeftOut map[string]graph.Gap
}

// A layering works out an Overlay. Until the added definitions are ranked, each has the number
// of its place in the builder, counted on from the mirror's nodes.
type layering struct {
	*Overlay
	builder
	// numbers holds the added definitions that can be referred to.
	numbers map[graph.ID]uint32
	// counted holds the pairs of a target and a referrer that have been counted.
	counted map[[2]uint32]bool
}

// Over returns the graph with a layer, which must not change afterwards. Its cost is one pass
// over the mirror's references, and otherwise that of the layer.
func (m *Mirror) Over(layer Layer) *Overlay {
	o := &Overlay{Layer: layer, base: m, first: uint32(len(m.nodes))}
	if len(layer.Files) == 0 {
		return o
	}
	o.hidden, o.changes, o.refs, o.earlier = newBitset(len(m.nodes)), map[uint32]degrees{}, map[uint32][]reference{}, map[uint32]uint32{}
	o.added = &Mirror{about: about{Exact: m.Exact}}
	l := &layering{Overlay: o, numbers: map[graph.ID]uint32{}, counted: map[[2]uint32]bool{}}
	l.addFiles()
	l.withdrawHidden()
	l.addReferences()
	l.rankAdded()
	return o
}

func (l *layering) addFiles() {
	l.replaced, l.unseen = newBitset(len(l.base.stamps)), map[string][]graph.Gap{}
	for _, path := range slices.Sorted(maps.Keys(l.Files)) {
		if file, known := l.base.paths.find(path); known {
			l.replaced.add(file)
		}
		f := *l.Files[path]
		f.Text = graph.Text{}
		_ = l.add(f) // a file with more references than a mirror may hold has no rows
		l.addUnseen(&f)
	}
	l.added.vias = l.sortVias()
	for id := range l.first {
		if l.replaced.has(l.base.nodes[id].file) {
			l.hidden.add(id)
		}
	}
	for i, d := range l.defs {
		if !d.Unlisted {
			l.numbers[d.ID] = l.first + uint32(i)
		}
	}
}

func (l *layering) addUnseen(f *graph.Facts) {
	for _, mention := range f.Unseen {
		gaps := l.unseen[mention.Name]
		if n := len(gaps); n == 0 || gaps[n-1].File != f.Path {
			gaps = append(gaps, graph.Gap{File: f.Path, Kind: graph.Unresolved, Detail: mention.Name})
		}
		last := &gaps[len(gaps)-1]
		last.Ranges, l.unseen[mention.Name] = append(last.Ranges, [2]int{int(mention.Line), int(mention.Line)}), gaps
	}
}

// withdrawHidden takes the hidden nodes' references out of the degrees, and passes those that
// other files make to them on to their successors.
func (l *layering) withdrawHidden() {
	for to := range uint32(l.base.Targets) {
		toHidden, successor, succeeded := l.hidden.has(to), uint32(0), false
		if toHidden {
			if successor, succeeded = l.numbers[l.base.ids[to]]; succeeded {
				l.earlier[successor] = to
			}
		}
		for _, r := range l.base.refsTo(to) {
			switch {
			case toHidden == l.hidden.has(r.from) || !l.isFirst(to, r):
			case !toHidden:
				l.shift(to, degrees{in: -1})
			case succeeded: // A field may have become a method, or the other way round.
				l.shift(successor, degrees{in: 1})
				if by := l.weightOf(successor) - l.weightOf(to); by != 0 {
					l.shift(r.from, degrees{out: by})
				}
			case l.base.tier(to) == listed:
				l.shift(r.from, degrees{out: -1})
			}
		}
	}
}

// isFirst reports whether a reference is the one that counts for its pair of definitions.
func (l *layering) isFirst(to uint32, r reference) bool {
	pair := [2]uint32{to, r.from}
	if !r.site.counts() || to == r.from || l.counted[pair] {
		return false
	}
	l.counted[pair] = true
	return true
}

func (l *layering) shift(id uint32, by degrees) {
	if id >= l.first {
		d := &l.defs[id-l.first]
		d.in, d.out = d.in+uint32(by.in), d.out+uint32(by.out)
		return
	}
	l.changes[id] = degrees{l.changes[id].in + by.in, l.changes[id].out + by.out}
}

func (l *layering) addReferences() {
	for _, link := range l.links {
		to, ok := l.numbers[graph.ID(link.to)]
		if !ok {
			if to, ok = l.base.numberOf(graph.ID(link.to)); !ok || l.hidden.has(to) {
				continue
			}
		}
		r := reference{l.first + link.from, link.site, link.via}
		if l.refs[to] = append(l.refs[to], r); l.isFirst(to, r) {
			l.shift(to, degrees{in: 1})
			l.shift(r.from, degrees{out: l.weightOf(to)})
		}
	}
}

// weightOf returns what a target adds to the out-degree of its referrer.
func (l *layering) weightOf(id uint32) int {
	if id >= l.first && l.defs[id-l.first].IsField() || id < l.first && l.base.tier(id) == field {
		return 0
	}
	return 1
}

// rankAdded makes a mirror of the added definitions, and gives them their final numbers.
func (l *layering) rankAdded() {
	order := l.rank(slices.Repeat([]bool{true}, len(l.defs)), &l.added.about)
	l.added.layFiles(l.files)
	l.added.layNodes(order, l.defs)
	l.added.suffixes = l.added.sortSuffixes()
	l.added.derive()

	places := make([]uint32, len(order))
	l.doubted = newBitset(len(order))
	for place, i := range order {
		if places[i] = uint32(place); l.defs[i].Doubted {
			l.doubted.add(uint32(place))
		}
	}
	final := func(id uint32) uint32 {
		if id < l.first {
			return id
		}
		return l.first + places[id-l.first]
	}
	refs, earlier := make(map[uint32][]reference, len(l.refs)), make(map[uint32]uint32, len(l.earlier))
	for to, sites := range l.refs {
		for i := range sites {
			sites[i].from = final(sites[i].from)
		}
		slices.SortFunc(sites, func(a, b reference) int { return cmp.Or(cmp.Compare(a.from, b.from), compareSites(a, b)) })
		refs[final(to)] = sites
	}
	l.later = make(map[uint32]uint32, len(l.earlier))
	for id, was := range l.earlier {
		earlier[final(id)], l.later[was] = was, final(id)
	}
	l.refs, l.earlier, l.moved = refs, earlier, newBitset(int(l.first))
	for id, by := range l.changes {
		if by.in != 0 {
			l.moved.add(id)
		}
	}
	l.reranked = slices.DeleteFunc(slices.Collect(l.moved.all()), func(id uint32) bool { return l.base.tier(id) != listed })
	slices.SortFunc(l.reranked, l.compare)
}
