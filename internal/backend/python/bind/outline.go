package bind

import (
	"slices"

	"graphside/internal/backend/python/syntax"
)

// Shape returns a digest of all that other code can depend on: the file without its docstrings and the
// bodies of its functions, but with what those bodies define, import and set on self.
func (f *File) Shape() uint64 {
	sum := f.outline(0, syntax.Root, false)
	for _, s := range f.scopes {
		// The members are added up, since the order of the assignments to self does not matter.
		var members uint64
		for _, member := range s.Members {
			members += uint64(f.outline(digest(member.Key), member.Annotation, false))
		}
		sum = sum.with(members)
	}
	return uint64(sum)
}

// outline adds a node to a digest. Of the code inside a function, only the declarations count.
func (f *File) outline(sum digest, n syntax.Node, inFunction bool) digest {
	kind := f.Kind(n)
	if slices.Contains([]syntax.Kind{syntax.Function, syntax.Class, syntax.Import, syntax.ImportFrom, syntax.Global}, kind) {
		inFunction = false
	}
	if !inFunction {
		sum = sum.with(uint64(kind) | uint64(f.Flags(n))<<8).with(uint64(KeyOf(f.Text(n))))
	}
	for child := range f.Children(n, 0) {
		if kind != syntax.Block || f.Kind(child) != syntax.String {
			sum = f.outline(sum, child, inFunction || kind == syntax.Function && f.Kind(child) == syntax.Block)
		}
	}
	if !inFunction {
		sum = sum.with(0) // the end of the children
	}
	return sum
}

// Scopes returns the module, and then its functions and classes. A file that is nil has none.
func (f *File) Scopes() []*Scope {
	if f == nil {
		return nil
	}
	return append([]*Scope{f.Module}, f.scopes...)
}

// ScopeOf returns the function or class that has a Key, or nil. The file may be nil too.
func (f *File) ScopeOf(key Key) *Scope {
	if f != nil {
		if i := slices.IndexFunc(f.scopes, func(s *Scope) bool { return s.Key == key }); i >= 0 {
			return f.scopes[i]
		}
	}
	return nil
}

// isRequired reports whether a definition is a method that other classes must supply.
func (s *Scope) isRequired() bool {
	if s.Kind != FunctionScope || s.Parent.Kind != ClassScope || s.Previous != nil {
		return false
	}
	f := s.File
	for base := range f.Children(f.Child(s.Parent.Node, 2), 0) {
		if f.Tail(base) == "Protocol" || f.Kind(base) == syntax.Subscript && f.Tail(base+1) == "Protocol" {
			return true
		}
	}
	return s.IsAbstract()
}

// IsAbstract reports whether a method is declared abstract.
func (s *Scope) IsAbstract() bool {
	return s.IsDecorated("abstractmethod", "abstractproperty", "abstractclassmethod", "abstractstaticmethod")
}
