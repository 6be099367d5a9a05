package index

import (
	"regexp"
	"slices"
	"strings"

	"graphside/internal/graph"
)

// A file is what is kept of one source file. Its Facts lack the references that depend on all
// the types of the tree, which the linker adds.
type file struct {
	// Defs starts with the file itself, which owns the references of blank declarations.
	graph.Facts
	// pkg is the import path of its package.
	pkg string
	// types are the file's types that have methods.
	types    []namedType
	indirect []indirectUse
	// loose holds the names that are bound to nothing. The linker keeps those that some definition has.
	loose []looseName
	// linked is a digest of the references that the linker last added.
	linked uint64

	flaws [][2]int
	// reason is the message of the first flaw, which is at reasonAt. One of syntax comes before any other.
	reason   string
	reasonAt int
}

type namedType struct {
	def     int32
	methods *methodSet
}

// An indirectUse selects the method with this id through an interface, whose name is via.
type indirectUse struct {
	from, line  int32
	kind        graph.RefKind
	through     *methodSet
	method, via string
}

type looseName struct {
	graph.Mention
	// pkg is the path of the import that qualifies it, or empty.
	pkg string
}

func (f *file) unparsable(from, to int, reason string) {
	if f.flaws = append(f.flaws, [2]int{from, to}); f.reason == "" {
		f.reason = reason
	}
}

// mistyped takes the errors in any order, since that depends on which other files are checked in full.
func (f *file) mistyped(line int, reason string) {
	if f.flaws = append(f.flaws, [2]int{line, line}); f.reason == "" || line < f.reasonAt || line == f.reasonAt && reason < f.reason {
		f.reason, f.reasonAt = reason, line
	}
}

// maxReason keeps a compiler's message to about one line.
const maxReason = 120

// otherPlace matches a position in a message, which may be one in an outline.
var otherPlace = regexp.MustCompile(` at \S+:\d+:\d+`)

// recordGap makes a gap of the flaws, if there are any.
func (f *file) recordGap() {
	if len(f.flaws) == 0 {
		return
	}
	reason, _, _ := strings.Cut(f.reason, "\n")
	if reason = otherPlace.ReplaceAllString(reason, ""); len(reason) > maxReason {
		reason = strings.ToValidUTF8(reason[:maxReason], "") + "…"
	}
	f.Gap = &graph.Gap{File: f.Path, Kind: graph.Partial, Detail: reason, Ranges: merge(f.flaws), Scanned: true}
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
