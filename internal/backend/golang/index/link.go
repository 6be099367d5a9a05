package index

import (
	"cmp"
	"slices"

	"graphside/internal/graph"
)

// link gives each file's references their targets, and passes its facts to add.
// The result does not depend on the order of the files.
func link(files []*file, add func(graph.Facts) error) error {
	slices.SortFunc(files, func(a, b *file) int { return cmp.Compare(a.Path, b.Path) })
	ids, types := map[site]graph.ID{}, newImplementations()
	var indirect []indirectCall
	for _, f := range files {
		f.Identify()
		for i, d := range f.declarations {
			if ids[site{f.Path, d.offset}] = f.Defs[i].ID; d.methods != nil && !d.methods.abstract {
				types.add(concrete{origin{f, int32(i)}, d.methods})
			}
		}
		indirect = append(indirect, f.indirect...)
	}
	for _, f := range files {
		for i, d := range f.declarations {
			if d.methods != nil && d.methods.abstract && !d.methods.constraint {
				for _, c := range types.of(d.methods) {
					c.refer(graph.Ref{To: f.Defs[i].ID, Line: c.file.Defs[c.def].Start, Kind: graph.Implements, Certainty: graph.Sure})
				}
			}
		}
	}
	types.dispatch(indirect, ids, maxDispatch)

	for _, f := range files {
		for _, u := range f.uses {
			if to, ok := ids[u.to]; ok {
				origin{f, u.from}.refer(graph.Ref{To: to, Line: u.line, Kind: u.kind, Certainty: graph.Sure})
			}
		}
		f.recordGap()
		if err := add(f.Facts); err != nil {
			return err
		}
		*f = file{} // a large tree's references are not held twice
	}
	return nil
}
