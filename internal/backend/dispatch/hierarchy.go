package dispatch

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"graphside/internal/graph"
)

// A hierarchy says which members of a project stand in for which.
type hierarchy struct {
	// families holds those of the members that are overridden.
	families map[graph.ID]family
	// fits holds the contracts that a class fits without saying so, and their methods for each of its own.
	fits   map[graph.ID][]graph.ID
	shapes *shapes
}

type family struct {
	name, owner string
	// overrides holds all of them, however far down.
	overrides []graph.ID
}

// shapeOf digests all that a hierarchy takes from a file.
func (f *File) shapeOf() uint64 {
	var text []byte
	for i := range f.Defs {
		if d := &f.Defs[i]; isClass(d) || isMember(d) {
			text = append(binary.LittleEndian.AppendUint64(text, uint64(d.ID)), d.Label...)
		}
	}
	for _, r := range f.Refs {
		if r.Kind == graph.Implements || r.Kind == graph.Inherits {
			text = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(text, uint64(f.Defs[r.From].ID)), uint64(r.To))
		}
	}
	for _, l := range f.Literals {
		if slices.ContainsFunc(l.Keys, func(key Key) bool { return key.Method != 0 }) {
			for _, key := range l.Keys {
				text = binary.LittleEndian.AppendUint64(append(text, key.Name...), uint64(f.Defs[key.Method].ID))
			}
		}
	}
	for _, i := range slices.Concat(f.Contracts, f.Optional) {
		text = binary.LittleEndian.AppendUint64(text, uint64(f.Defs[i].ID))
	}
	return xxhash.Sum64(text)
}

func newHierarchy(files map[string]*linked) *hierarchy {
	h := &hierarchy{families: map[graph.ID]family{}, fits: map[graph.ID][]graph.ID{}}
	members, direct := map[graph.ID]*graph.Def{}, map[graph.ID][]graph.ID{}
	for _, f := range files {
		for i := range f.Defs {
			if d := &f.Defs[i]; isMember(d) {
				members[d.ID] = d
			}
		}
	}
	for _, f := range files {
		for _, r := range f.Refs {
			// Code may also implement a member in passing, as an object that it hands over does.
			if from := &f.Defs[r.From]; r.Kind == graph.Implements && isMember(from) && members[r.To] != nil && members[r.To].Name == from.Name {
				direct[r.To] = append(direct[r.To], from.ID)
			}
		}
	}
	declared, classes := maps.Clone(direct), classesOf(files)
	standsIn := func(have, want graph.ID) {
		if !slices.Contains(h.fits[have], want) && !slices.Contains(allBelow(declared, want), have) {
			h.fits[have], direct[want] = append(h.fits[have], want), append(slices.Clip(direct[want]), have)
		}
	}
	eachFit(classes, func(c, contract *class, methods [][2]graph.ID) {
		if !slices.Contains(c.lineage(), contract) {
			h.fits[c.ID] = append(h.fits[c.ID], contract.ID)
		}
		for _, pair := range methods {
			standsIn(pair[0], pair[1])
		}
	})
	for _, c := range classes {
		c.eachMixedIn(standsIn)
	}
	h.shapes = newShapes(classes)
	for _, f := range files {
		h.shapes.eachMember(&f.File, func(_ Literal, key Key, m member) {
			if key.Method != 0 {
				direct[m.ID] = append(direct[m.ID], f.Defs[key.Method].ID)
			}
		})
	}
	for id := range direct {
		h.families[id] = family{members[id].Name, members[id].Owner, allBelow(direct, id)}
	}
	return h
}

func allBelow(direct map[graph.ID][]graph.ID, base graph.ID) []graph.ID {
	if direct[base] == nil {
		return nil
	}
	below, seen := []graph.ID{base}, map[graph.ID]bool{base: true}
	for i := 0; i < len(below); i++ {
		for _, id := range direct[below[i]] {
			if !seen[id] {
				below, seen[id] = append(below, id), true
			}
		}
	}
	slices.Sort(below[1:])
	return below[1:]
}
