package index

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/infer"
	"graphside/internal/backend/python/syntax"
	"graphside/internal/backend/tree"
	"graphside/internal/graph"
)

// An extractor gathers the references of one file.
type extractor struct {
	*bind.File
	reader infer.Reader
	facts  tree.File
	// shadowed is set in a stub beside its source, which has no definitions of its own.
	shadowed  bool
	mentioned map[graph.Mention]bool
	// defined holds the fields whose first assignment has been passed.
	defined map[*bind.Symbol]bool
	// from is the Def that holds the code which is being walked.
	from int32
}

func extract(file *bind.File, reader infer.Reader) tree.File {
	x := extractor{File: file, reader: reader, shadowed: reader.IsShadowed(), mentioned: map[graph.Mention]bool{}, defined: map[*bind.Symbol]bool{}}
	x.facts.Path, x.facts.Defs = file.Path, slices.Clone(file.Defs)
	if x.shadowed {
		x.facts.Defs = x.facts.Defs[:1]
	}
	if len(file.Damage) > 0 {
		x.facts.Gap = &graph.Gap{File: file.Path, Kind: graph.Partial, Ranges: slices.Clone(file.Damage), Detail: file.Reason}
	}
	x.walk(syntax.Root, graph.Value)
	for _, n := range file.Exports {
		if file.Text(n) != "" {
			x.record(n, graph.Import, reader.Exported(n))
		}
	}
	return x.facts
}

// record adds what a name means.
func (x *extractor) record(n syntax.Node, kind graph.RefKind, m infer.Meaning) {
	for _, t := range m.Targets {
		ref := graph.Ref{To: t.ID, From: x.from, Line: x.Line(n), Kind: kind, Certainty: t.Certainty}
		if t.Property && kind == graph.Value {
			ref.Kind = graph.Call // its getter or setter runs
		}
		if t.Virtual && x.Kind(n) != syntax.Name && kind != graph.Implements {
			x.facts.Virtual = append(x.facts.Virtual, int32(len(x.facts.Refs)))
		}
		x.facts.Refs = append(x.facts.Refs, ref)
	}
	if !m.Unresolved && !m.Vague {
		return
	}
	means := graph.Anything // what is before a dot may be a module
	if x.Kind(n) != syntax.Attribute && x.Kind(n) != syntax.Keyword {
		means = graph.NonMember
	}
	for _, name := range append(m.Originals, x.Text(n)) {
		if mention := (graph.Mention{Name: name, Line: x.Line(n), Means: means}); !x.mentioned[mention] {
			x.mentioned[mention] = true
			x.facts.Unresolved = append(x.facts.Unresolved, mention)
		}
	}
}

// walk records the references below a node, which is used in some way.
func (x *extractor) walk(n syntax.Node, use graph.RefKind) {
	// The parts of a type are types, and those of anything else are values.
	inner := graph.Value
	if use == graph.Type || use == graph.Inherits {
		inner = graph.Type
	}
	switch x.Kind(n) {
	case syntax.Name:
		if !x.Has(n, syntax.Store) || x.isGlobalStore(n) {
			x.record(n, use, x.reader.Name(n))
		} else {
			x.stored(n)
		}
	case syntax.Attribute:
		x.walk(n+1, inner)
		if !x.defines(n) {
			x.record(n, use, x.reader.Attribute(n))
		}
	case syntax.Call:
		x.walk(n+1, graph.Call)
		x.walkFrom(n, 1, graph.Value)
		for argument := range x.Children(n, 1) {
			if x.Kind(argument) == syntax.Keyword {
				x.record(argument, graph.Value, x.reader.Argument(argument, n+1))
			}
		}
	case syntax.Subscript:
		x.subscript(n, use, inner)
	case syntax.Quoted:
		x.walk(n+1, graph.Type)
	case syntax.Imported:
		x.record(n, graph.Import, x.reader.Imported(n))
	case syntax.Import, syntax.Nonlocal:
	case syntax.Global:
		for name := range x.Children(n, 0) {
			x.repeats(name, x.Module.Members[x.Text(name)], graph.Import)
		}
	case syntax.Function, syntax.Class:
		x.definition(n)
	case syntax.Parameter:
		x.walk(x.Child(n, 0), graph.Type)
		x.walk(x.Child(n, 1), graph.Value)
	case syntax.Assign, syntax.Annotated, syntax.Alias:
		x.assignment(n)
	case syntax.Augmented:
		if x.Kind(n+1) == syntax.Name {
			x.record(n+1, graph.Value, x.reader.Name(n+1))
		} else {
			x.walk(n+1, graph.Value)
		}
		x.walkFrom(n, 1, graph.Value)
	case syntax.ClassPattern:
		x.walkFrom(n, 0, graph.Value)
		for argument := range x.Children(n, 1) {
			if x.Kind(argument) == syntax.Keyword {
				x.record(argument, graph.Value, x.reader.Field(argument, n+1))
			}
		}
	default:
		x.walkFrom(n, 0, inner)
	}
}

