package index

import (
	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/infer"
	"graphside/internal/backend/python/syntax"
	"graphside/internal/graph"
)

// stored takes a Name that its own scope binds, which may be a variable or a field that is set again.
func (x *extractor) stored(n syntax.Node) {
	if v := x.Value(x.ValueAt(n)); !x.defines(n) && v.Kind != bind.Imported {
		x.repeats(n, v.Symbol, graph.Value)
	}
}

// repeats records a name that stands for a symbol of this file, which may be nil, outside its definition.
func (x *extractor) repeats(n syntax.Node, s *bind.Symbol, kind graph.RefKind) {
	if s == nil || s.Def == 0 || x.shadowed || s.Scope.Kind == bind.FunctionScope {
		return
	}
	if d := x.Defs[s.Def]; x.Line(n) < d.Start || x.Line(n) > d.End {
		x.facts.Refs = append(x.facts.Refs, graph.Ref{To: d.ID, From: x.from, Line: x.Line(n), Kind: kind, Certainty: graph.Sure})
	}
}

// defines reports whether a Name or an Attribute is where a field is first set, and records what that overrides.
func (x *extractor) defines(n syntax.Node) bool {
	s := x.Value(x.ValueAt(n)).Symbol
	if s == nil || x.shadowed || x.defined[s] || !x.Has(n, syntax.Store) || !x.Defs[s.Def].IsField() || x.Defs[s.Def].Start != x.Line(n) {
		return false
	}
	x.defined[s] = true
	m, holder := x.reader.Overridden(s.Scope, s.Name), x.enter(s.Def)
	x.record(n, graph.Implements, infer.Meaning{Targets: m.Targets})
	x.enter(holder)
	// An assignment to self.x may as well go to a property or a field of a base.
	return x.Kind(n) == syntax.Name || len(m.Targets) == 0
}

// isGlobalStore reports whether a function assigns to a variable of the module.
func (x *extractor) isGlobalStore(n syntax.Node) bool {
	s := x.Value(x.ValueAt(n)).Symbol
	return s != nil && s.Scope == x.Module && x.ScopeAt(n) != x.Module
}
