package infer

import (
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/modules"
	"graphside/internal/backend/python/syntax"
	"graphside/internal/graph"
)

// A Reader answers questions about the names of one file. They must come in the same order each time.
type Reader struct{ f, guesser, lenient *frame }

// Open returns a Reader for a file.
func (e *Engine) Open(file *bind.File) Reader {
	f := frame{File: file, engine: e, infers: true, budget: inferredBudget + 1}
	guesser := f
	guesser.guesses = true
	lenient := guesser
	lenient.engine = e.lenient
	return Reader{&f, &guesser, &lenient}
}

// Keys returns all that the answers so far depend on, with repeats.
func (r Reader) Keys() []bind.Key {
	return slices.Concat(r.f.allKeys(), r.guesser.allKeys(), r.lenient.allKeys())
}

// IsShadowed reports whether the file is a stub, whose definitions are those of the source beside it.
func (r Reader) IsShadowed() bool { return r.f.engine.set.SourceOf(r.f, r.f.File) != nil }

// start readies the frame for another question. A file's fuel grows with its size, so that
// one costly expression does not starve the rest, and many of them do not take for ever.
func (f *frame) start() *frame {
	const (
		perQuestion = 200
		reserve     = 5 * maxFuel
	)
	if f.expressions == nil {
		f.expressions, f.fuel = map[syntax.Node]union{}, reserve
	}
	f.fuel, f.noted = min(max(f.fuel, 0)+perQuestion, reserve), f.noted[:0]
	return f
}

// Name returns the meaning of a Name.
func (r Reader) Name(n syntax.Node) Meaning {
	v := r.f.Value(r.f.ValueAt(n))
	if v.Kind == bind.Passed {
		return Meaning{}
	}
	m := r.answer(func(f *frame) Meaning { return f.meaning(f.named(n)) })
	if m.Unresolved && v.Symbol != nil {
		for _, id := range v.Symbol.Bindings {
			if bound := r.f.Value(id); bound.Kind == bind.Imported && r.f.Kind(bound.Node) == syntax.Imported {
				m.Originals = appendNew(m.Originals, r.f.Text(bound.Node))
			}
		}
	}
	return m
}

// Imported returns the meaning of a name in a from-import.
func (r Reader) Imported(n syntax.Node) Meaning {
	return r.answer(func(f *frame) Meaning { return f.meaning(f.originsOfValue(f.ValueAt(f.Child(n, 0)))) })
}

// Exported returns the meaning of a string in __all__.
func (r Reader) Exported(n syntax.Node) Meaning {
	return r.answer(func(f *frame) Meaning { return f.meaning(f.inModule(modules.Of(f.Path), f.Text(n))) })
}

// IsGeneric reports whether the object of a Subscript is a class, so that its strings are types.
func (r Reader) IsGeneric(n syntax.Node) bool { return r.f.start().isGeneric(n) }

func (f *frame) isGeneric(n syntax.Node) bool {
	return slices.ContainsFunc(f.named(n+1), func(o origin) bool {
		if o.scope != nil && o.scope.Kind == bind.ClassScope {
			return len(f.class(o.scope).parameters) > 0
		}
		return o.library == "builtins.type" || strings.HasPrefix(o.library, "typing.")
	})
}

// Attribute returns the meaning of an Attribute.
func (r Reader) Attribute(n syntax.Node) Meaning {
	question := func(f *frame) Meaning { return f.memberMeaning(f.typeOf(n+1), n, f.isClassName(n+1)) }
	m := question(r.f.start())
	if m.Unresolved && isInTest(r.f.ScopeAt(n)) {
		m = question(r.guesser.start())
		for i := range m.Targets {
			m.Targets[i].Certainty = graph.Possible
		}
	}
	return r.widen(m, question)
}

// Field returns the meaning of a Keyword in a pattern for some class.
func (r Reader) Field(keyword, class syntax.Node) Meaning {
	return r.answer(func(f *frame) Meaning { return f.memberMeaning(f.typeOf(class).instances(), keyword, false) })
}

// Argument returns the meaning of a Keyword in a call, which is a field if the callee is a class
// whose constructor is made from its fields, as that of a dataclass is.
func (r Reader) Argument(keyword, callee syntax.Node) (m Meaning) {
	f := r.f.start()
	// These copy an object of any class, with some of its fields changed.
	if name := f.Tail(callee); name == "replace" || name == "_replace" || name == "evolve" {
		return Meaning{Unresolved: true}
	}
	for _, a := range f.typeOf(callee).concrete() {
		if a.kind != classKind || isDescribed(a.scope.File) {
			continue
		}
		field, _ := f.findMember(a.scope, f.Text(keyword), nil)
		if field == nil || isOnlyAssignedOnInstances(field) || isDescribed(field.Scope.File) {
			continue
		}
		if init, _ := f.findMember(a.scope, "__init__", nil); init == nil || isDescribed(init.Scope.File) {
			for _, t := range f.meaning(f.origins(field)).Targets {
				if t.isField {
					m.add(Target{ID: t.ID, Certainty: graph.Sure})
				}
			}
		}
	}
	return m
}

// IsProtocol reports whether a class is one.
func (r Reader) IsProtocol(class *bind.Scope) bool { return r.f.start().class(class).isProtocol }

func (f *frame) isClassName(n syntax.Node) bool {
	u := f.typeOf(n)
	return len(u) == 1 && u[0].kind == classKind && f.named(n)[0].scope == u[0].scope
}

// Overridden returns the nearest members that one of a class overrides, one along each of its bases.
func (r Reader) Overridden(class *bind.Scope, name string) Meaning {
	return r.answer(func(f *frame) Meaning { return f.overridden(class, name) })
}

func (f *frame) overridden(class *bind.Scope, name string) (m Meaning) {
	for _, s := range f.overriddenMembers(class, name) {
		for _, t := range f.meaning(f.origins(s)).Targets {
			if t.Virtual {
				m.add(t)
			}
		}
	}
	return m
}

func (f *frame) overriddenMembers(class *bind.Scope, name string) (found []*bind.Symbol) {
	if name == "__init__" || name == "__new__" || name == "__init_subclass__" || isPrivate(name) {
		return nil
	}
	for _, base := range f.class(class).order[1:] {
		if base.scope == nil || slices.ContainsFunc(found, func(nearer *bind.Symbol) bool { return f.inherits(nearer.Scope, base.scope) }) {
			continue
		}
		s := f.ownMember(base.scope, name)
		if s != nil && slices.ContainsFunc(f.meaning(f.origins(s)).Targets, func(t Target) bool { return t.Virtual }) {
			found = append(found, s)
		}
	}
	return found
}
