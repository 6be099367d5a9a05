package evidence

import (
	"graphside/internal/graph"
)

// An Edge is the graph's claim that one Def refers to another.
type Edge struct {
	From, To, Line int32
	Type           EdgeType
	// Confidence is a call's, in percent.
	Confidence uint8
	// Typed says that the graph resolved a call by types and not by its name.
	Typed bool
}

// EdgeType is the sort of reference that an Edge claims.
type EdgeType uint8

// The sorts of Edge.
const (
	Usage     EdgeType = iota // the name occurs
	Calls                     // it is called
	Reference                 // it is passed as a function, inherited or implemented
)

// A Link is a reference that the evidence supports. Its Line is zero where only an Edge tells of it.
type Link struct {
	From, To, Line int32
	Kind           Kind
	// As is the kind of reference, where the Kind and the target do not tell.
	As graph.RefKind
	// Virtual says that an override may run instead.
	Virtual bool
	// Via is the library's type that a call goes through.
	Via string
}

// Kind says what a Link is, as a set of bits.
type Kind uint8

// The bits of a Kind.
const (
	Counts Kind = 1 << iota // it adds to the degree
	Call                    // From is listed as a caller
	Sure                    // there is no doubt
	Listed                  // it is worth listing, if nothing more

	use          = Counts
	sureUse      = Counts | Sure
	possibleCall = Call
	likelyCall   = Call | Counts
	sureCall     = Call | Counts | Sure
)

// Ref returns the link as a fact, without its ends. label is that of its target.
func (l Link) Ref(label string) graph.Ref {
	r := graph.Ref{Line: l.Line, Kind: graph.Value}
	switch {
	case l.As != graph.Call:
		r.Kind = l.As
	case l.Kind&Call != 0:
		r.Kind = graph.Call
	case isType(label):
		r.Kind = graph.Type
	}
	switch {
	case l.Kind&Sure != 0:
		r.Certainty = graph.Sure
	case l.Kind&Counts != 0:
		r.Certainty = graph.Likely
	}
	return r
}
