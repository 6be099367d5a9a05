package infer

import (
	"path"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/modules"
)

// A chase follows one name through imports.
type chase struct {
	*frame
	// Both maps hold false for a step that is under way, so that a circle finds nothing there,
	// and true for one that has added its origins.
	seen  map[*bind.Symbol]bool
	stars map[starred]bool
	found []origin
}

type starred struct {
	file *bind.File
	name string
}

// maxImports bounds the imports that one name is followed through.
const maxImports = 2000

func (c *chase) add(o origin) { c.found = appendNew(c.found, o) }

// symbol adds the origins of a symbol, and reports whether it has any.
func (c *chase) symbol(s *bind.Symbol) bool {
	if done, ok := c.seen[s]; ok {
		return done
	}
	if s == nil || len(s.Bindings) == 0 && s.Annotation == 0 || len(c.seen) > maxImports {
		return false
	}
	if c.seen == nil {
		c.seen = map[*bind.Symbol]bool{}
	}
	c.seen[s] = false
	defer func() { c.seen[s] = true }()
	c.Read(s.Key)
	file := s.Scope.File
	if s.Annotation != 0 {
		c.add(origin{variable: s})
		return true
	}
	for _, id := range c.inForce(file, s.Bindings, func(v *bind.Value) bool { return c.wildcard(file, v) }) {
		switch v := file.Value(id); v.Kind {
		case bind.Wildcard: // its origins have just been added
		case bind.Defined:
			c.Read(v.Key)
			c.add(origin{scope: file.ScopeAt(v.Node)})
		case bind.Imported:
			c.follow(file, v)
		default:
			c.add(origin{variable: s})
		}
	}
	return true
}

// free adds the origins of a name that its file does not bind.
func (c *chase) free(s *bind.Symbol) {
	file := s.Scope.File
	c.Read(s.Key)
	found, fromLibrary := c.starred(file, s.Name)
	switch {
	case found:
	case isBuiltin(s.Name):
		c.library("builtins", s.Name)
	case isDescribed(file):
		c.add(origin{library: "typing." + s.Name})
	case strings.HasPrefix(path.Base(file.Path), "__init__.") && c.submodule(modules.Module(path.Dir(file.Path)), s.Name):
	case fromLibrary != "":
		c.library(fromLibrary, s.Name)
	}
}
