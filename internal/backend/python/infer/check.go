package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
	"graphside/internal/graph"
)

// The files named check*.go find what an edit broke. Imports and names fail for certain, and are
// always checked. Whatever rests on an inferred type is checked only against a definition that
// the edit touched: otherwise a new annotation would bring old flaws to light, and be blamed for them.

// The codes of the diagnostics.
const (
	missingModule     = "missing-module"
	missingImport     = "missing-import"
	undefinedName     = "undefined-name"
	missingAttribute  = "missing-attribute"
	missingExport     = "missing-export"
	extraArgument     = "extra-argument"
	missingArgument   = "missing-argument"
	unknownKeyword    = "unknown-keyword"
	doubledArgument   = "doubled-argument"
	unfitArgument     = "unfit-argument"
	slippedArgument   = "slipped-argument"
	displacedArgument = "displaced-argument"
	noOverload        = "no-overload"
	unfitOverride     = "unfit-override"
	missingBase       = "missing-base"
	abstractClass     = "abstract-class"
	unmetProtocol     = "unmet-protocol"
)

// A fault is a Diagnostic that has no place yet. The zero value is none.
type fault struct {
	code, name, why string
	follows, unsure bool
}

// A checker goes through one file.
type checker struct {
	*frame
	change  Change
	bearing Bearing
	found   []graph.Diagnostic
	// symbols holds what is wrong with every use of each.
	symbols map[*bind.Symbol]fault
}

// Diagnose returns what is wrong in the file, as far as a change may bear on it.
func (r Reader) Diagnose(change Change, bearing Bearing) []graph.Diagnostic {
	c := checker{frame: r.f, change: change, bearing: bearing, symbols: map[*bind.Symbol]fault{}}
	c.walk(syntax.Root)
	c.checkExports()
	return c.found
}

// Watch adds to the Keys those whose change could bring a diagnostic, such as the constructor of a class that is called.
func (r Reader) Watch() { r.Diagnose(Change{}, Bearing{all: true}) }

func (c *checker) walk(n syntax.Node) {
	c.start()
	switch c.Kind(n) {
	case syntax.Name:
		c.checkName(n)
	case syntax.Attribute:
		if c.bearing.onMember(c.Text(n)) {
			c.checkAttribute(n)
		}
	case syntax.Call:
		if c.bearing.onCall(c.Tail(n+1)) || c.named(n + 1)[0].scope != nil {
			c.checkCall(n, n+1, c.arguments(n))
		}
	case syntax.Import, syntax.ImportFrom:
		c.checkImport(n)
		return
	case syntax.Global, syntax.Nonlocal:
		return
	case syntax.Function, syntax.Class:
		c.checkDefinition(c.ScopeAt(n))
	case syntax.Return:
		c.checkReturn(n)
	case syntax.Annotated:
		c.checkProtocol(c.declared(c.File, c.Child(n, 1)), c.Child(n, 2))
	case syntax.Subscript:
		// The strings in Color["red"] are no types.
		if c.hasQuotes(n) && !c.isGeneric(n) {
			c.walk(n + 1)
			return
		}
	}
	for child := range c.Children(n, 0) {
		c.walk(child)
	}
}

func (c *checker) hasQuotes(n syntax.Node) bool {
	for below := c.End(n + 1); below < c.End(n); below++ {
		if c.Kind(below) == syntax.Quoted {
			return true
		}
	}
	return false
}

// report records a fault of the code at a node, unless that is none.
func (c *checker) report(n syntax.Node, line int32, f fault) {
	if f.code == "" {
		return
	}
	d := graph.Diagnostic{
		Place: graph.Place{File: c.Path, Line: int(line)}, In: graph.Enclosing(c.Defs, int(line)),
		Code: f.code, Name: f.name, Why: f.why, Follows: f.follows, Unsure: f.unsure || isGuarded(c.File, n, f),
	}
	// A line may use a name twice, and a union may have several members with one fault.
	if !slices.Contains(c.found[max(0, len(c.found)-8):], d) {
		c.found = append(c.found, d)
	}
}

// touched reports whether the change altered any of some keys. They are read, so that a later one reaches this file.
func (c *checker) touched(keys ...bind.Key) (found bool) {
	for _, key := range keys {
		c.Read(key)
		found = found || c.change.has(key)
	}
	return found
}

// isLookupTouched reports whether the change bears on what a search of some classes finds for a name.
func (c *checker) isLookupTouched(order []*atom, name string) bool {
	for _, base := range order {
		if base.scope == nil || isDescribed(base.scope.File) {
			continue
		}
		if c.touched(base.scope.Key, base.scope.Key.Member(name)) {
			return true
		}
		if s := c.ownMember(base.scope, name); s != nil && isDeclared(s) {
			break
		}
	}
	return false
}

// earlier returns a function or a class as it was before the change, or nil if it is new.
func (c *checker) earlier(s *bind.Scope) *bind.Scope {
	if before, changed := c.change.Before[s.File.Path]; changed {
		return before.ScopeOf(s.Key)
	}
	return s
}

// searchOrder returns the classes in which a member of an instance, a class or super() is looked for.
func (f *frame) searchOrder(a *atom) []*atom {
	switch a.kind {
	case instanceKind, classKind:
		return f.class(a.scope).order
	case superKind:
		order := f.class(a.receiver.scope).order
		return order[slices.IndexFunc(order, func(base *atom) bool { return base.scope == a.scope })+1:]
	}
	return nil
}
