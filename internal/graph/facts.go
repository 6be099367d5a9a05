// Package graph is the seam between the backends, which know source code, and all that
// answers an agent. A Backend hands over the Facts of each file, a mirror stores them, and a
// Source answers questions about them. Nothing here depends on which backend is at work.
package graph

import (
	"hash/fnv"
	"path"
	"strconv"
)

// Facts are what a backend knows of one file.
type Facts struct {
	// Path is slash-separated and relative to the project's root.
	Path string
	// Stamp is taken before the file is read, so that no edit can fall between the two.
	Stamp Stamp
	// Text is zero if the backend does not know which text the facts are of.
	Text Text
	Defs []Def
	// Refs holds every reference that the file makes to a definition of the project.
	Refs []Ref
	// Unresolved holds the names in the file that are bound to no definition, though they may mean one.
	Unresolved []Mention
	// Unseen holds the names of definitions in text that no backend has read yet.
	Unseen []Mention
	// Gap is set if the backend does not hold the file in full.
	Gap *Gap
}

// TopLevel returns the Def that stands for the code of a file outside its definitions.
func TopLevel(file string) Def { return Def{Name: path.Base(file), Label: LabelFile, Unlisted: true} }

// IsGone reports whether the facts only say that there is no such file any more.
func (f *Facts) IsGone() bool { return !f.Stamp.Exists() && f.Gap == nil && len(f.Defs) == 0 }

// A Def is a definition, or other code that references are made from.
type Def struct {
	ID                 ID
	Name, Owner, Label string
	Start, End         int32
	// Head is a hash of the definition's line up to the end of its name. Fingerprint sets it.
	Head uint32
	// Doubted says that the file has changed, and that its text no longer shows where the definition is.
	Doubted bool
	// Unlisted marks code that is named as a caller and never gets a row, such as a file's top level.
	Unlisted bool
	// RawIn and RawOut are the backend's own degrees, unless its Summary is Exact.
	RawIn, RawOut int32
}

// An ID names a Def within its project. It outlasts any edit that leaves the definition its
// file, owner and name.
type ID uint64

// Identify gives each of the file's Defs its ID. Namesakes are told apart by their order.
func (f *Facts) Identify() {
	seen := make(map[[2]string]int, len(f.Defs))
	for i := range f.Defs {
		d := &f.Defs[i]
		name, sum := [2]string{d.Owner, d.Name}, fnv.New64a()
		sum.Write([]byte(f.Path + "\x00" + d.Owner + "\x00" + d.Name + "\x00" + strconv.Itoa(seen[name])))
		d.ID = ID(sum.Sum64())
		seen[name]++
	}
}

// A Ref is one place where a definition is referred to.
type Ref struct {
	To ID
	// From is the index in Defs of the code that holds the reference.
	From int32
	// Line is zero when the backend does not know it.
	Line      int32
	Kind      RefKind
	Certainty Certainty
}

// A Mention is a name on a line.
type Mention struct {
	Name string
	Line int32
}

// A RefKind says how a definition is referred to.
type RefKind uint8

// The kinds of Ref.
const (
	Call       RefKind = iota
	Value              // a variable, or a function that is not called there
	Type               // a type
	Implements         // From satisfies the interface To, or is a method that overrides To
	Decorator          // a function that is applied to a definition, without arguments
	Import             // a name that an import or a re-export only passes on
	Export             // the value of an export, as in `module.exports = {f}`
)

// String returns the kind's name in JSON.
func (k RefKind) String() string {
	return [...]string{"call", "value", "type", "implements", "decorator", "import", "export", ""}[k&7]
}

// Certainty says how well the evidence supports a Ref.
type Certainty uint8

// The certainties. Only a Sure call is shown without a mark.
const (
	Possible Certainty = iota // such as a call through an interface, which may run this implementation
	Likely
	Sure
)

// Counts reports whether the reference adds to the degrees.
func (r Ref) Counts() bool { return r.Certainty >= Likely && r.Kind != Implements && r.Kind != Import }
