package infer

import (
	"cmp"
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/modules"
	"graphside/internal/backend/python/syntax"
)

func (c *chase) find(from *bind.File, dotted string) (modules.Module, modules.Place) {
	if isDescribed(from) {
		return "", modules.Library
	}
	return c.engine.set.Find(c, from.Path, dotted)
}

// follow adds the origins of what an import binds.
func (c *chase) follow(file *bind.File, v *bind.Value) {
	c.Read(v.Key)
	if file.Kind(v.Node) == syntax.Import {
		c.module(file, file.Text(v.Node), file.Has(v.Node, syntax.Renamed))
		return
	}
	dotted, name := file.Text(v.Subject), file.Text(v.Node)
	m, place := c.find(file, dotted)
	if place == modules.Found {
		if c.member(m, name) {
			return
		}
		// A directory that only happens to have a library's name does not hide the library.
		if stub, source := c.engine.set.Files(c, m); stub != nil || source != nil || dotted[0] == '.' {
			c.add(origin{})
			return
		}
	}
	if c.guessMember(file, dotted, name); place == modules.Missing {
		c.add(origin{})
	} else {
		c.library(dotted, name)
	}
}

// module adds what "import a.b" binds, which is a unless it is renamed.
func (c *chase) module(file *bind.File, dotted string, renamed bool) {
	bound := dotted
	if !renamed {
		bound, _, _ = strings.Cut(dotted, ".")
	}
	m, place := c.find(file, bound)
	if place == modules.Found {
		c.add(origin{module: m})
		return
	}
	if c.guessModule(file, dotted, renamed); place == modules.Missing {
		c.add(origin{})
	} else {
		c.add(origin{library: bound})
	}
}

func (c *chase) library(module, name string) {
	if module == "collections.abc" && name == "Set" {
		name = "AbstractSet"
	}
	module = canonical(module)
	if !c.symbol(describedSymbol(module, name)) {
		c.add(origin{library: module + "." + name})
	}
}

// member adds the origins of a member of a module, and reports whether there is one.
func (c *chase) member(m modules.Module, name string) bool {
	stub, source := c.engine.set.Files(c, m)
	fromLibrary := ""
	for _, file := range []*bind.File{stub, source} {
		if file == nil {
			continue
		}
		s := c.ownMember(file.Module, name)
		if c.symbol(s) {
			return true
		}
		found, library := c.starred(file, name)
		if found {
			return true
		}
		fromLibrary = cmp.Or(fromLibrary, library)
	}
	if c.submodule(m, name) {
		return true
	}
	if fromLibrary != "" {
		c.library(fromLibrary, name)
	}
	return fromLibrary != ""
}

func (c *chase) submodule(m modules.Module, name string) bool {
	child, ok := c.engine.set.Child(c, m, name)
	if ok {
		c.add(origin{module: child})
	}
	return ok
}

// starred adds what the star imports of a file bind to a name, of which the last one wins.
// If there is none, it returns a library that may have supplied the name.
func (c *chase) starred(file *bind.File, name string) (found bool, library string) {
	c.Read(file.Module.Key.Member("*"))
	if done, ok := c.stars[starred{file, name}]; ok || len(file.Stars) == 0 || len(c.stars) > maxImports {
		return done, ""
	}
	if c.stars == nil {
		c.stars = map[starred]bool{}
	}
	c.stars[starred{file, name}] = false
	defer func() { c.stars[starred{file, name}] = found }()
	for _, star := range slices.Backward(file.Stars) {
		taken, further := c.takeFrom(file, star.Module, name)
		if taken && !star.Conditional {
			return true, ""
		}
		if found = found || taken; library == "" || canonical(further) == "typing" {
			library = further
		}
	}
	return found, library
}

// takeFrom adds what a file's star import of a dotted name binds to a name.
func (c *chase) takeFrom(file *bind.File, dotted, name string) (found bool, library string) {
	m, place := c.find(file, dotted)
	if place == modules.Found {
		return c.take(m, name)
	}
	namesakes, complete := c.namesakes(file, dotted)
	for _, m := range namesakes {
		taken, _ := c.take(m, name)
		found = found || taken
	}
	if place == modules.Library && complete {
		library = dotted
	}
	return found, library
}

// take adds what one star import of a module binds to a name.
func (c *chase) take(m modules.Module, name string) (found bool, library string) {
	stub, source := c.engine.set.Files(c, m)
	for _, from := range []*bind.File{stub, source} {
		if from == nil {
			continue
		}
		listed, offered := c.offers(from, name)
		if listed && c.member(m, name) || offered && c.symbol(c.ownMember(from.Module, name)) {
			return true, ""
		}
		if offered {
			if found, library = c.starred(from, name); found {
				break
			}
		}
	}
	return found, library
}

// offers reports whether a name is in a file's __all__, and whether a star takes it even though it is not.
func (c *chase) offers(file *bind.File, name string) (listed, offered bool) {
	c.Read(file.Module.Key.Member(name))
	c.Read(file.Module.Key.Member("<open>"))
	listed = file.Exported[name]
	return listed, !listed && file.OpenExports && !strings.HasPrefix(name, "_")
}
