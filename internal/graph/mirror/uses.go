package mirror

import (
	"context"
	"slices"

	"graphside/internal/graph"
)

// A use is a sure reference, stored under the file that makes it.
type use struct {
	to   uint32
	site site
}

// usesByFile turns the references round. Those of one file stay in the order of their targets.
type usesByFile struct {
	uses   []use
	starts []uint32
}

func (r reference) isUse() bool { return r.site.doubt() == 0 && r.site.names() }

func (m *Mirror) indexUses() usesByFile {
	each := func(visit func(file uint32, u use)) {
		for to := range uint32(m.Listed) {
			for _, r := range m.refsTo(to) {
				if r.isUse() {
					visit(m.nodes[r.from].file, use{to, r.site})
				}
			}
		}
	}
	starts := make([]uint32, len(m.stamps)+2)
	each(func(file uint32, _ use) { starts[file+2]++ })
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	uses := make([]use, starts[len(starts)-1])
	each(func(file uint32, u use) {
		uses[starts[file+1]] = u
		starts[file+1]++
	})
	return usesByFile{uses, starts}
}

func (m *Mirror) usesIn(path string) []use {
	file, known := m.paths.find(path)
	if !known {
		return nil
	}
	index := m.uses()
	return index.uses[index.starts[file]:index.starts[file+1]]
}

// UsedBy lists the definitions that some lines of a file surely refer to, best first.
func (m *Mirror) UsedBy(_ context.Context, file string, from, to int) ([]graph.Use, error) {
	return listUses(m.usesIn(file), from, to, m.bareSymbol), nil
}

// listUses takes uses in which those of one target stand together.
func listUses(all []use, from, to int, symbol func(id uint32) graph.Symbol) []graph.Use {
	var kept []use
	for _, u := range all {
		switch line, last := u.site.line(), len(kept)-1; {
		case line < from || line > to:
		case last < 0 || kept[last].to != u.to:
			kept = append(kept, u)
		case u.site.isCall():
			kept[last] = u
		}
	}
	uses := make([]graph.Use, len(kept))
	for i, u := range kept {
		uses[i] = graph.Use{Symbol: symbol(u.to), Called: u.site.isCall()}
	}
	return uses
}

func (s site) isCall() bool { return s.kind() == graph.Call || s.kind() == graph.Inherits }

// UsedBy is as for a Mirror.
func (o *Overlay) UsedBy(ctx context.Context, file string, from, to int) ([]graph.Use, error) {
	if o.added == nil {
		return o.base.UsedBy(ctx, file, from, to)
	}
	var uses []use
	if o.Files[file] != nil {
		uses = o.usesInLayer(file)
	} else {
		uses = o.usesInBase(file)
	}
	uses = slices.DeleteFunc(uses, func(u use) bool {
		m, number := o.at(u.to)
		return u.site.line() < from || u.site.line() > to || m.tier(number) != listed
	})
	slices.SortFunc(uses, func(a, b use) int { return o.compare(a.to, b.to) })
	return listUses(uses, from, to, o.bareSymbol), nil
}

func (o *Overlay) usesInLayer(path string) (uses []use) {
	file, known := o.added.paths.find(path)
	for to, refs := range o.refs {
		for _, r := range refs {
			if known && o.added.nodes[r.from-o.first].file == file && r.isUse() {
				uses = append(uses, use{to, r.site})
			}
		}
	}
	return uses
}

// usesInBase passes the uses of hidden definitions on to their successors.
func (o *Overlay) usesInBase(path string) (uses []use) {
	for _, u := range o.base.usesIn(path) {
		if successor, succeeded := o.later[u.to]; succeeded {
			uses = append(uses, use{successor, u.site})
		} else if !o.hidden.has(u.to) {
			uses = append(uses, u)
		}
	}
	return uses
}
