// Package graph is the seam between the backends, which know source code, and all that
// answers an agent. A Backend hands over the Facts of each file, a mirror stores them, and a
// Source answers questions about them. Nothing here depends on which backend is at work.
package graph

import (
	"hash/fnv"
	"math"
	"path"
	"slices"
	"strconv"

	"graphside/internal/base/language"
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
	// Vias holds the interfaces and base classes that Refs go through.
	Vias []string
	// Unresolved holds the names in the file that are not surely bound, and that may mean a definition.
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
	Audience Audience
	// RawIn and RawOut are the backend's own degrees, unless its Summary is Exact.
	RawIn, RawOut int32
}

// An Audience is the files that can name a definition.
type Audience uint8

// The audiences.
const (
	AllFiles Audience = iota
	OwnDirectory
	OwnFile
)

// Admits reports whether a file can name a definition with this audience in the file home.
func (a Audience) Admits(file, home string) bool {
	return language.MayRefer(file, home) && (a == AllFiles || file == home || a == OwnDirectory && path.Dir(file) == path.Dir(home))
}

// IsField reports whether the Def can be referred to, and yet gets no row and adds to no other's degree.
func (d *Def) IsField() bool { return d.Label == LabelField && !d.Unlisted }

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
	// Via counts from 1 in the file's Vias. It is zero unless the code names another member, which To may stand in for.
	Via uint16
}

// Through returns the Via of a name, which it adds to the file's Vias if need be.
func (f *Facts) Through(via string) uint16 {
	i := slices.Index(f.Vias, via)
	if i < 0 && len(f.Vias) < math.MaxUint16 {
		i, f.Vias = len(f.Vias), append(f.Vias, via)
	}
	return uint16(i + 1)
}

// ViaOf returns what one of the file's references goes through, or "".
func (f *Facts) ViaOf(r Ref) string {
	if r.Via == 0 || int(r.Via) > len(f.Vias) {
		return ""
	}
	return f.Vias[r.Via-1]
}

// A Mention is a name on a line.
type Mention struct {
	Name  string
	Line  int32
	Means Meaning
}

// A Meaning says which definitions of its name a Mention can mean, going by how it is written.
type Meaning uint8

// The meanings.
const (
	Anything  Meaning = iota
	Member            // a method or a field
	NonMember         // any other definition
	Sibling           // a NonMember in the same directory
)

// A RefKind says how a definition is referred to.
type RefKind uint8

// The kinds of Ref.
const (
	Call       RefKind = iota
	Value              // a variable, or a function that is not called there
	Type               // a type
	Implements         // From fits the type To without naming it, or is a member that stands in for the member To
	Decorator          // a function that is applied to a definition, without arguments
	Import             // a name that an import or a re-export only passes on
	Export             // the value of an export, as in `module.exports = {f}`
	Inherits           // a type that From names as its base or its interface
)

// String returns the kind's name in JSON.
func (k RefKind) String() string {
	return [...]string{"call", "value", "type", "implements", "decorator", "import", "export", "implements"}[k&7]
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