func (x *extractor) walkFrom(n syntax.Node, skip int, use graph.RefKind) {
	for child := range x.Children(n, skip) {
		x.walk(child, use)
	}
}

func (x *extractor) subscript(n syntax.Node, use, inner graph.RefKind) {
	quotes := false
	for below := x.End(n + 1); below < x.End(n) && !quotes; below++ {
		quotes = x.Kind(below) == syntax.Quoted
	}
	generic := inner == graph.Type || (quotes || use == graph.Call) && x.reader.IsGeneric(n)
	if generic && use != graph.Value && use != graph.Decorator {
		x.walk(n+1, use)
	} else {
		x.walk(n+1, inner)
	}
	for index := range x.Children(n, 1) {
		if generic {
			x.walk(index, graph.Type)
		} else if x.Kind(index) != syntax.Quoted {
			x.walk(index, inner)
		}
	}
}

// enter makes a Def the holder of references, and returns the one before.
func (x *extractor) enter(def int32) (before int32) {
	before = x.from
	if !x.shadowed {
		x.from = def
	}
	return before
}

func (x *extractor) definition(n syntax.Node) {
	scope := x.ScopeAt(n)
	defer x.enter(x.enter(scope.Def))
	x.walkFrom(n+1, 0, graph.Decorator)
	x.walk(x.Child(n, 1), graph.Type)
	if scope.Kind == bind.ClassScope {
		x.bases(x.Child(n, 2))
		if !x.shadowed && x.reader.IsProtocol(scope) {
			x.facts.Contracts = append(x.facts.Contracts, scope.Def)
		}
		x.walk(x.Child(n, 3), graph.Value)
		return
	}
	if scope.Parent.Kind == bind.ClassScope && scope.Previous == nil && !x.shadowed {
		x.record(n, graph.Implements, x.reader.Overridden(scope.Parent, scope.Name()))
	}
	x.walk(x.Child(n, 2), graph.Value)
	x.walk(x.Child(n, 3), graph.Type)
	x.walk(x.Child(n, 4), graph.Value)
}

func (x *extractor) bases(list syntax.Node) {
	for base := range x.Children(list, 0) {
		if x.Kind(base) == syntax.Keyword {
			x.walk(base, graph.Type)
		} else {
			x.walk(base, graph.Inherits)
		}
	}
}

func (x *extractor) assignment(n syntax.Node) {
	target := x.Child(n, 0)
	if x.Kind(n) == syntax.Assign {
		target = x.Child(n, 1)
	}
	if def := x.variableIn(target); def != 0 && x.ScopeAt(n) == x.Module {
		defer x.enter(x.enter(def))
	}
	switch x.Kind(n) {
	case syntax.Assign:
		x.walkFrom(n, 0, graph.Value)
	case syntax.Alias:
		x.walkFrom(n, 1, graph.Type)
	default:
		x.walk(target, graph.Value)
		x.walk(x.Child(n, 1), graph.Type)
		if x.Tail(x.Child(n, 1)) == "TypeAlias" {
			x.walk(x.Child(n, 2), graph.Type)
		} else {
			x.walk(x.Child(n, 2), graph.Value)
		}
	}
}

// variableIn returns the Def of the first variable in a target, or zero.
func (x *extractor) variableIn(target syntax.Node) int32 {
	for n := target; n < x.End(target); n++ {
		if s := x.Value(x.ValueAt(n)).Symbol; x.Kind(n) == syntax.Name && x.Has(n, syntax.Store) && s != nil {
			return s.Def
		}
	}
	return 0
}
