package infer

import (
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/modules"
	"graphside/internal/backend/python/syntax"
)

// A member is what a name means on one atom.
type member struct {
	origins []origin
	// symbol is set for a member of a class, and receiver is then what it is looked up on.
	symbol   *bind.Symbol
	receiver *atom
	// inMetaclass says that the receiver is a class, and has the member as an instance of another.
	inMetaclass bool
	passed      obstacle
	// foreign says that the member is a library's, and absent that the atom is known to have none.
	foreign, absent bool
}

// lookUp finds a member. The node is where the code names it, or zero.
func (f *frame) lookUp(a *atom, name string, at syntax.Node) member {
	switch a.kind {
	case moduleKind:
		return member{origins: f.inModule(modules.Module(a.name), name)}
	case libraryKind:
		return member{origins: f.inLibrary(a.name, name)}
	case noneKind:
		return member{absent: true}
	case foreignKind, functionKind, guardKind:
		return member{foreign: true}
	case instanceKind, classKind:
		return f.lookUpInClass(a, name, nil, at)
	case superKind:
		return f.lookUpInClass(a.receiver, name, a.scope, at)
	}
	return member{}
}

func (f *frame) lookUpInClass(a *atom, name string, after *bind.Scope, at syntax.Node) member {
	m := member{receiver: a}
	if at != 0 && isPrivate(name) {
		// Python puts the name of the class around the code in front of a private name.
		if around := f.classAround(at); around != nil && f.inherits(a.scope, around) {
			m.symbol = f.ownMember(around, name)
		}
	} else {
		m.symbol, m.passed = f.findMember(a.scope, name, after)
	}
	if m.symbol == nil && a.kind == classKind && after == nil && !slices.Contains(onEveryObject, name) {
		if meta := f.class(a.scope).metaclass; meta != nil {
			m.symbol, _ = f.findMember(meta, name, nil)
			m.inMetaclass = true
		}
	}
	switch {
	case m.symbol != nil:
		m.origins = f.origins(m.symbol)
	case m.passed&unknownBase != 0:
	case m.passed&libraryBase != 0 || slices.Contains(onEveryObject, name):
		m.foreign = true
	default:
		m.absent = true
	}
	return m
}

func isPrivate(name string) bool {
	return strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__")
}

var onEveryObject = strings.Fields(`__class__ __dict__ __doc__ __module__ __name__ __qualname__ __mro__ __bases__ __init__ __new__
	__init_subclass__ __subclasses__ __eq__ __ne__ __hash__ __repr__ __str__ __setattr__ __getattribute__ __delattr__`)

// attribute returns the type of a member of some value.
func (f *frame) attribute(u union, name string, at syntax.Node) union {
	return u.each(func(whole *atom) union {
		return union{whole}.concrete().each(func(a *atom) union {
			if name == "__class__" && a.kind != superKind {
				return union{whole}.classes()
			}
			m := f.lookUp(a, name, at)
			switch {
			case m.symbol != nil:
				if whole.kind == variableKind && m.receiver == a && len(whole.arg(0)) == 1 {
					m.receiver = whole
				}
				return f.memberType(m).or(f.rivalType(a, m))
			case m.origins != nil:
				return f.typeOfOrigins(m.origins)
			case name == "__new__":
				return one(shape{kind: libraryKind, name: "builtins.object.__new__"})
			case name == "__name__":
				return instance("str")
			case m.absent && a.kind == instanceKind && at != 0:
				return f.invoke(union{a}, "__getattr__", argument{known: instance("str")})
			case m.absent:
				return nil
			}
			return unknown
		})
	})
}

