package bind

import "graphside/internal/backend/python/syntax"

// An Heir is a class that lists some name among its bases, or another name that is given to that one.
// The names alone lead from a class to all that may be its subclasses, without resolving any file.
type Heir struct {
	Name string
	// Class is nil for a renamed import or an alias.
	Class *Scope
}

// HeirsKey returns the Key of the Heirs of a name, in all files.
func HeirsKey(name string) Key { return KeyOf("\x00heirs").Member(name) }

func (f *File) findHeirs() {
	add := func(base syntax.Node, heir Heir) {
		if f.Kind(base) == syntax.Subscript {
			base++
		}
		name := f.Tail(base)
		if f.Kind(base) == syntax.Imported {
			name = f.Text(base)
		}
		if name == "" || name == heir.Name && heir.Class == nil {
			return
		}
		if f.Heirs == nil {
			f.Heirs = map[string][]Heir{}
		}
		f.Heirs[name] = append(f.Heirs[name], heir)
	}
	for _, s := range f.scopes {
		if s.Kind == ClassScope {
			for base := range f.Children(f.Child(s.Node, 2), 0) {
				add(base, Heir{s.Name(), s})
			}
		}
	}
	for _, v := range f.values {
		if v.Kind == Imported || v.Kind == Assigned && v.Symbol != nil && v.Symbol.Scope == f.Module {
			add(v.Node, Heir{Name: v.Symbol.Name})
		}
	}
}
