// Package compiler finds the definitions and references of a tree of TypeScript and JavaScript
// with Microsoft's compiler. No type of the compiler leaves it.
//
// The whole tree is one program, so that each file is parsed once however many configurations
// include it. Only the meaning of a file's imports follows its own configuration.
package compiler

// A Source is a file of the tree.
type Source struct {
	// Path is slash-separated and relative to the root.
	Path string
	Text string
	// Embedded is .ts or .tsx for a Text that was taken out of a component.
	Embedded string
	// Gone says that the file is no longer part of the tree, and IsExcluded that it exists all the same.
	Gone, IsExcluded bool
}

// Facts are what was found in one file. Lines are counted by line feeds alone.
type Facts struct {
	Path string
	// Defs begins with the file's top level.
	Defs       []Def
	Refs       []Ref
	Unresolved []Mention
	Literals   []Literal
	// Flaws are the syntax errors. One without a line says that the compiler has failed on the file.
	Flaws []Flaw
}

// A Def is a definition.
type Def struct {
	// ID is given by the Host.
	ID          uint64
	Name, Owner string
	Label       Label
	Start, End  int32
	// Optional marks a member that an implementation need not have, and Local what no other file can name.
	Optional, Local bool
}

// A Label says what a Def defines.
type Label uint8

// The labels.
const (
	TopLevel Label = iota
	Function
	Method
	Class
	Interface
	Enum
	TypeAlias
	Variable
	Field
)

// A Ref is one place where a definition is referred to.
type Ref struct {
	To uint64
	// From is the index of the Def that holds the reference.
	From, Line int32
	Use        Use
	// Sure is false if the name only holds a value that may be the definition.
	Sure bool
	// Virtual says that an override may run instead.
	Virtual bool
}

// A Use says how a definition is referred to.
type Use uint8

// The uses.
const (
	AsCallee Use = iota
	AsValue
	AsType
	AsOverridden
	AsDecorator
	// AsImport is in an import or a re-export, which only passes the name on.
	AsImport
	// AsExport is the value of an export, or one of its members.
	AsExport
	// AsBase is after extends or implements.
	AsBase
)

// A Mention is a name on a line that is bound to nothing, and that some definition has.
type Mention struct {
	Name string
	Line int32
	// IsBare says that it is no member of anything.
	IsBare bool
}

// A Literal is an object none of whose keys is that of a type which is expected there.
type Literal struct {
	From int32
	Keys []Key
}

// A Key is one of a Literal's. Method is the index of the Def that it is, or zero.
type Key struct {
	Name         string
	Line, Method int32
}

// A Flaw is an error on a line.
type Flaw struct {
	Line    int32
	Message string
}

// An Outline is what a file declares.
type Outline struct {
	Defs []Def
	// Shape is a digest of all that other code can depend on.
	Shape   uint64
	Damaged bool
}

// A Diagnostic is an error that a Change may have caused.
type Diagnostic struct {
	Path string
	Line int32
	// Code is the same for errors that differ only in a suggestion or a count.
	Code int32
	// Name is that of the definition that is missing, called or overridden, if that is plain.
	Name, Why string
	// Follows marks the use of a name whose import fails, which is no error to the compiler.
	Follows bool
}

// A Host is what a Project needs of its program. It is called from any goroutine.
type Host interface {
	// Read returns the text of a dependency or a configuration, by its absolute path.
	Read(path string) (text string, ok bool)
	// Depend tells of a file or directory that the facts depend on, and that is no Source or manifest.
	Depend(path string)
	// Identify gives each of a file's Defs its ID.
	Identify(path string, defs []Def)
	// Guard says that work on a Source has begun, until done is called.
	Guard(path string) (done func())
}
