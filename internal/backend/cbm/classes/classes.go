// Package classes reads Java and C#, in which the declared types say what nearly every name means.
//
// CBM keeps one node for all the overloads of a method, and none for the methods of an anonymous
// class. This package finds each declaration again, and follows receivers, bases and arguments far
// enough to tell them apart. It knows no library and no type argument, and says so when it cannot tell.
package classes

import (
	"slices"

	"graphside/internal/backend/cbm/lex"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// Reads reports whether a file is in one of the two languages.
func Reads(path string) bool { return language.Of(path) == "Java" || language.Of(path) == "C#" }

// An Index holds the declarations of a project. All files are declared before the first is resolved.
type Index struct {
	named map[string][]*Decl
}

// NewIndex returns an empty Index.
func NewIndex() *Index { return &Index{named: map[string][]*Decl{}} }

// A File is what is kept of one, without its text.
type File struct {
	// Decls has each before those inside it.
	Decls  []*Decl
	index  *Index
	isJava bool
	// imports holds dotted names by their last part, and wildcards those whose members are all imported.
	imports   map[string]string
	wildcards []string
}

// A Decl is a type, a method, a constructor or a field.
type Decl struct {
	Name, Owner, Label string
	// Line is that of the name.
	Start, Line, End int32
	Private          bool
	// ID is for the caller to set.
	ID int32

	file *File
	// outer is the declaration around it, and space the package or namespace.
	outer *Decl
	space string
	// at is the name's lexeme, or -1. All of it runs from first to last, and its header ends at body.
	at, first, body, last int
	// variables are its type parameters, with the bound of each.
	variables map[string]written

	// typ is a field's type or a method's result.
	typ written
	signature

	bases   []written
	members map[string][]*Decl
	// isOpen marks a type that has more members than are seen here.
	isOpen  bool
	lineage *lineage
}

type signature struct {
	parameters []written
	// least counts those without a default.
	least                           int
	isVariadic, extends, constructs bool
	isStatic                        bool
}

// A written type is one as the source spells it.
type written struct {
	// name has dots if it is qualified, and is empty if there is no type.
	name       string
	dimensions int
}

func (d *Decl) isType() bool   { return d.members != nil }
func (d *Decl) isMethod() bool { return d.Label == graph.LabelMethod }

// class returns the type around a declaration, or nil.
func (d *Decl) class() *Decl {
	for d = d.outer; d != nil && !d.isType(); {
		d = d.outer
	}
	return d
}

// A Use is a name that may refer to a declaration.
type Use struct {
	Name string
	// First is the line on which its chain begins.
	First, Line int32
	// From is nil outside any declaration.
	From *Decl
	Kind graph.RefKind
	// Targets are the declarations that it may mean. If it is Settled, it means all of them and no other.
	Targets []*Decl
	Settled bool
	// Closed says of a call that it means one of them, which are overloads.
	Closed bool
	// IsMember says that it stands after a dot, and Virtual that an override may run instead.
	IsMember, Virtual bool
	// Via is set where the name is a method of that type of a library's. The Targets then implement it.
	Via string
}

// A Hint gives the method that another source is sure of for a call whose receiver is not known, or nil.
type Hint func(name string, first, line int32) *Decl

// Uses returns those of the wanted names in the lexemes that the file was declared from, and its overrides.
func (f *File) Uses(ls lex.Lexemes, wanted func(name string) bool, hint Hint) (uses []Use) {
	r := newResolver(f, ls, hint)
	for i, l := range ls {
		if l.Word && !r.declares[i] && (wanted(l.Text) || ls.Is(i, "this", "super", "base") || r.isAttribute(i) && wanted(l.Text+"Attribute")) {
			uses = append(uses, r.uses(i)...)
		}
	}
	for _, d := range f.Decls {
		if d.constructs { // it must be renamed with its class
			uses = append(uses, Use{Name: d.Name, First: d.Line, Line: d.Line, From: d, Kind: graph.Type, Targets: []*Decl{d.outer}, Settled: true})
		} else if bases := d.overridden(); len(bases) > 0 {
			uses = append(uses, Use{Name: d.Name, First: d.Line, Line: d.Line, From: d, Kind: graph.Implements, Targets: bases, Settled: true})
		}
	}
	return uses
}

func keep(decls []*Decl, fits func(*Decl) bool) []*Decl {
	return slices.DeleteFunc(slices.Clone(decls), func(d *Decl) bool { return !fits(d) })
}
