package infer

import (
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/modules"
	"graphside/internal/backend/python/syntax"
)

// checkAttribute checks that each module or class that the object may be has the member.
func (c *checker) checkAttribute(n syntax.Node) {
	receiver := c.typeOf(n + 1).concrete()
	for _, a := range receiver {
		var f fault
		if a.kind == moduleKind {
			f = c.moduleAttributeFault(modules.Module(a.name), n)
		} else {
			f = c.classAttributeFault(a, n)
		}
		f.unsure = f.unsure || receiver.isVague()
		c.report(n, c.Line(n), f)
	}
}

func (c *checker) moduleAttributeFault(m modules.Module, n syntax.Node) fault {
	name := c.Text(n)
	f := c.memberFault(m, name, nil)
	if f.code == "" {
		return f
	}
	stub, source := c.engine.set.Files(c, m)
	if stub == nil && source == nil && !slices.ContainsFunc(c.change.Gone, hasBase(name)) {
		return fault{} // the directory may only happen to have a library's name
	}
	// An assignment works, but has lost its purpose if the variable has just been removed.
	if c.Has(n, syntax.Store) && (source == nil || !c.touched(source.Module.Key.Member(name))) {
		return fault{}
	}
	f.code, f.follows = missingAttribute, f.follows || c.importsSubmodule(name)
	return f
}

// importsSubmodule reports whether the file has "import a.name", which is then what fails.
func (c *checker) importsSubmodule(name string) bool {
	for n := syntax.Root; n < c.End(syntax.Root); n++ {
		if c.Kind(n) == syntax.Import && strings.Contains(c.Text(n)+".", "."+name+".") {
			return true
		}
	}
	return false
}

func (c *checker) classAttributeFault(a *atom, n syntax.Node) fault {
	name, order := c.Text(n), c.searchOrder(a)
	if len(order) == 0 {
		return fault{}
	}
	touched := c.isLookupTouched(order, name)
	if meta := c.class(a.scope).metaclass; meta != nil && a.kind == classKind {
		touched = touched || c.isLookupTouched(c.class(meta).order, name)
	}
	if !touched || c.lookUp(a, name, n).symbol != nil {
		return fault{}
	}
	has := c.inheritance(order, name)
	if has == inherited || c.makesAttributes(a) {
		return fault{}
	}
	// A class that is new or has new bases may count on a library's class, or as a mixin on its subclasses.
	if !c.isRemoved(order, name) && (has == perhapsInherited || c.isInSubclass(a, name)) {
		return fault{}
	}
	// Methods of a class that is damaged may be in the lines that could not be read.
	unsure := has == perhapsInherited || slices.ContainsFunc(order, func(base *atom) bool { return base.scope != nil && len(base.scope.File.Damage) > 0 })
	return fault{code: missingAttribute, name: name, why: notDefined, unsure: unsure}
}

// isRemoved reports whether the change took a member from one of some classes. A method that
// passed its calls on to super() does not count, since a base is known to have it.
func (c *checker) isRemoved(order []*atom, name string) bool {
	for _, base := range order {
		if base.scope == nil {
			continue
		}
		if class := c.earlier(base.scope); class != nil && class.Members[name] != nil {
			return !usesSuper(class, name)
		}
	}
	return false
}

func usesSuper(class *bind.Scope, name string) bool {
	file := class.File
	for n := class.Node; n < file.End(class.Node); n++ {
		if file.Kind(n) == syntax.Attribute && file.Text(n) == name && file.Kind(n+1) == syntax.Call && file.Tail(n+2) == "super" {
			return true
		}
	}
	return false
}

// isInSubclass reports whether the receiver of a method, or super(), has a member in some subclass.
func (c *checker) isInSubclass(a *atom, name string) bool {
	return (a.self || a.kind == superKind) && slices.ContainsFunc(c.subclasses(a.scope), func(subclass *bind.Scope) bool {
		if subclass == nil {
			return true
		}
		s, _ := c.findMember(subclass, name, nil)
		return s != nil && s.Scope != a.scope
	})
}

// makesAttributes reports whether a value answers for members that it does not have.
func (c *checker) makesAttributes(a *atom) bool {
	class := a.scope
	if a.kind == classKind {
		class = c.class(class).metaclass
	}
	if class == nil || a.kind == superKind {
		return false
	}
	getter, _ := c.findMember(class, "__getattr__", nil)
	interceptor, _ := c.findMember(class, "__getattribute__", nil)
	return getter != nil || interceptor != nil
}
