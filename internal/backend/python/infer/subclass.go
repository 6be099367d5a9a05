package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
)

// An attribute without an annotation promises nothing about its type, so a subclass may bind it to anything.

// maxHeirs bounds the classes and aliases that are looked at for the subclasses of one class.
const maxHeirs = 500

// rivals returns what the subclasses of a receiver have instead of its member, if the frame follows those.
func (f *frame) rivals(receiver *atom, m member) []*bind.Symbol {
	s := m.symbol
	if s == nil || receiver.kind == superKind || m.inMetaclass || isPrivate(s.Name) || isDeclared(s) || isDescribed(s.Scope.File) {
		return nil
	}
	class := receiver.scope
	q := question{file: class.File, node: class.Node, symbol: s, topic: reboundTopic}
	symbols, _ := ask(f, q, func(inner *frame) []*bind.Symbol { return inner.rebindings(class, s) })
	if len(symbols) == 0 || !f.follows() {
		return nil
	}
	return symbols
}

// rivalOrigins returns what the rivals of a member stand for, such as a method that replaces None.
func (f *frame) rivalOrigins(receiver *atom, m member) (found []origin) {
	for _, other := range f.rivals(receiver, m) {
		if other != nil {
			found = appendNew(found, f.origins(other)...)
		}
	}
	return found
}

// rivalType returns the type of the rivals of a member.
func (f *frame) rivalType(receiver *atom, m member) (u union) {
	for _, other := range f.rivals(receiver, m) {
		if other == nil {
			return u.or(unknown)
		}
		heir := newAtom(shape{kind: receiver.kind, scope: other.Scope}, nil, nil)
		u = u.or(f.memberType(member{origins: f.origins(other), symbol: other, receiver: heir}))
	}
	return u
}

// rebindings returns the members that subclasses have instead of one. A nil at the end stands for more.
func (f *frame) rebindings(class *bind.Scope, s *bind.Symbol) (found []*bind.Symbol) {
	for _, base := range f.class(class).order {
		if base.scope == nil {
			continue
		}
		if declared := f.ownMember(base.scope, s.Name); declared != nil && declared.Annotation != 0 {
			return nil
		}
	}
	q := question{file: class.File, node: class.Node, topic: subclassesTopic}
	subclasses, _ := ask(f, q, func(inner *frame) []*bind.Scope { return inner.subclasses(class) })
	for _, subclass := range subclasses {
		if subclass == nil || len(found) == maxUnion {
			return append(found, nil)
		}
		// The member may come from a mixin, which is no subclass itself.
		if other, _ := f.findMember(subclass, s.Name, nil); other != nil && other != s {
			found = appendNew(found, other)
		}
	}
	return found
}

// subclasses returns those of a class, however far down. A nil at the end stands for more.
func (f *frame) subclasses(class *bind.Scope) (found []*bind.Scope) {
	f.Read(class.Key)
	names, count := []string{class.Name()}, 0
	for i := 0; i < len(names); i++ {
		for heir := range f.engine.set.Heirs(f, names[i]) {
			if count++; count > maxHeirs {
				return append(found, nil)
			}
			if heir.Class != nil {
				if heir.Class == class || slices.Contains(found, heir.Class) || !f.inherits(heir.Class, class) {
					continue
				}
				found = append(found, heir.Class)
			}
			if !slices.Contains(names, heir.Name) {
				names = append(names, heir.Name)
			}
		}
	}
	return found
}
