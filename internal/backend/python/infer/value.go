package infer

import (
	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

const (
	// maxDepth and maxFuel bound the nesting and the number of the evaluations for one answer.
	maxDepth = 400
	maxFuel  = 20_000
	// maxRounds is how often a loop is gone through while the type at its head still grows.
	maxRounds = 3
)

// A note says what a frame has remembered.
type note struct {
	expression syntax.Node
	value      bind.ValueID
}

func (f *frame) enter() bool {
	if f.depth >= maxDepth || f.fuel <= 0 {
		return false
	}
	f.depth++
	f.fuel--
	return true
}

func (f *frame) leave() { f.depth-- }

// value returns the type of a value of this file.
func (f *frame) value(id bind.ValueID) union {
	if u, ok := f.values[id]; ok {
		return u
	}
	if id == 0 || !f.enter() {
		return unknown
	}
	defer f.leave()
	if f.values == nil {
		f.values = map[bind.ValueID]union{}
	}
	v := f.Value(id)
	f.Read(v.Key)
	var u union
	if v.Kind == bind.Merged {
		u = f.merged(id, f.inForce(f.File, v.Inputs, f.brings))
	} else {
		u = f.fitted(v, f.unfitted(v))
	}
	f.values[id], f.noted = u, append(f.noted, note{value: id})
	return u
}

// merged returns the union of some values. In a loop they depend on it, and then see the part found so far.
func (f *frame) merged(id bind.ValueID, inputs []bind.ValueID) (u union) {
	for _, input := range inputs {
		if input < id {
			u = u.or(f.value(input))
			continue
		}
		for round := range maxRounds {
			f.values[id] = u
			before, logged := len(u), len(f.noted)
			if u = u.or(f.value(input)); len(u) == before || round == maxRounds-1 {
				break
			}
			for _, n := range f.noted[logged:] {
				delete(f.expressions, n.expression)
				delete(f.values, n.value)
			}
			f.noted = f.noted[:logged]
		}
	}
	return u
}

func (f *frame) unfitted(v *bind.Value) union {
	switch v.Kind {
	case bind.Outer:
		return f.typeOfOrigins(f.origins(v.Symbol))
	case bind.Narrowed:
		return f.narrowed(v)
	case bind.Assigned:
		return f.typeOf(v.Node)
	case bind.Augmented:
		return f.augmented(v.Node)
	case bind.Unpacked:
		if v.Starred {
			return instance("list", f.iterate(f.value(v.Inputs[0]), false))
		}
		return f.item(f.value(v.Inputs[0]), int(v.Index))
	case bind.Iterated:
		return f.iterate(f.typeOf(f.Child(v.Node, 1)), f.Has(v.Node, syntax.Async))
	case bind.Entered:
		return f.entered(f.typeOf(v.Node+1), f.Has(v.Node, syntax.Async))
	case bind.Caught:
		if !f.Has(v.Node, syntax.Variadic) {
			return f.classesIn(f.typeOf(v.Node + 1)).instances()
		}
	case bind.Captured:
		if f.Kind(v.Node) == syntax.Keyword {
			return f.attribute(f.value(v.Inputs[0]), f.Text(v.Node), v.Node)
		}
		return f.matched(f.value(v.Inputs[0]), v.Node)
	case bind.Passed:
		return f.parameter(v.Node)
	case bind.Supplied:
		return f.lambdaParameter(v)
	case bind.Defined:
		return f.defined(f.ScopeAt(v.Node))
	case bind.Imported:
		return f.typeOfOrigins(f.imported(v))
	case bind.Wildcard:
		return f.typeOfOrigins(f.brought(v))
	}
	return unknown
}

// fitted returns the type of what was assigned, as far as it says more than the declared one.
func (f *frame) fitted(v *bind.Value, assigned union) union {
	if v.Symbol == nil || v.Symbol.Annotation == 0 || v.OnInstance || isDeclaration(v) {
		return assigned
	}
	if v.Kind == bind.Outer || v.Kind == bind.Narrowed || v.Kind == bind.Passed {
		return assigned
	}
	f.Read(v.Symbol.Key)
	return f.narrowedTo(f.declared(f.File, v.Symbol.Annotation), assigned)
}

// narrowedTo narrows a declared type to what was assigned.
func (f *frame) narrowedTo(declared, assigned union) union {
	if len(declared) == 0 {
		return assigned
	}
	if assigned.isVague() || declared.equals(unknown) {
		return declared
	}
	return assigned.each(func(a *atom) union {
		if a.kind != instanceKind && a.kind != foreignKind {
			return union{a}
		}
		// The declared type arguments say more than those of a display such as [].
		if same := declared.without(func(d *atom) bool { return d.kind != a.kind || !d.isSameClass(a) }); len(same) > 0 {
			return same
		}
		if a.kind == foreignKind || isDescribed(a.scope.File) && len(a.args) > 0 {
			return declared.without(isNone).orUnknown()
		}
		return union{a}
	})
}

func (f *frame) typeOfOrigins(origins []origin) (u union) {
	for _, o := range origins {
		u = u.or(f.typeOfOrigin(o))
	}
	return u
}

func (f *frame) typeOfOrigin(o origin) union {
	switch {
	case o.scope != nil:
		return f.defined(o.scope)
	case o.variable != nil:
		return f.variable(o.variable)
	case o.module != "":
		return one(shape{kind: moduleKind, name: string(o.module)})
	case o.library != "":
		return one(shape{kind: libraryKind, name: o.library})
	}
	return unknown
}

// variable returns the declared type of a symbol, or else the union of all that is assigned to it.
func (f *frame) variable(s *bind.Symbol) union {
	f.Read(s.Key)
	if u := f.declared(s.Scope.File, s.Annotation); len(u) > 0 {
		return u
	}
	work := func(inner *frame) (u union) {
		inner.Read(s.Key)
		for _, id := range s.Bindings {
			if !isDeclaration(inner.Value(id)) {
				u = u.or(inner.value(id))
			}
		}
		return bindings{partial: true}.apply(u)
	}
	u, _ := ask(f, question{file: s.Scope.File, symbol: s, topic: variableTopic}, work)
	return u
}
