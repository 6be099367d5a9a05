package mirror

import (
	"cmp"
	"context"

	"graphside/internal/graph"
)

// A reference is one site in the node from. It is stored under the node that it refers to.
type reference struct {
	from uint32
	site site
	// via counts from 1 in the vias of the mirror that holds from, or is zero.
	via uint32
}

func compareSites(a, b reference) int {
	return cmp.Or(cmp.Compare(a.site, b.site), cmp.Compare(a.via, b.via))
}

// A site packs a reference's kind, doubt and line, in that order, so that the surest and
// earliest call is the least.
type site uint32

const (
	lineBits  = 27
	doubtBits = 2
	maxLine   = 1<<lineBits - 1
)

func siteOf(r graph.Ref) site {
	doubt := graph.Sure - min(r.Certainty, graph.Sure)
	return site(r.Kind)<<(lineBits+doubtBits) | site(doubt)<<lineBits | site(min(max(r.Line, 0), maxLine))
}

func (s site) kind() graph.RefKind { return graph.RefKind(s >> (lineBits + doubtBits)) }
func (s site) line() int           { return int(s & maxLine) }
func (s site) doubt() uint32       { return uint32(s) >> lineBits & (1<<doubtBits - 1) }

// sure reports whether the site is a sure call.
func (s site) sure() bool { return s>>lineBits == 0 }

// calls reports whether the site makes a caller of a definition with this label. A function that
// is handed over will probably be called.
func (s site) calls(label string) bool {
	kind := s.kind()
	return kind == graph.Call || kind == graph.Decorator || kind == graph.Value && graph.IsFunction(label)
}

// compareSureness puts a sure call before any other site.
func compareSureness(a, b site) int { return cmp.Compare(min(a>>lineBits, 1), min(b>>lineBits, 1)) }

// doubted returns the site as one that is not sure.
func (s site) doubted() site { return s | 1<<lineBits }

// asCall returns a call with the site's doubt and line.
func (s site) asCall() site { return s & (1<<(lineBits+doubtBits) - 1) }

// ref returns the reference without its ends.
func (s site) ref() graph.Ref {
	return graph.Ref{Line: int32(s.line()), Kind: s.kind(), Certainty: graph.Sure - graph.Certainty(s.doubt())}
}

func (s site) counts() bool { return s.ref().Counts() }

// refsTo returns all the references to a node.
func (m *Mirror) refsTo(id uint32) []reference {
	calls := m.callsTo(id)
	return calls[:len(calls)+int(m.nodes[id].refsEnd-m.nodes[id].callsEnd)]
}

// callsTo returns the best call site of each of a node's callers: the sure and important ones first.
func (m *Mirror) callsTo(id uint32) []reference {
	if id == 0 {
		return m.refs[:m.nodes[0].callsEnd]
	}
	return m.refs[m.nodes[id-1].refsEnd:m.nodes[id].callsEnd]
}

func (m *Mirror) viaOf(r reference) string {
	if r.via == 0 {
		return ""
	}
	return m.vias.at(r.via - 1)
}

// References lists those to a symbol from this mirror's Match.
func (m *Mirror) References(_ context.Context, of graph.Symbol) ([]graph.Reference, error) {
	return listReferences(m, of)
}

func listReferences(g callGraph, of graph.Symbol) ([]graph.Reference, error) {
	id, err := numberOfSymbol(g, of)
	if err != nil {
		return nil, err
	}
	refs := g.refsTo(id)
	all := make([]graph.Reference, len(refs))
	for i, r := range refs {
		c := g.caller(r, 1)
		all[i] = graph.Reference{
			Name: c.Name, Owner: c.Owner, Place: graph.Place{File: c.File, Line: c.Line},
			Kind: c.Kind, Sure: r.site.doubt() == 0, Via: c.Via, Stale: c.Stale,
		}
	}
	return graph.SortReferences(all), nil
}
