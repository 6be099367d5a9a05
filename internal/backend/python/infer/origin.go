package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/modules"
	"graphside/internal/backend/python/syntax"
)

// An origin is what a name stands for, behind any imports. At most one field is set, and none
// if the name could not be followed.
type origin struct {
	scope    *bind.Scope // a function or a class
	variable *bind.Symbol
	module   modules.Module
	library  string
}

var lost = []origin{{}}

// origins returns what a symbol stands for, as another scope sees it.
func (f *frame) origins(s *bind.Symbol) []origin {
	file := s.Scope.File
	f.Read(s.Key)
	if len(s.Bindings) == 1 && s.Annotation == 0 {
		if v := file.Value(s.Bindings[0]); v.Kind == bind.Defined {
			f.Read(v.Key)
			return []origin{{scope: file.ScopeAt(v.Node)}}
		}
	}
	if s.Annotation != 0 || len(s.Bindings) > 0 && !slices.ContainsFunc(s.Bindings, func(id bind.ValueID) bool { return isDeclaration(file.Value(id)) }) {
		return []origin{{variable: s}}
	}
	return f.chase(question{file: file, symbol: s, topic: originsTopic}, func(c *chase) {
		if !c.symbol(s) {
			c.free(s)
		}
	})
}

func isDeclaration(v *bind.Value) bool {
	return v.Kind == bind.Defined || v.Kind == bind.Imported || v.Kind == bind.Wildcard
}

func (f *frame) chase(q question, start func(*chase)) []origin {
	found, _ := ask(f, q, func(inner *frame) []origin {
		c := chase{frame: inner}
		start(&c)
		return c.found
	})
	if len(found) == 0 {
		return lost
	}
	return found
}

// imported returns what an import of this file binds.
func (f *frame) imported(v *bind.Value) []origin {
	return f.chase(question{file: f.File, node: v.Node, topic: importTopic}, func(c *chase) { c.follow(c.File, v) })
}

// inModule returns what a member of a module stands for.
func (f *frame) inModule(m modules.Module, name string) []origin {
	c := chase{frame: f}
	if c.member(m, name); len(c.found) == 0 {
		return lost
	}
	return c.found
}

func (f *frame) inLibrary(module, name string) []origin {
	c := chase{frame: f}
	c.library(module, name)
	return c.found
}

// named returns what a Name, or a chain of attributes of modules and classes, stands for.
func (f *frame) named(n syntax.Node) (found []origin) {
	switch f.Kind(n) {
	case syntax.Name:
		for _, id := range f.reaching(n) {
			found = appendNew(found, f.originsOfValue(id)...)
		}
	case syntax.Attribute:
		for _, o := range f.named(n + 1) {
			found = appendNew(found, f.within(o, f.Text(n))...)
		}
	}
	if len(found) == 0 {
		return lost
	}
	return found
}

func (f *frame) reaching(name syntax.Node) []bind.ValueID {
	id := f.ValueAt(name)
	if id == 0 {
		return nil
	}
	f.Read(f.Value(id).Key)
	all := f.Reaching(id)
	if len(all) == 0 {
		return []bind.ValueID{id}
	}
	if found := f.inForce(f.File, all, f.brings); len(found) > 0 {
		return found
	}
	return []bind.ValueID{f.Value(id).Symbol.Outer()}
}

func (f *frame) originsOfValue(id bind.ValueID) []origin {
	v := f.Value(id)
	f.Read(v.Key)
	switch {
	case v.Kind == bind.Outer:
		return f.origins(v.Symbol)
	case v.Kind == bind.Defined:
		return []origin{{scope: f.ScopeAt(v.Node)}}
	case v.Kind == bind.Imported:
		return f.imported(v)
	case v.Kind == bind.Wildcard:
		return f.brought(v)
	case v.Symbol == nil:
		return lost
	}
	f.Read(v.Symbol.Key)
	return []origin{{variable: v.Symbol}}
}

func (f *frame) within(o origin, name string) []origin {
	switch {
	case o.module != "":
		return f.inModule(o.module, name)
	case o.library != "":
		return f.inLibrary(o.library, name)
	case o.scope != nil && o.scope.Kind == bind.ClassScope:
		if s := f.ownMember(o.scope, name); s != nil {
			return f.origins(s)
		}
		if s, _ := f.findMember(o.scope, name, nil); s != nil {
			return f.origins(s)
		}
	}
	return lost
}

func (f *frame) ownMember(scope *bind.Scope, name string) *bind.Symbol {
	if !isDescribed(scope.File) {
		f.Read(scope.Key.Member(name))
	}
	if s := scope.Members[name]; s != nil && (len(s.Bindings) > 0 || s.Annotation != 0) {
		return s
	}
	return nil
}

func appendNew[T comparable](list []T, more ...T) []T {
	for _, item := range more {
		if len(list) < 2*maxUnion && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
