package infer

import (
	"path"
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/modules"
	"graphside/internal/backend/python/syntax"
)

const notDefined = "is not defined"

// onEveryModule holds the names that a module has, or that its code can use, without binding them.
var onEveryModule = strings.Fields(`__name__ __qualname__ __doc__ __file__ __path__ __package__ __spec__ __loader__ __cached__
	__dict__ __class__ __module__ __annotations__ __builtins__ __debug__ __import__ __build_class__ reveal_type reveal_locals`)

// checkImport checks an Import or an ImportFrom.
func (c *checker) checkImport(n syntax.Node) {
	if f := c.moduleFault(c.File, c.Text(n)); f.code != "" || c.Kind(n) == syntax.Import {
		c.report(n, c.Line(n), f)
		return
	}
	for name := range c.Children(n, 0) {
		c.report(name, c.Line(name), c.importFault(c.File, n, name, nil))
	}
}

// moduleFault tells why a file cannot import a dotted name.
func (c *checker) moduleFault(file *bind.File, dotted string) fault {
	_, place := c.engine.set.Find(c, file.Path, dotted)
	// A module that is not found is a library's, unless it has just been the project's.
	if place == modules.Found || place == modules.Library && !c.wasFound(file, dotted) {
		return fault{}
	}
	name := dotted[strings.LastIndexByte(dotted, '.')+1:]
	before, changed := c.change.Before[file.Path]
	isMoved := changed && before == nil && slices.ContainsFunc(c.change.Gone, hasBase(path.Base(string(modules.Of(file.Path)))))
	// One that was never there may be generated or compiled.
	unsure := !isMoved && !slices.ContainsFunc(c.change.Gone, hasBase(name))
	return fault{code: missingModule, name: name, why: "there is no module " + name, unsure: unsure}
}

func hasBase(name string) func(modules.Module) bool {
	return func(m modules.Module) bool { return path.Base(string(m)) == name }
}

func (c *checker) wasFound(file *bind.File, dotted string) bool {
	return c.engine.set.WouldFind(c, file.Path, dotted, c.change.Gone)
}

// importFault tells why an Imported name of a statement binds nothing. The symbols are those that led here.
func (c *checker) importFault(file *bind.File, statement, imported syntax.Node, through []*bind.Symbol) fault {
	v := file.Value(file.ValueAt(file.Child(imported, 0)))
	if file == c.File && !slices.ContainsFunc(c.imported(v), c.mayBeLost) {
		return fault{}
	}
	dotted, name := file.Text(statement), file.Text(imported)
	if f := c.moduleFault(file, dotted); f.code != "" {
		f.name = name
		return f
	}
	m, place := c.engine.set.Find(c, file.Path, dotted)
	if place == modules.Found {
		// A directory without code may only happen to have a library's name.
		if stub, source := c.engine.set.Files(c, m); stub != nil || source != nil || strings.HasPrefix(dotted, ".") {
			return c.memberFault(m, name, append(through, v.Symbol))
		}
	}
	if _, place := c.engine.set.Find(c, file.Path, dotted+"."+name); place != modules.Found && c.wasFound(file, dotted+"."+name) {
		return fault{code: missingModule, name: name, why: "there is no module " + name}
	}
	return fault{}
}

