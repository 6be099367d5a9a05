package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
	"graphside/internal/graph"
)

// A Meaning is what a name refers to.
type Meaning struct {
	Targets []Target
	// Unresolved says that the name is bound to nothing, and may mean a definition of the project.
	Unresolved bool
	// Originals holds the names that an Unresolved one was imported by, if it was renamed.
	Originals []string
	// Vague says that the receiver of a member is unknown on some path.
	Vague bool
}

// A Target is a definition of the project.
type Target struct {
	ID        graph.ID
	Certainty graph.Certainty
	// Virtual marks a member that an override may stand in for, and Property a method that is run by being read.
	Virtual, Property, isField bool
}

func (f *frame) memberMeaning(receiver union, n syntax.Node, exact bool) (result Meaning) {
	bound, foreign, vague := false, false, false
	for _, a := range receiver.concrete() {
		m := f.lookUp(a, f.Text(n), n)
		meaning := f.meaning(m.origins)
		if !slices.ContainsFunc(meaning.Targets, func(t Target) bool { return !t.isField }) {
			meaning.Targets = append(meaning.Targets, f.meaning(f.fulfilledProperty(m.symbol)).Targets...)
		}
		switch {
		case m.absent || f.isOnlyNamesake(a, m, receiver):
		case m.foreign || m.origins != nil && (m.origins[0].library != "" || m.symbol != nil && isDescribed(m.symbol.Scope.File)):
			foreign = true
		case m.origins == nil || meaning.Unresolved:
			vague = true
		default:
			bound = true
		}
		for _, t := range f.inheritedFields(m.symbol) {
			result.add(t)
		}
		for _, t := range append(meaning.Targets, f.meaning(f.rivalOrigins(a, m)).Targets...) {
			t.Virtual = t.Virtual && m.symbol != nil && a.kind != superKind && !exact
			if m.passed != 0 {
				t.Certainty = graph.Likely
			}
			result.add(t)
		}
	}
	if vague {
		for i := range result.Targets {
			result.Targets[i].Certainty = graph.Likely
		}
	}
	result.Unresolved, result.Vague = !bound && (vague || !foreign), vague
	return result
}

// inheritedFields returns the fields of its bases that a field, which may be nil, sets anew. An
// object has only one attribute of a name, so a use of either is a use of both.
func (f *frame) inheritedFields(s *bind.Symbol) (found []Target) {
	if s == nil || !s.Scope.File.Defs[s.Def].IsField() || isPrivate(s.Name) {
		return nil
	}
	for _, base := range f.class(s.Scope).order[1:] {
		if base.scope == nil || isDescribed(base.scope.File) {
			continue
		}
		if inherited := f.ownMember(base.scope, s.Name); inherited != nil {
			for _, t := range f.meaning(f.origins(inherited)).Targets {
				if t.isField {
					found = append(found, Target{ID: t.ID, Certainty: graph.Likely})
				}
			}
		}
	}
	return found
}

// fulfilledProperty returns the property of a base that a plain attribute, which may be nil, stands
// in for. The property declares the member, and is often abstract.
func (f *frame) fulfilledProperty(s *bind.Symbol) []origin {
	if s == nil || s.Annotation != 0 || s.Scope.Kind != bind.ClassScope {
		return nil
	}
	for _, base := range f.class(s.Scope).order[1:] {
		if base.scope == nil {
			continue
		}
		if inherited := f.ownMember(base.scope, s.Name); inherited != nil {
			if found := f.origins(inherited); len(found) > 0 && found[0].scope != nil && isProperty(found[0].scope) {
				return found
			}
		}
	}
	return nil
}

func (m *Meaning) add(t Target) {
	if i := slices.IndexFunc(m.Targets, func(other Target) bool { return other.ID == t.ID }); i >= 0 {
		m.Targets[i].Certainty = max(m.Targets[i].Certainty, t.Certainty)
	} else {
		m.Targets = append(m.Targets, t)
	}
}

func (f *frame) meaning(origins []origin) (m Meaning) {
	for _, o := range origins {
		for _, o := range f.inSource(o) {
			switch {
			case o.scope != nil && !isDescribed(o.scope.File):
				f.Read(o.scope.Key)
				isMethod := o.scope.Kind == bind.FunctionScope && o.scope.Parent.Kind == bind.ClassScope
				m.add(Target{ID: o.scope.File.Defs[o.scope.Def].ID, Certainty: graph.Sure, Virtual: isMethod, Property: isProperty(o.scope)})
			case o.variable != nil && !isDescribed(o.variable.Scope.File):
				f.addVariable(&m, o.variable)
			case o == origin{}:
				m.Unresolved = true
			}
		}
	}
	m.Unresolved = m.Unresolved && len(m.Targets) == 0
	return m
}

// addVariable adds the Def of a variable. One that rebinds a function, as in f = wrap(f), stands for that.
func (f *frame) addVariable(m *Meaning, s *bind.Symbol) {
	if f.Read(s.Key); s.Def != 0 {
		d := &s.Scope.File.Defs[s.Def]
		m.add(Target{ID: d.ID, Certainty: graph.Sure, Virtual: d.IsField(), isField: d.IsField()})
	}
}

// inSource returns what stands in a module's source for something that its stub declares.
func (f *frame) inSource(o origin) []origin {
	var scope *bind.Scope
	var names []string
	if o.scope != nil {
		scope = o.scope
	} else if o.variable != nil {
		scope, names = o.variable.Scope, []string{o.variable.Name}
	}
	if scope == nil || isDescribed(scope.File) {
		return []origin{o}
	}
	source := f.engine.set.SourceOf(f, scope.File)
	if source == nil || scope.Kind != bind.ModuleScope && scope.Node == 0 {
		return []origin{o}
	}
	for ; scope.Parent != nil; scope = scope.Parent {
		names = append(names, scope.Name())
	}
	s := f.ownMember(source.Module, names[len(names)-1])
	if s == nil {
		return lost
	}
	found := f.origins(s)
	for _, name := range slices.Backward(names[:len(names)-1]) {
		found = f.within(found[0], name)
	}
	// The source may import the name from a module that has a stub too.
	return slices.DeleteFunc(slices.Clone(found), func(o origin) bool {
		return o.scope != nil && f.engine.set.SourceOf(f, o.scope.File) != nil ||
			o.variable != nil && f.engine.set.SourceOf(f, o.variable.Scope.File) != nil
	})
}
