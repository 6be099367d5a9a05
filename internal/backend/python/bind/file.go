// Package bind finds what one Python file says on its own: its scopes and definitions, the
// symbol that each name stands for, and the assignments and tests that reach each use.
// It never looks at another file, so its result holds until the file itself changes.
package bind

import (
	"slices"
	"sort"

	"graphside/internal/backend/python/syntax"
	"graphside/internal/graph"
)

// A File is a bound file. It is not changed once it is made.
type File struct {
	*syntax.Tree
	Path   string
	Module *Scope
	// Defs are identified, and the first stands for the top level.
	Defs []graph.Def
	// Stars holds the star imports, in order. They are read under the name "*".
	Stars []Star
	// Exports holds the strings in __all__. OpenExports says that it may hold more, or that there is none.
	Exports     []syntax.Node
	OpenExports bool
	// Exported holds the texts of the Exports.
	Exported map[string]bool
	// Heirs holds the classes and aliases of this file, by the names that they are derived from.
	Heirs map[string][]Heir

	scopes []*Scope // the functions and classes, in the order of their nodes
	values []Value
	flow   []ValueID // by node
	prints []fingerprint
}

// A ScopeKind says what opens a Scope.
type ScopeKind uint8

// The kinds of Scope.
const (
	ModuleScope ScopeKind = iota
	ClassScope
	FunctionScope
	innerScope // a lambda, a comprehension, or the type parameters of a definition
)

// A Scope is a module, a class or a function.
type Scope struct {
	File *File
	// Parent is the module, class or function around it.
	Parent *Scope
	Node   syntax.Node
	Kind   ScopeKind
	// Def is an index in the file's Defs. Overloads share one, as do the accessors of a property.
	Def int32
	// Key covers the header of the definition, and Body the code of a function.
	Key, Body Key
	// Members holds the symbols of a module or a class, the attributes of instances included.
	Members map[string]*Symbol
	// Fields holds the annotated names of a class, in order. Body covers them.
	Fields []string
	// Required holds the abstract methods of a class, or all those of a protocol. Body covers them too.
	Required []string
	// Previous is the overload or accessor before this one.
	Previous *Scope
	// Returns and Yields hold those statements and expressions of a function.
	Returns, Yields []syntax.Node
	// Completes says that a function may run to its end.
	Completes bool
}

// A Symbol is a name in a scope.
type Symbol struct {
	Name  string
	Scope *Scope
	// Bindings holds what is bound to the name, as far as other scopes can see it.
	Bindings []ValueID
	// Annotation is the declared type, if there is one.
	Annotation syntax.Node
	// Def is the index in Defs of a variable of the module, of a field, or of the definition that the name was
	// first bound to. Otherwise it is zero.
	Def int32
	Key Key

	outer   ValueID
	stores  int32 // the number of places in its own scope that bind it
	isClass bool
	// isIgnored says that the Bindings so far are in dead branches, and yield to any other.
	isIgnored bool
}

// Outer returns the value that stands for the symbol as any other scope sees it.
func (s *Symbol) Outer() ValueID { return s.outer }

// A ValueID names a Value in its File. Zero is none.
type ValueID int32

// A ValueKind says where a Value comes from.
type ValueKind uint8

// The kinds of Value. Each comment says what the Value's Node is.
const (
	Opaque    ValueKind = iota
	Outer               // none: this is the Symbol, as any other scope sees it
	Merged              // none: the Inputs meet after a branch or in a loop
	Narrowed            // the test or pattern that the Subject passed, or failed if Negated
	Assigned            // the expression
	Augmented           // the statement
	Unpacked            // none: this is the item at Index of the one input, or all that a star takes
	Iterated            // the For or the Clause
	Entered             // the Item
	Caught              // the Handler
	Captured            // the pattern that matched the one input, or the Keyword that selects from it
	Passed              // the Parameter
	Supplied            // the Parameter at Index of a lambda that is an argument of the Call in Subject
	Defined             // the Function or the Class
	Imported            // the Import, or the Imported name below the statement in Subject
	Wildcard            // the ImportFrom at Index of the Stars, which may or may not bind the Symbol
	Aliased             // the Alias
	Generic             // the TypeParameter
)

// A Value is one thing that a name or a chain of attributes can hold at some point.
type Value struct {
	// Symbol is nil for a chain of attributes, unless that declares a member.
	Symbol        *Symbol
	Inputs        []ValueID
	Node, Subject syntax.Node
	// Index counts from the end if it is negative.
	Index            int32
	Key              Key
	Kind             ValueKind
	Negated, Starred bool
	// OnInstance marks an assignment to an attribute of self.
	OnInstance bool
}

// Value returns a Value by its ID.
func (f *File) Value(id ValueID) *Value { return &f.values[id] }

// ValueAt returns what reaches a Name or an Attribute, or what is stored there.
func (f *File) ValueAt(n syntax.Node) ValueID { return f.flow[n] }

// ScopeAt returns the innermost function or class that holds a node or is that node, or else the module.
func (f *File) ScopeAt(n syntax.Node) *Scope {
	after := sort.Search(len(f.scopes), func(i int) bool { return f.scopes[i].Node > n })
	if after == 0 {
		return f.Module
	}
	s := f.scopes[after-1]
	for s.Parent != nil && n >= f.End(s.Node) {
		s = s.Parent
	}
	return s
}

// Name returns the name of a function or a class.
func (s *Scope) Name() string { return s.File.Text(s.Node) }

// IsDecorated reports whether a decorator of a function or a class ends in one of some names.
func (s *Scope) IsDecorated(names ...string) bool {
	for decorator := range s.File.Children(s.Node+1, 0) {
		if slices.Contains(names, s.File.Tail(decorator)) {
			return true
		}
	}
	return false
}

// IsStatic reports whether a function takes no receiver.
func (s *Scope) IsStatic() bool { return s.Parent.Kind != ClassScope || s.IsDecorated("staticmethod") }

// TakesClass reports whether the receiver of a method is its class.
func (s *Scope) TakesClass() bool {
	name := s.Name()
	return name == "__new__" || name == "__init_subclass__" || name == "__class_getitem__" || s.IsDecorated("classmethod")
}

// Reaching returns the bindings, or the Outer values, that a value stands for.
func (f *File) Reaching(id ValueID) []ValueID {
	// The bound keeps a function with thousands of branches from taking quadratic time.
	const most = 64
	if kind := f.values[id].Kind; kind != Merged && kind != Narrowed {
		return []ValueID{id}
	}
	var found []ValueID
	seen := []ValueID{id}
	for i := 0; i < len(seen); i++ {
		v := &f.values[seen[i]]
		if v.Kind != Merged && v.Kind != Narrowed {
			found = append(found, seen[i])
			continue
		}
		for _, input := range v.Inputs {
			if input != 0 && !slices.Contains(seen, input) {
				seen = append(seen, input)
			}
			if len(seen) > most && v.Symbol != nil {
				return []ValueID{v.Symbol.outer}
			}
		}
	}
	slices.Sort(found)
	return found
}