// memberFault tells why a module does not supply a name. It follows if the module's own import of it fails.
func (c *checker) memberFault(m modules.Module, name string, through []*bind.Symbol) fault {
	search := chase{frame: c.frame}
	has := search.member(m, name)
	if has && !slices.ContainsFunc(search.found, c.mayBeLost) || slices.Contains(onEveryModule, name) {
		return fault{}
	}
	f := fault{code: missingImport, name: name, why: notDefined}
	stub, source := c.engine.set.Files(c, m)
	for _, file := range []*bind.File{stub, source} {
		if file == nil {
			continue
		}
		switch s := c.ownMember(file.Module, name); {
		case s != nil && !slices.Contains(through, s):
			return c.relayedFault(s, through)
		case c.ownMember(file.Module, "__getattr__") != nil:
			// One that refuses some names mostly serves a few, which it spells out.
			serves := spells(file, syntax.String, name) || !spells(file, syntax.Name, "AttributeError")
			if before := c.change.Before[file.Path]; serves || before == nil || before.Module.Members[name] == nil {
				return fault{}
			}
			f.unsure = true
		case s != nil && !slices.Equal(search.found, lost):
			return fault{}
		case s == nil && has:
			// A star import has brought the name, from a module that is gone or fails to import it.
			if !slices.Equal(search.found, lost) && !c.isLostLibrary(file, search.found[0]) {
				return fault{}
			}
			f.follows = true
		}
		f.unsure = f.unsure || c.hasUnseenNames(file)
	}
	return f
}

func spells(file *bind.File, kind syntax.Kind, text string) bool {
	for n := range syntax.Node(file.Len()) {
		if file.Kind(n) == kind && file.Text(n) == text {
			return true
		}
	}
	return false
}

// mayBeLost reports whether an origin may be the end of an import that fails.
func (c *checker) mayBeLost(o origin) bool {
	return o == origin{} || o.library != "" && len(c.change.Gone) > 0
}

// isLostLibrary reports whether a member is taken for a library's only because its module is gone.
func (c *checker) isLostLibrary(file *bind.File, o origin) bool {
	dot := strings.LastIndexByte(o.library, '.')
	return dot > 0 && c.wasFound(file, o.library[:dot])
}

// relayedFault returns the fault that follows for the users of a symbol, if nothing binds it but imports that fail for certain.
func (c *checker) relayedFault(s *bind.Symbol, through []*bind.Symbol) (f fault) {
	const longest = 16
	file := s.Scope.File
	for _, id := range s.Bindings {
		v := file.Value(id)
		if v.Kind != bind.Imported || len(through) > longest {
			return fault{}
		}
		if c.Read(v.Key); file.Kind(v.Node) == syntax.Import {
			f = c.moduleFault(file, file.Text(v.Node))
		} else {
			f = c.importFault(file, v.Subject, v.Node, through)
		}
		if f.code == "" || f.unsure || isGuarded(file, v.Node, f) {
			return fault{}
		}
		f.follows = true
	}
	return f
}

// checkName checks that something binds a Name.
func (c *checker) checkName(n syntax.Node) {
	s := c.Value(c.ValueAt(n)).Symbol
	if s == nil || c.Has(n, syntax.Store) {
		return
	}
	f, known := c.symbols[s]
	if !known {
		f = c.symbolFault(s)
		c.symbols[s] = f
	}
	c.report(n, c.Line(n), f)
}

func (c *checker) symbolFault(s *bind.Symbol) fault {
	if len(s.Bindings) > 0 || s.Annotation != 0 {
		// Under another name, the uses need no mending once the import has had it.
		if f := c.relayedFault(s, nil); f.name == s.Name {
			return f
		}
		return fault{}
	}
	if s.Scope != c.Module || builtins[s.Name] || slices.Contains(onEveryModule, s.Name) {
		return fault{}
	}
	search := chase{frame: c.frame}
	brought, _ := search.starred(c.File, s.Name)
	// Inference takes any name with two underscores on each side for a builtin.
	if found := c.origins(s); !slices.Equal(found, lost) && !c.isLostLibrary(c.File, found[0]) && (brought || !isBuiltin(s.Name)) {
		return fault{}
	}
	return fault{code: undefinedName, name: s.Name, why: notDefined, follows: brought, unsure: c.hasUnseenNames(c.File)}
}

func (c *checker) checkExports() {
	for _, n := range c.Exports {
		if name := c.Text(n); name != "" {
			f := c.memberFault(modules.Of(c.Path), name, nil)
			if f.code != "" && f.name == name {
				f.code = missingExport
				c.report(n, c.Line(n), f)
			}
		}
	}
}
