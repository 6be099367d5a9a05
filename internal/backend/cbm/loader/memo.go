package loader

import (
	"bytes"
	"encoding/gob"
	"errors"
	"slices"
	"time"

	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/backend/cbm/reply"
	"graphside/internal/graph"
)

// A memo is what one load leaves for the next: the server's edges, and enough about each file
// to tell whether they still hold. It is stored in the mirror, under the mirror's version.
type memo struct {
	Ledger ledger
	// Names, which are those of the definitions, and Prints have one entry for each file.
	Names  [][]string
	Prints []fingerprint
	// Edges are between nodes in the order of loading.
	Edges []evidence.Edge
}

// A ledger is the small part of a memo. It is stored first, so that a check need not read the rest.
type ledger struct {
	Server, Revision string
	// Loaded is when the load began, and Run when our own last run of that Revision did.
	Loaded, Run time.Time
	Paths       []string
	Files       []file
}

type file struct {
	// Stamp is graph.Outdated if the file had changed since the server read it.
	Stamp graph.Stamp
	// Matched is what the file had when the server last called it unchanged.
	Matched metadata
	// Sum is that of the indexed text, or zero.
	Sum uint64
	// Digest covers the file's nodes, which are Count from First in the order of loading.
	Digest       uint64
	First, Count int32
	// Flawed says that it has a gap, and Untracked that the server does not follow its changes.
	Flawed, Untracked bool
	// Assumed says that only the nodes suggest that the server still holds the text of Sum.
	Assumed bool
}

// metadata is as much of a Stamp as the server compares.
type metadata struct{ Size, Modified int64 }

func metadataOf(s graph.Stamp) metadata { return metadata{s.Size, s.Modified} }

// A fingerprint holds the lines of a file's indexed text, and the Head of each of its nodes.
type fingerprint struct {
	Lines []uint16
	Heads []uint32
}

func (f file) asIndexed() bool { return f.Stamp != graph.Outdated }

func (f file) hasNodesOf(other file) bool { return f.Digest == other.Digest && f.Count == other.Count }

func (f file) hasTextOf(other file) bool {
	return f.Sum != 0 && f.Sum == other.Sum || f.asIndexed() && f.Stamp == other.Stamp
}

func (f file) isClean(now graph.Stamp) bool {
	return now.Exists() && f.Stamp == now && f.Matched == metadataOf(now) && !f.Flawed && !f.Untracked && !f.Assumed
}

func (l *loader) namesIn(f int) (names []string) {
	for _, d := range l.defsOf(f) {
		if reply.IsDefinition(d.Label, l.paths[f]) {
			names = append(names, d.Name)
		}
	}
	return names
}

func (l *loader) encodeMemo(server string) ([]byte, error) {
	head := ledger{Server: server, Revision: l.index.Revision, Loaded: l.began, Run: l.run.Of(l.index).Began, Paths: l.paths, Files: l.files}
	rest := memo{Prints: l.prints, Edges: l.edges}
	for f := range l.files {
		rest.Names = append(rest.Names, l.namesIn(f))
	}
	var data bytes.Buffer
	out := gob.NewEncoder(&data)
	err := errors.Join(out.Encode(head), out.Encode(rest))
	return bytes.Clone(data.Bytes()), err // without the buffer's spare room
}

// decodeLedger returns nil for a memo that is missing or damaged. The decoder holds the rest.
func decodeLedger(data []byte) (*ledger, *gob.Decoder) {
	var head ledger
	in := gob.NewDecoder(bytes.NewReader(data))
	if in.Decode(&head) != nil || len(head.Files) != len(head.Paths) {
		return nil, nil
	}
	return &head, in
}

// decodeMemo returns nil for a memo that is missing, damaged or from another server.
func decodeMemo(data []byte, server string) *memo {
	var m memo
	head, in := decodeLedger(data)
	if head == nil || head.Server != server || in.Decode(&m) != nil || len(m.Names) != len(head.Paths) || len(m.Prints) != len(head.Paths) {
		return nil
	}
	m.Ledger = *head
	nodes := 0
	for _, f := range head.Files {
		if nodes += int(f.Count); f.Count < 0 || nodes > maxNodes {
			return nil
		}
	}
	if slices.ContainsFunc(m.Edges, func(e evidence.Edge) bool { return e.From < 0 || e.To < elsewhere || int(max(e.From, e.To)) >= nodes }) {
		return nil
	}
	return &m
}

func (m *memo) ledger() *ledger {
	if m == nil {
		return nil
	}
	return &m.Ledger
}

func (m *ledger) find(path string) (file, bool) {
	if m == nil {
		return file{}, false
	}
	i, known := slices.BinarySearch(m.Paths, path)
	if !known {
		return file{}, false
	}
	return m.Files[i], true
}
