package infer

import (
	"hash/maphash"
	"slices"

	"graphside/internal/backend/python/bind"
)

// A union is the type of an expression: all that it may be. It is never changed once it is made.
// An empty one belongs to code that does not run, or to a value that is still being inferred.
type union []*atom

// An atomKind says what an atom is, and which of its fields are set.
type atomKind uint8

const (
	unknownKind  atomKind = iota
	noneKind              // None
	instanceKind          // scope, args; name if it is a literal
	classKind             // scope, args
	functionKind          // scope; receiver if it is bound
	callableKind          // args: the result, then any parameters
	moduleKind            // name
	libraryKind           // name: a module, class or function that is not the project's
	foreignKind           // name: an instance of a library's class
	variableKind          // name, args: the bound of a type variable
	argumentKind          // scope, name: whatever is passed for a parameter without annotation
	superKind             // scope, receiver
	guardKind             // args: the type that a function tests for; fixed if it tells the opposite too
)

// An atom is one member of a union.
type atom struct {
	shape
	args     []union
	receiver *atom
	// sum identifies the atom, and size counts the atoms in it.
	sum  uint64
	size int32
	// open says that substitution may change it.
	open bool
}

type shape struct {
	scope *bind.Scope
	name  string
	kind  atomKind
	// self marks the receiver of a method, which may be of any subclass.
	self bool
	// fixed marks a tuple with one of the args for each item.
	fixed bool
	// meta marks the class of a type variable's value.
	meta bool
}

// These bounds keep recursive types and huge displays small.
const (
	maxUnion = 32
	maxSize  = 200
)

var (
	seed    = maphash.MakeSeed()
	unknown = union{newAtom(shape{}, nil, nil)}
	none    = union{newAtom(shape{kind: noneKind}, nil, nil)}
)

func newAtom(s shape, args []union, receiver *atom) *atom {
	const prime = 0x100000001b3
	a := &atom{shape: s, args: args, receiver: receiver, sum: maphash.Comparable(seed, s), size: 1}
	a.open = s.self || s.kind == variableKind || s.kind == argumentKind
	include := func(part *atom) {
		a.sum, a.size, a.open = (a.sum^a.sum>>31^part.sum)*prime, a.size+part.size, a.open || part.open
	}
	for _, arg := range args {
		a.sum = (a.sum + 1) * prime
		for _, part := range arg {
			include(part)
		}
	}
	if receiver != nil {
		include(receiver)
	}
	if a.size > maxSize && len(args) > 0 {
		s.fixed = false
		return newAtom(s, nil, receiver)
	}
	return a
}

func one(s shape, args ...union) union { return union{newAtom(s, args, nil)} }

// instance returns an instance of a standard class.
func instance(class string, args ...union) union {
	return one(shape{kind: instanceKind, scope: standard(class)}, args...)
}

func tupleOf(items ...union) union {
	return one(shape{kind: instanceKind, scope: standard("tuple"), fixed: true}, items...)
}

// as returns the same class or instance as another kind.
func (a *atom) as(kind atomKind) *atom {
	s := a.shape
	s.kind = kind
	return newAtom(s, a.args, nil)
}

// arg returns a type argument.
func (a *atom) arg(i int) union {
	if i < len(a.args) && len(a.args[i]) > 0 {
		return a.args[i]
	}
	return unknown
}

func (a *atom) isUnknown() bool { return a.kind == unknownKind || a.kind == argumentKind }

func (u union) has(a *atom) bool {
	return slices.ContainsFunc(u, func(b *atom) bool { return a.sum == b.sum })
}

func (u union) equals(v union) bool {
	return len(u) == len(v) && !slices.ContainsFunc(u, func(a *atom) bool { return !v.has(a) })
}

func (u union) isOpen() bool { return slices.ContainsFunc(u, func(a *atom) bool { return a.open }) }

// isVague reports whether any member is unknown, or there is none.
func (u union) isVague() bool { return len(u) == 0 || slices.ContainsFunc(u, (*atom).isUnknown) }

func (u union) orUnknown() union {
	if len(u) == 0 {
		return unknown
	}
	return u
}

// or returns the union of both.
func (u union) or(v union) union {
	if len(u) == 0 {
		return v
	}
	u = slices.Clip(u)
	for _, a := range v {
		if len(u) >= maxUnion {
			a = unknown[0]
		}
		if !u.has(a) {
			u = append(u, a)
		}
	}
	return u
}

// each returns the union of what some function makes of each member.
func (u union) each(apply func(*atom) union) (result union) {
	for _, a := range u {
		result = result.or(apply(a))
	}
	return result
}

func (u union) without(drop func(*atom) bool) union {
	if !slices.ContainsFunc(u, drop) {
		return u
	}
	return slices.DeleteFunc(slices.Clone(u), drop)
}

func isNone(a *atom) bool { return a.kind == noneKind }

// concrete replaces type variables by their bounds.
func (u union) concrete() union {
	if !slices.ContainsFunc(u, func(a *atom) bool { return a.kind == variableKind }) {
		return u
	}
	return u.each(func(a *atom) union {
		switch {
		case a.kind != variableKind:
			return union{a}
		case a.meta:
			return a.arg(0).classes()
		}
		return a.arg(0)
	})
}

// classes returns the classes of some values.
func (u union) classes() union {
	return u.each(func(a *atom) union {
		switch a.kind {
		case instanceKind:
			return union{a.as(classKind)}
		case foreignKind:
			return union{a.as(libraryKind)}
		case noneKind:
			return none
		case variableKind:
			return one(shape{kind: variableKind, name: a.name, meta: true}, a.args...)
		}
		return unknown
	})
}

// instances returns the instances of some classes.
func (u union) instances() union {
	return u.each(func(a *atom) union {
		switch {
		case a.kind == classKind:
			return union{a.as(instanceKind)}
		case a.kind == libraryKind:
			return union{a.as(foreignKind)}
		case a.kind == noneKind:
			return none
		case a.kind == variableKind && a.meta:
			return one(shape{kind: variableKind, name: a.name}, a.args...)
		}
		return unknown
	})
}
