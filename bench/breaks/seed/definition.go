// Package seed makes edits to the definitions of a corpus, in an order that a seed decides.
// The definitions come from each language's own parser, and never from the graph under test.
package seed

import "strings"

// The kinds of Definition.
const (
	Function    = "function"
	Method      = "method"
	Constructor = "constructor"
	Type        = "type"
)

// A Definition is a top-level function or type, or a member of one. Its numbers are offsets in bytes.
type Definition struct {
	File, Name, Kind string
	// Owner is the type that a method or constructor belongs to.
	Owner string
	// Start and End enclose it, with its documentation and decorators.
	Start, End int
	NameAt     int
	// Open follows the parenthesis of its parameters. It is zero if they cannot be edited.
	Open       int
	Parameters []Parameter
	// Body is the start of a line at which a first statement can go, or zero.
	Body int
}

// A Parameter spans its name, type and default.
type Parameter struct {
	Start, End int
	// Required says that every call must give it, and may do so by position.
	Required, Variadic bool
	// Local is a statement that declares it in the body instead. It is empty if it cannot be dropped.
	Local string
}

// Label returns the name, after that of the owner.
func (d Definition) Label() string { return strings.TrimPrefix(d.Owner+"."+d.Name, ".") }

// lines widens the definition to the whole lines that it stands on.
func (d Definition) lines(text string) (start, end int) {
	rest, _, _ := strings.Cut(text[d.End:], "\n")
	return strings.LastIndexByte(text[:d.Start], '\n') + 1, min(len(text), d.End+len(rest)+1)
}
