package mirror

import (
	"cmp"

	"graphside/internal/graph"
)

// A reference is one site in the node from. It is stored under the node that it refers to.
type reference struct {
	from uint32
	site site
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
	return kind == graph.Call || kind == graph.Decorator || kind == graph.Value && (label == graph.LabelFunction || label == graph.LabelMethod)
}

// compareSureness puts a sure call before any other site.
func compareSureness(a, b site) int { return cmp.Compare(min(a>>lineBits, 1), min(b>>lineBits, 1)) }

// doubted returns the site as one that is not sure.
func (s site) doubted() site { return s | 1<<lineBits }

// ref returns the reference without its ends.
func (s site) ref() graph.Ref {
	return graph.Ref{Line: int32(s.line()), Kind: s.kind(), Certainty: graph.Sure - graph.Certainty(s.doubt())}
}

func (s site) counts() bool { return s.ref().Counts() }

// refsTo returns all the references to a node.
func (m *Mirror) refsTo(id uint32) []reference {
	calls := m.callsTo(id)
	return calls[:len(calls)+len(m.otherRefsTo(id))]
}

// callsTo returns the best call site of each of a node's callers: the sure and important ones first.
func (m *Mirror) callsTo(id uint32) []reference {
	if id == 0 {
		return m.refs[:m.nodes[0].callsEnd]
	}
	return m.refs[m.nodes[id-1].refsEnd:m.nodes[id].callsEnd]
}

// otherRefsTo returns the references to a node that callsTo does not, by the node that makes them.
func (m *Mirror) otherRefsTo(id uint32) []reference {
	return m.refs[m.nodes[id].callsEnd:m.nodes[id].refsEnd]
}
