package mirror

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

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

func (m *Mirror) layFiles(files []addedFile) {
	slices.SortFunc(files, func(a, b addedFile) int { return strings.Compare(a.path, b.path) })
	paths := make([]string, len(files))
	m.stamps, m.texts = make([]graph.Stamp, len(files)), make([]text, len(files))
	lines, end := make([][]uint16, len(files)), 0
	for i, f := range files {
		end += len(f.text.Lines)
		paths[i], m.stamps[i], m.texts[i], lines[i] = f.path, f.stamp, text{f.text.Sum, uint64(end)}, f.text.Lines
	}
	m.lines = slices.Concat(lines...)
	m.paths = newTable(paths)
	m.layMentions(files)
}

func (m *Mirror) layNodes(order []uint32, defs []addedDef) {
	names, labels := map[string]uint32{}, map[string]uint32{}
	for _, id := range order {
		names[defs[id].Name], names[defs[id].Owner], labels[defs[id].Label] = 0, 0, 0
	}
	m.names, m.Labels = newTable(number(names)), number(labels)
	m.nodes, m.ids = make([]node, len(order)), make([]graph.ID, len(order))
	for i, id := range order {
		d := &defs[id]
		n := node{
			name: names[d.Name], owner: names[d.Owner], label: labels[d.Label], start: uint32(d.Start), end: uint32(d.End), head: d.Head,
			audience: uint32(d.Audience), in: d.in, out: d.out, rawIn: uint32(d.RawIn), rawOut: uint32(d.RawOut),
		}
		if n.file, _ = m.paths.find(d.path); m.Exact {
			n.rawIn, n.rawOut = n.in, n.out
		}
		m.nodes[i], m.ids[i] = n, d.ID
	}
}

// number gives each key its place in order, and returns them in that order.
func number(places map[string]uint32) []string {
	keys := slices.Sorted(maps.Keys(places))
	for i, key := range keys {
		places[key] = uint32(i)
	}
	return keys
}

// layReferences stores the links, which are sorted by target, in the order of the nodes.
func (m *Mirror) layReferences(order []uint32, defs int, links []link) {
	place := make([]uint32, defs)
	for i, id := range order {
		place[id] = uint32(i)
	}
	m.refs = make([]reference, 0, len(links))
	var incoming []reference
	for id, was := range order {
		at, _ := slices.BinarySearchFunc(links, uint64(was), func(l link, to uint64) int { return cmp.Compare(l.to, to) })
		for incoming = incoming[:0]; at < len(links) && links[at].to == uint64(was); at++ {
			incoming = append(incoming, reference{place[links[at].from], links[at].site, links[at].via})
		}
		m.appendIncoming(uint32(id), incoming)
	}
}

// appendIncoming stores the references to one node, given with each referrer's best site first.
func (m *Mirror) appendIncoming(id uint32, incoming []reference) {
	start, rest, label := len(m.refs), incoming[:0], m.label(id)
	for _, r := range incoming {
		if repeat := len(m.refs) > start && m.refs[len(m.refs)-1].from == r.from; r.site.calls(label) && r.from != id && !repeat {
			m.refs = append(m.refs, r)
		} else {
			rest = append(rest, r)
		}
	}
	slices.SortFunc(m.refs[start:], m.compareCalls)
	m.nodes[id].callsEnd = uint32(len(m.refs))
	m.refs = append(m.refs, rest...)
	m.nodes[id].refsEnd = uint32(len(m.refs))
}
