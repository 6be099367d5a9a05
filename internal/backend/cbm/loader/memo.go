package loader

import (
	"bytes"
	"encoding/gob"
	"slices"

	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/backend/cbm/reply"
	"graphside/internal/graph"
)

// A memo is what one load leaves for the next: the server's edges, and enough about each file
// to tell whether they still hold. It is stored in the mirror, under the mirror's version.
type memo struct {
	Server string
	// Paths, Files and Names, which are those of the definitions, have one entry for each file.
	Paths []string
	Files []file
	Names [][]string
	// Edges are between nodes in the order of loading.
	Edges []evidence.Edge
}

type file struct {
	// Stamp is graph.Outdated if the file had changed since the server read it.
	Stamp graph.Stamp
	// Digest covers the file's nodes, which are Count from First in the order of loading.
	Digest       uint64
	First, Count int32
	// Flawed says that it has a gap, and Untracked that the server does not follow its changes.
	Flawed, Untracked bool
}

func (f file) asIndexed() bool { return f.Stamp != graph.Outdated }

func (l *loader) namesIn(f int) (names []string) {
	for _, d := range l.defsOf(f) {
		if reply.IsDefinition(d.Label, l.paths[f]) {
			names = append(names, d.Name)
		}
	}
	return names
}

func (l *loader) encodeMemo(server string) ([]byte, error) {
	m := memo{Server: server, Paths: l.paths, Files: l.files, Edges: l.edges}
	for f := range l.files {
		m.Names = append(m.Names, l.namesIn(f))
	}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(m)
	return bytes.Clone(data.Bytes()), err // without the buffer's spare room
}

// decodeMemo returns nil for a memo that is missing, damaged or from another server.
func decodeMemo(data []byte, server string) *memo {
	var m memo
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&m) != nil || m.Server != server || len(m.Files) != len(m.Paths) || len(m.Names) != len(m.Paths) {
		return nil
	}
	nodes := 0
	for _, f := range m.Files {
		if nodes += int(f.Count); f.Count < 0 || nodes > maxNodes {
			return nil
		}
	}
	if slices.ContainsFunc(m.Edges, func(e evidence.Edge) bool { return e.From < 0 || e.To < elsewhere || int(max(e.From, e.To)) >= nodes }) {
		return nil
	}
	return &m
}

func (m *memo) wasClean(path string, now graph.Stamp) bool {
	i, known := slices.BinarySearch(m.Paths, path)
	return known && !m.Files[i].Flawed && !m.Files[i].Untracked && m.Files[i].Stamp == now
}
