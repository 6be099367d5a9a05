package mirror

import (
	"bytes"
	"slices"

	"graphside/internal/backend/cbm/evidence"
)

// maxNewNames bounds the names that the sources are searched for. Past it, all is read again.
const maxNewNames = 64

// reuse takes from an earlier mirror the edges that a reindex cannot have changed, and returns
// which files' edges must be read: those of the files that changed, that had an edge into one,
// or that hold a name which is now defined somewhere else than before.
func (l *loader) reuse(prev *Mirror, source source) (wanted []bool) {
	wanted = slices.Repeat([]bool{true}, len(l.files))
	if prev == nil {
		return wanted
	}
	// The nodes of an unchanged file are in the same order, whatever their ids.
	var now []int32
	same := make([]bool, len(prev.files))
	for old, was := range prev.files {
		path := prev.paths.at(uint32(old))
		f, ok := slices.BinarySearch(l.paths, path)
		same[old] = ok && l.asIndexed(path) && prev.asIndexed(path) &&
			l.files[f].stamp == was.stamp && l.files[f].digest == was.digest && l.files[f].count == was.count
		for i := range was.count {
			if now = append(now, elsewhere); same[old] {
				now[len(now)-1] = int32(l.files[f].first + i)
			}
		}
		if same[old] {
			wanted[f] = false
		}
	}

	names := l.movedNames(prev, same, wanted)
	if len(names) > maxNewNames {
		return slices.Repeat([]bool{true}, len(l.files))
	}
	for _, e := range prev.edges {
		if from := now[e.From]; from != elsewhere && e.To != elsewhere && now[e.To] == elsewhere {
			wanted[l.defs[from].File] = true
		}
	}
	for f, path := range l.paths {
		if !wanted[f] && len(names) > 0 && l.files[f].count > 0 {
			text := source.read(path)
			wanted[f] = text == nil || slices.ContainsFunc(names, func(name []byte) bool { return bytes.Contains(text, name) })
		}
	}

	l.edges = make([]evidence.Edge, 0, len(prev.edges)+len(prev.edges)/16)
	for _, e := range prev.edges {
		if e.From = now[e.From]; e.From != elsewhere && !wanted[l.defs[e.From].File] {
			if e.To != elsewhere {
				e.To = now[e.To]
			}
			l.edges = append(l.edges, e)
		}
	}
	return wanted
}

func (m *Mirror) wasClean(path string, now stamp) bool {
	id, known := m.paths.find(path)
	_, flawed := m.Flawed[path]
	return known && !flawed && m.files[id].stamp == now
}

// movedNames returns the names that a changed file has gained or lost.
func (l *loader) movedNames(prev *Mirror, same, changed []bool) (names [][]byte) {
	type place struct{ path, name string }
	gained := map[place]int{}
	for f, path := range l.paths {
		for _, d := range l.defsOf(f) {
			if changed[f] && l.isDefinition(d) {
				gained[place{path, d.Name}]++
			}
		}
	}
	for old := range uint32(len(same)) {
		for _, id := range prev.inFile(old) {
			if !same[old] {
				gained[place{prev.paths.at(old), prev.name(id)}]--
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