// memberType returns the type of a member of a class, as its receiver sees it.
func (f *frame) memberType(m member) (result union) {
	owner, receiver := m.symbol.Scope, m.receiver
	onInstance := m.inMetaclass || receiver.kind != classKind && !receiver.meta
	for _, o := range m.origins {
		if o.scope != nil && isProperty(o.scope) {
			if !onInstance && !o.scope.IsDecorated("classproperty", "classmethod") {
				return one(shape{kind: foreignKind, name: "builtins.property"})
			}
			result = result.or(f.callFunction(getterOf(o.scope), receiver, nil))
			continue
		}
		var u union
		if o.variable != m.symbol {
			u = f.typeOfOrigin(o)
		} else if u = f.memberVariable(m); u.isOpen() {
			u = f.bindingsOf(receiver, owner).apply(u)
		}
		stored := isOnlyAssignedOnInstances(m.symbol)
		result = result.or(u.each(func(a *atom) union {
			switch {
			case stored:
			case a.kind == functionKind && a.receiver == nil:
				return union{bindFunction(a, receiver, onInstance)}
			case a.kind == instanceKind && !isDescribed(a.scope.File):
				if getter, _ := f.findMember(a.scope, "__get__", nil); getter != nil {
					return f.described(a, receiver, onInstance)
				}
			}
			return union{a}
		}))
	}
	return result
}

// described returns what a descriptor gives to a receiver.
func (f *frame) described(descriptor, receiver *atom, onInstance bool) union {
	object, class := none, union{receiver}
	if onInstance {
		object, class = class, class.classes()
	}
	return f.invoke(union{descriptor}, "__get__", argument{known: object}, argument{known: class}).orUnknown()
}

// memberVariable returns the type of an attribute. One that a base declares keeps that type.
func (f *frame) memberVariable(m member) union {
	s := m.symbol
	c := f.class(s.Scope)
	if c.extends("enum.") && !strings.HasPrefix(s.Name, "_") && s.Annotation == 0 && !isOnlyAssignedOnInstances(s) {
		return one(shape{kind: instanceKind, scope: s.Scope})
	}
	for _, base := range c.order {
		if base.scope == nil || s.Annotation != 0 {
			continue
		}
		if inherited := f.ownMember(base.scope, s.Name); inherited != nil && inherited.Annotation != 0 {
			declared := f.bindingsOf(c.order[0], base.scope)
			declared.self = nil
			if u := declared.apply(f.variable(inherited)); !u.isVague() {
				return u
			}
		}
	}
	return f.variable(s)
}

func bindFunction(function, receiver *atom, onInstance bool) *atom {
	switch s := function.scope; {
	case s.IsDecorated("staticmethod") || s.Name() == "__new__":
		return function
	case s.Parent.Kind == bind.ClassScope && s.TakesClass():
		if onInstance {
			receiver = union{receiver}.classes()[0]
		}
	case !onInstance:
		return function
	}
	return newAtom(function.shape, nil, receiver)
}

// isProperty reports whether a method is read like an attribute. Projects often have their own
// cached_property, which is known by its name.
func isProperty(s *bind.Scope) bool {
	if s.Kind != bind.FunctionScope {
		return false
	}
	for decorator := range s.File.Children(s.Node+1, 0) {
		name := strings.ToLower(s.File.Tail(decorator))
		if strings.HasSuffix(name, "property") || name == "setter" || name == "getter" || name == "deleter" {
			return true
		}
	}
	return false
}

func getterOf(s *bind.Scope) *bind.Scope {
	for s.Previous != nil && !s.IsDecorated("getter") {
		s = s.Previous
	}
	return s
}

// invoke calls a special method of some value. What has none adds nothing to the result.
func (f *frame) invoke(u union, method string, args ...argument) union {
	if !f.enter() {
		return unknown
	}
	defer f.leave()
	return u.concrete().each(func(a *atom) union {
		if a.kind == classKind {
			meta := f.class(a.scope).metaclass
			if meta == nil {
				return unknown
			}
			a = newAtom(shape{kind: instanceKind, scope: meta}, nil, nil)
		}
		if a.kind == libraryKind {
			return unknown
		}
		return f.call(f.attribute(union{a}, method, 0), args)
	})
}
