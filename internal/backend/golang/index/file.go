package index

import (
	"slices"
	"strings"

	"graphside/internal/graph"
)

// The labels of a definition. Constants are Variables, as in CBM.
const (
	labelFile      = "File"
	labelFunction  = "Function"
	labelMethod    = "Method"
	labelStruct    = "Struct"
	labelInterface = "Interface"
	labelType      = "Type"
	labelVariable  = "Variable"
)

// A file is all that is kept of one source file until its references can be linked.
type file struct {
	// Defs starts with the file itself, which owns the references of blank declarations.
	graph.Facts
	// declarations has an entry for each of the Defs.
	declarations []declaration
	uses         []use
	indirect     []indirectCall
	// external says that the file is in a _test package.
	external bool

	flaws [][2]int
	// reason is the message of the first flaw.
	reason string
}

type declaration struct {
	offset int32
	// methods is the method set of a type that has one.
	methods *methodSet
}

// A site is where a name is declared. Unlike a types.Object, it is the same in
// every unit that holds the file.
type site struct {
	file   string
	offset int32
}

// A use is a reference whose target has no ID yet.
type use struct {
	to         site
	from, line int32
	kind       graph.RefKind
}

// An indirectCall calls the method with this id through an interface.
type indirectCall struct {
	origin
	line    int32
	through *methodSet
	method  string
}

// An origin is a definition that references are made from.
type origin struct {
	file *file
	def  int32
}

func (o origin) refer(r graph.Ref) {
	r.From = o.def
	o.file.Refs = append(o.file.Refs, r)
}

func (f *file) flaw(from, to int, reason string) {
	f.flaws = append(f.flaws, [2]int{from, to})
	if f.reason == "" {
		f.reason = reason
	}
}

func (f *file) skip(reason string) {
	f.Gap = &graph.Gap{File: f.Path, Kind: graph.Skipped, Detail: reason}
}

// maxReason keeps a compiler's message to about one line.
const maxReason = 120

// recordGap makes a gap of the flaws, if there are any.
func (f *file) recordGap() {
	if f.Gap != nil || len(f.flaws) == 0 {
		return
	}
	reason, _, _ := strings.Cut(f.reason, "\n")
	if len(reason) > maxReason {
		reason = strings.ToValidUTF8(reason[:maxReason], "") + "…"
	}
	f.Gap = &graph.Gap{File: f.Path, Kind: graph.Partial, Detail: reason, Ranges: merge(f.flaws)}
}

// merge sorts ranges of lines and joins those that touch.
func merge(ranges [][2]int) [][2]int {
	slices.SortFunc(ranges, func(a, b [2]int) int { return a[0] - b[0] })
	var merged [][2]int
	for _, r := range ranges {
		if n := len(merged); n > 0 && r[0] <= merged[n-1][1]+1 {
			merged[n-1][1] = max(merged[n-1][1], r[1])
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}
