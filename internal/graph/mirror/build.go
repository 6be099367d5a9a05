package mirror

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"graphside/internal/graph"
)

// The size of the largest mirror, which would hold about 200 MB.
const (
	maxNodes = 1_000_000
	maxRefs  = 8_000_000
)

// A builder gathers a project's facts, in any order.
type builder struct {
	files []addedFile
	defs  []addedDef
	links []link
	gaps  []graph.Gap
	// vias holds each reference's via, in the order of their arrival until they are laid out.
	vias map[string]uint32
}

type addedFile struct {
	path  string
	stamp graph.Stamp
	text  graph.Text

	unresolved []graph.Mention
}

type addedDef struct {
	graph.Def
	path    string
	in, out uint32
}

// A link is a reference between two of the builder's defs.
type link struct {
	// to is the target's ID at first, and then its number.
	to uint64
	reference
}

// Build makes a mirror of the facts that load hands over. progress may be nil.
func Build(ctx context.Context, p graph.Project, progress func(string), load func(graph.Receiver) (graph.Summary, error)) (*Mirror, error) {
	b := &builder{}
	to := graph.Receiver{Progress: progress, Add: b.add, Restart: func() { *b = builder{} }}
	if progress == nil {
		to.Progress = func(string) {}
	}
	summary, err := load(to)
	if err != nil {
		return nil, err
	}
	return b.finish(ctx, p, summary)
}

// add takes one file's facts. Past the mirror's limits it fails with graph.ErrTooLarge.
func (b *builder) add(f graph.Facts) error {
	if len(b.defs)+len(f.Defs) > maxNodes || len(b.links)+len(f.Refs) > maxRefs {
		return fmt.Errorf("%w: it has over %d definitions or %d references", graph.ErrTooLarge, maxNodes, maxRefs)
	}
	for _, r := range f.Refs {
		if r.From < 0 || int(r.From) >= len(f.Defs) {
			return fmt.Errorf("the facts of %q have a reference from no definition", f.Path)
		}
		b.links = append(b.links, link{uint64(r.To), reference{uint32(len(b.defs)) + uint32(r.From), siteOf(r), b.via(f.ViaOf(r))}})
	}
	for _, d := range f.Defs {
		b.defs = append(b.defs, addedDef{Def: d, path: f.Path})
	}
	if b.files = append(b.files, addedFile{f.Path, f.Stamp, f.Text, f.Unresolved}); f.Gap != nil {
		b.gaps = append(b.gaps, *f.Gap)
	}
	return nil
}

func (b *builder) via(name string) uint32 {
	if b.vias == nil {
		b.vias = map[string]uint32{"": 0}
	}
	if _, known := b.vias[name]; !known {
		b.vias[name] = uint32(len(b.vias))
	}
	return b.vias[name]
}

// sortVias numbers the links' vias by their names, so that the order of the files makes no difference.
func (b *builder) sortVias() table {
	names, final := slices.Sorted(maps.Keys(b.vias)), make([]uint32, len(b.vias))
	for i, name := range names {
		final[b.vias[name]] = uint32(i)
	}
	for i := range b.links {
		b.links[i].via = final[b.links[i].via]
	}
	return newTable(names[min(len(names), 1):])
}

// finish ranks the definitions and lays the mirror out.
func (b *builder) finish(ctx context.Context, p graph.Project, s graph.Summary) (*Mirror, error) {
	m := &Mirror{memo: s.Memo, about: about{Of: p, Indexed: s.Generation, Exact: s.Exact, Flawed: byPath(b.gaps), LeftOut: byPath(s.LeftOut)}}
	m.vias, m.Scanned = b.sortVias(), map[string]bool{}
	for _, gap := range b.gaps {
		if gap.Scanned {
			m.Scanned[gap.File] = true
		}
	}
	b.resolveTargets()
	order := b.rank(b.countDegrees(), &m.about)
	m.layFiles(b.files)
	m.layNodes(order, b.defs)
	m.layReferences(order, len(b.defs), b.links)
	*b = builder{} // frees it before the next large step
	m.suffixes = m.sortSuffixes()
	m.derive()
	m.countUnresolved()
	if err := m.countReach(ctx); err != nil {
		return nil, err
	}
	return m, nil
}

func byPath(gaps []graph.Gap) map[string]graph.Gap {
	all := make(map[string]graph.Gap, len(gaps))
	for _, gap := range gaps {
		all[gap.File] = gap
	}
	return all
}

// resolveTargets numbers the links' targets, drops the links to no definition, and sorts the rest.
func (b *builder) resolveTargets() {
	numbers := make(map[graph.ID]uint32, len(b.defs))
	for i, d := range b.defs {
		if !d.Unlisted {
			numbers[d.ID] = uint32(i)
		}
	}
	kept := b.links[:0]
	for _, l := range b.links {
		if to, ok := numbers[graph.ID(l.to)]; ok {
			kept = append(kept, link{uint64(to), l.reference})
		}
	}
	slices.SortFunc(kept, func(a, b link) int {
		return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.from, b.from), compareSites(a.reference, b.reference))
	})
	b.links = slices.Compact(kept)
}

// countDegrees counts each pair of definitions once, and returns which of them refer to anything.
func (b *builder) countDegrees() (refers []bool) {
	refers = make([]bool, len(b.defs))
	var last *link
	for i := range b.links {
		l := &b.links[i]
		refers[l.from] = true
		if repeat := last != nil && last.to == l.to && last.from == l.from; !repeat && l.site.counts() && uint64(l.from) != l.to {
			if b.defs[l.to].in++; !b.defs[l.to].IsField() {
				b.defs[l.from].out++
			}
			last = l
		}
	}
	return refers
}

// rank returns the definitions by tier, each best first, and notes where the tiers end. Of the
// unlisted code it keeps what refers to anything.
func (b *builder) rank(refers []bool, ends *about) (order []uint32) {
	var tiers [unlisted + 1][]uint32
	for i := range b.defs {
		if t := tierOf(&b.defs[i].Def); t != unlisted || refers[i] {
			tiers[t] = append(tiers[t], uint32(i))
		}
	}
	symbol := func(i uint32) graph.Symbol {
		d := &b.defs[i]
		return graph.Symbol{Name: d.Name, File: d.path, Start: int(d.Start), In: int(d.in)}
	}
	for _, ids := range tiers {
		slices.SortFunc(ids, func(x, y uint32) int { return cmp.Or(graph.Compare(symbol(x), symbol(y)), cmp.Compare(x, y)) })
	}
	ends.Listed, ends.Targets = len(tiers[listed]), len(tiers[listed])+len(tiers[field])
	return slices.Concat(tiers[:]...)
}
