package graph

import (
	"regexp"
	"slices"
	"strings"

	"graphside/internal/base/language"
)

// A Gap is a file, or lines of one, that the graph does not hold as they are on disk.
type Gap struct {
	File string `json:"file"`
	// Kind is one of the constants below, or a status that a server added later.
	Kind string `json:"kind"`
	// Ranges are inclusive pairs of lines.
	Ranges [][2]int `json:"ranges,omitempty"`
	// Detail is the backend's reason, or the ignore rule.
	Detail string `json:"detail,omitempty"`
	// Common says that the Detail holds for a whole class of files, such as a language,
	// so that it is enough to hear of one.
	Common bool `json:"-"`
	// Checked says of a Stale or Unindexed file that the source has seen its present text, and has
	// checked its rows and callers against that. The Ranges of a Stale one are then its new lines.
	Checked bool `json:"-"`
	// Scanned says that the backend has recorded the unresolved mentions in the gap.
	Scanned bool `json:"-"`
}

// The kinds of Gap.
const (
	Partial   = "partial"   // some lines did not parse
	Skipped   = "skipped"   // the indexer could not take the file
	Excluded  = "excluded"  // a rule leaves the file out
	Stale     = "stale"     // the file changed since it was indexed
	Unindexed = "unindexed" // the graph has no record of the file
	Uncovered = "uncovered" // no graph that can answer now has the file in its project
	Separate  = "separate"  // the file is in another graph than the definition that it may use
	// Unresolved lines hold the name in Detail, and no backend has bound it there.
	Unresolved = "unresolved"
)

const deleted = "deleted or moved"

// Deleted returns the gap of a file that is not on disk.
func Deleted(file string) Gap { return Gap{File: file, Kind: Stale, Detail: deleted} }

// IsDeleted reports whether the gap is from Deleted.
func (g Gap) IsDeleted() bool { return g.Kind == Stale && g.Detail == deleted }

// Built starts the Detail of a file that is excluded because it was made from other source.
const Built = "built output"

// IsBuilt reports whether the gap is of such a file.
func (g Gap) IsBuilt() bool { return g.Kind == Excluded && strings.HasPrefix(g.Detail, Built) }

// Foreign returns the gap of a source file in a project that holds another language.
func Foreign(file string) Gap {
	return Gap{File: file, Kind: Skipped, Detail: language.Of(file) + "; no graph here holds that language", Common: true}
}

const ignoredBy = "ignored by "

// Ignored returns the gap of a path that a rule such as ".gitignore:3 build/" leaves out.
func Ignored(path, rule string) Gap { return Gap{File: path, Kind: Excluded, Detail: ignoredBy + rule} }

var ruleFile = regexp.MustCompile(`^` + ignoredBy + `(.+?):\d+ `)

// Moved returns the gap with each of its paths, that of an ignore rule too, passed through move.
func (g Gap) Moved(move func(file string) string) Gap {
	g.File = move(g.File)
	if at := ruleFile.FindStringSubmatchIndex(g.Detail); at != nil {
		g.Detail = ignoredBy + move(g.Detail[at[2]:at[3]]) + g.Detail[at[3]:]
	}
	return g
}

// InRanges reports whether a line is in one of some inclusive ranges.
func InRanges(ranges [][2]int, line int) bool {
	return slices.ContainsFunc(ranges, func(r [2]int) bool { return r[0] <= line && line <= r[1] })
}
