package graph

import (
	"context"
	"slices"

	"graphside/internal/lookup"
)

// A Source answers questions about a graph. It is a mirror, a live server, or several of those
// merged. Paths are slash-separated and relative to its root.
type Source interface {
	// Match finds the definitions that f accepts.
	Match(ctx context.Context, f Filter) (Matches, error)
	// Gaps reports, in the order of files, where the graph cannot be trusted.
	// A file may have a Stale gap and one other. One that is not on disk is Stale.
	Gaps(ctx context.Context, files []string) ([]Gap, error)
	// Callers lists the callers of a symbol from Match, up to depth hops away: by hop, then sure
	// ones first, then the most important first. Whatever uses a type or a variable is its caller.
	Callers(ctx context.Context, of Symbol, depth int) ([]Caller, error)
	// References lists those to a symbol from Match, as SortReferences leaves them.
	References(ctx context.Context, of Symbol) ([]Reference, error)
	// Unresolved lists, in order, the lines without such a reference that hold the symbol's name
	// where the backend could not bind it.
	Unresolved(ctx context.Context, of Symbol) ([]Place, error)
	// UsedBy lists, in the order of Compare, what some lines of a file refer to. Without a mirror it is errors.ErrUnsupported.
	UsedBy(ctx context.Context, file string, from, to int) ([]Use, error)
}

// A Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// A Reference is one line that refers to a symbol.
type Reference struct {
	// Name and Owner are those of the definition around it. A file's top level is named after the file.
	Name  string `json:"name"`
	Owner string `json:"owner,omitempty"`
	// The Line is zero when it is not known.
	Place
	// Kind is the name of a RefKind.
	Kind string `json:"kind"`
	Sure bool   `json:"sure"`
	// Via is the interface or base class that an unsure reference goes through.
	Via string `json:"via,omitempty"`
	// Stale says that File changed since it was indexed, and that Line may be off.
	Stale bool `json:"stale,omitempty"`
}

// A Filter selects definitions. Each field that is set must hold.
type Filter struct {
	// Terms demands a name that one of them matches.
	Terms []lookup.Term
	// Names demands one of exactly these names.
	Names []string
	// Fields asks for the fields with those Names, in place of the other definitions. It leaves out Terms and Lines.
	Fields bool
	// Scope demands a file inside it.
	Scope *lookup.Scope
	// Lines demands the innermost definition around one of these lines, by file.
	Lines map[string][]int
	// Shown gives each symbol a Trace of these lines.
	Shown Shown
	// Meant demands a definition that one of those lines declares or refers to. A source that cannot trace ignores it.
	Meant bool
	// Limit bounds Matches.Top.
	Limit int
}

// Matches is the best of what a Filter accepts.
type Matches struct {
	// Top is in the order of Compare.
	Top []Symbol
	// Exact is the best match whose name a Term spells in full. It may be in Top too.
	Exact *Symbol
	// Total counts all matches.
	Total int
	// AtLeast says that Total is only a lower bound.
	AtLeast bool
	// Cut says that time ran out, so that a better match than Top's may exist.
	Cut bool
}

// Remove takes some symbols out of a copy of Top, and out of the Total.
func (m *Matches) Remove(unwanted func(Symbol) bool) {
	kept := slices.DeleteFunc(slices.Clone(m.Top), unwanted)
	m.Top, m.Total = kept, m.Total-len(m.Top)+len(kept)
}

// A Symbol is a definition.
type Symbol struct {
	Name string `json:"name"`
	// Owner is a method's receiver or class, where the graph tells it.
	Owner string `json:"owner,omitempty"`
	Label string `json:"label"`
	File  string `json:"file"`
	Start int    `json:"start_line"`
	End   int    `json:"end_line"`
	// In and Out are the degrees that are shown and sorted by.
	In  int `json:"in"`
	Out int `json:"out"`
	// RawIn and RawOut are the degrees before any evidence was weighed.
	RawIn  int `json:"raw_in"`
	RawOut int `json:"raw_out"`
	// Reach counts the callers within three hops: sure ones, and those that call the symbol
	// itself through an interface or a base class. Only a mirror knows it.
	Reach int `json:"reach"`
	// Callers are the first few direct callers, of CallerCount. Only a mirror knows them.
	Callers     []Caller `json:"callers"`
	CallerCount int      `json:"caller_count"`
	// UnsureCount is how many of CallerCount are not sure.
	UnsureCount int `json:"unsure_count"`
	// UnresolvedCount is how many lines Source.Unresolved would list.
	UnresolvedCount int `json:"unresolved_count"`
	// Stale says that File changed since it was indexed, and that the lines may be off.
	Stale bool `json:"stale,omitempty"`
	// Unseen holds a gap for each file that mentions the name in text that no backend has read yet.
	Unseen   []Gap    `json:"-"`
	Audience Audience `json:"-"`
	// Head is as in a Def, or zero.
	Head  uint32 `json:"-"`
	Trace *Trace `json:"-"`
	// Handle lets the Source that returned the symbol find it again.
	Handle string `json:"-"`
}

// A Caller is a definition that calls another, at a call site. One that only hands a function
// over, or applies it as a decorator, is an unsure caller.
type Caller struct {
	Name  string `json:"name"`
	Owner string `json:"owner,omitempty"`
	File  string `json:"file"`
	// Line is the call site, or zero when that is not known.
	Line int `json:"line"`
	// Sure is false when the evidence for the call, or for one on the way to it, is weak.
	Sure bool `json:"sure"`

	// Hop is 1 for a direct caller.
	Hop int `json:"hop"`
	// Stale says that File changed since it was indexed, and that Line may be off.
	Stale bool `json:"stale,omitempty"`
	// Lines are all the sites at which it calls the hop before. Only Source.Callers gives them.
	Lines []int `json:"lines,omitempty"`
	// UnsureLines are those of a sure caller's Lines that have no sure call.
	UnsureLines []int `json:"unsure_lines,omitempty"`
	// Kind is the name of a RefKind.
	Kind string `json:"kind,omitempty"`
	// Via is as in a Reference.
	Via string `json:"via,omitempty"`

	// Handle tells it from the other callers, and Calls says whom it calls. Only Source.Callers gives them.
	Handle string `json:"-"`
	Calls  []Edge `json:"-"`
}

// An Edge leads from a caller to the symbol, or to a caller of the hop before.
type Edge struct {
	// To is a Handle.
	To   string
	Sure bool
	Via  string
}

// A Use is a definition that some lines surely refer to. Its Symbol has no callers, and its Reach may be out of date.
type Use struct {
	Symbol
	// Called says that the lines call it or inherit from it, and do not only name it.
	Called bool
}
