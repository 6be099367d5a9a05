package loader

import (
	"bytes"
	"slices"

	"graphside/internal/backend/cbm/evidence"
)

// maxNewNames bounds the names that the sources are searched for. Past it, all is read again.
const maxNewNames = 64

// reuse takes from an earlier load the edges that a reindex cannot have changed, and returns
// which files' edges must be read: those of the files that changed, that had an edge into one,
// or that hold a name which is now defined somewhere else than before.
func (l *loader) reuse(prev *memo, source source) (wanted []bool) {
	wanted = slices.Repeat([]bool{true}, len(l.files))
	if prev == nil {
		return wanted
	}
	// The nodes of an unchanged file are in the same order, whatever their ids.
	var now []int32
	same := make([]bool, len(prev.Ledger.Files))
	for old, was := range prev.Ledger.Files {
		f, ok := slices.BinarySearch(l.paths, prev.Ledger.Paths[old])
		same[old] = ok && was.hasNodesOf(l.files[f]) && was.hasTextOf(l.files[f])
		for i := range was.Count {
			if now = append(now, elsewhere); same[old] {
				now[len(now)-1] = l.files[f].First + i
			}
		}
		// Edges that were only assumed are read again once the server is known to hold the text.
		if same[old] && (!was.Assumed || l.files[f].Assumed) {
			wanted[f] = false
		}
	}

	names := l.movedNames(prev, same)
	if len(names) > maxNewNames {
		return slices.Repeat([]bool{true}, len(l.files))
	}
	for _, e := range prev.Edges {
		if from := now[e.From]; from != elsewhere && e.To != elsewhere && now[e.To] == elsewhere {
			wanted[l.defs[from].File] = true
		}
	}
	for f, path := range l.paths {
		if !wanted[f] && len(names) > 0 && l.files[f].Count > 0 {
			text := source.read(path)
			wanted[f] = text == nil || slices.ContainsFunc(names, func(name []byte) bool { return bytes.Contains(text, name) })
		}
	}

	l.edges = make([]evidence.Edge, 0, len(prev.Edges)+len(prev.Edges)/16)
	for _, e := range prev.Edges {
		if e.From = now[e.From]; e.From != elsewhere && !wanted[l.defs[e.From].File] {
			if e.To != elsewhere {
				e.To = now[e.To]
			}
			l.edges = append(l.edges, e)
		}
	}
	return wanted
}

// movedNames returns the names that a changed file has gained or lost.
func (l *loader) movedNames(prev *memo, same []bool) (names [][]byte) {
	type place struct{ path, name string }
	gained := map[place]int{}
	for f, path := range l.paths {
		if old, known := slices.BinarySearch(prev.Ledger.Paths, path); !known || !same[old] {
			for _, name := range l.namesIn(f) {
				gained[place{path, name}]++
			}
		}
	}
	for old, names := range prev.Names {
		for _, name := range names {
			if !same[old] {
				gained[place{prev.Ledger.Paths[old], name}]--
			}
		}
	}
	for p, n := range gained {
		if n != 0 {
			names = append(names, []byte(p.name))
		}
	}
	return names
}
