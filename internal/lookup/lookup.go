// Package lookup describes what an agent searched for, in terms that no harness owns,
// and works out which names and files that search is about.
package lookup

// Kind is the sort of tool call that a Lookup stands for.
type Kind string

// The tool calls that get graph context.
const (
	Grep Kind = "grep"
	Glob Kind = "glob"
	Read Kind = "read"
)

// Dialect is the syntax of a grep pattern.
type Dialect uint8

// The pattern syntaxes of the search tools.
const (
	Extended Dialect = iota // rg, ag, grep -E and -P, and the harnesses' own tools
	Basic                   // plain grep and git grep
	Fixed                   // grep -F
)

// A Lookup is one grep, glob or read.
type Lookup struct {
	Kind Kind
	// Dir is the absolute directory that relative paths start from.
	Dir string

	// Patterns are a grep's alternatives.
	Patterns   []string
	Dialect    Dialect
	IgnoreCase bool
	// Word demands a word boundary at both ends of a match, as grep -w does.
	Word bool

	// Paths are a grep's scope, a glob's patterns, or the one file of a read.
	// Outside a read, each is a doublestar pattern or names a file or a directory, which
	// stands for all that is below it. None means Dir.
	Paths []string
	// Include and Exclude narrow Paths. A pattern with no slash is tried on the base
	// name, and an Exclude one on each directory name too; others start from Dir.
	Include, Exclude []string

	// From and To are the first and last line of a read. Zero leaves that end open.
	From, To int
	// Inexact says that a read showed only some of those lines, and that it is not known which.
	Inexact bool
	// Replaceable says that the harness may drop this result, and the block with it, when the file is read again.
	Replaceable bool

	// Result is what the tool showed, or nil when that is not known.
	Result *Result
}

// A Result is the part of a tool's output that bears on the answer.
type Result struct {
	// Hits is empty when the search found nothing.
	Hits []Hit
	// Unseen says that the model got only a preview of the output.
	Unseen bool
}

// MaxHits is the most hits that a tool's Result keeps. The rest of the output is not read.
const MaxHits = 2000

// A Hit is a matched line or a listed file. Context lines are not hits.
type Hit struct {
	// File is absolute or relative to the Lookup's Dir, and empty when the output omits it.
	File string
	// Line counts from 1, and is zero when the output omits it.
	Line int
	// Text is the whole matched line, and empty when the output shows none or only a part.
	Text string
	// Before and After count the lines of context that the output shows next to this one.
	Before, After int
}
