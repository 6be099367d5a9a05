package infer

import (
	"slices"
	"strings"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// checkDefinition checks the decorators of a function or a class, and a method against its bases.
func (c *checker) checkDefinition(s *bind.Scope) {
	for decorator := range c.Children(s.Node+1, 0) {
		c.checkCall(decorator, decorator, []argument{{known: unknown}})
	}
	c.checkImplementation(s)
	if s.Kind != bind.FunctionScope || s.Parent.Kind != bind.ClassScope {
		return
	}
	c.checkGetter(s)
	c.checkOverride(s)
}

// checkImplementation checks that a function has the arguments that it needs from each of its overloads.
func (c *checker) checkImplementation(s *bind.Scope) {
	if s.Previous == nil || s.IsDecorated("overload") || !c.touched(s.Key) {
		return
	}
	for _, overload := range c.overloads(s) {
		if found := misfits(signatureOf(s), signatureOf(overload).leastArguments()); len(found) > 0 {
			why := "does not fit its overloads: it " + found[0].why
			c.report(s.Node, c.Line(s.Node), fault{code: unfitOverride, name: s.Name(), why: why, unsure: !c.keepsSignature(s)})
			return
		}
	}
}

// checkGetter checks that a property can be read, which passes no arguments.
func (c *checker) checkGetter(s *bind.Scope) {
	if s.IsDecorated("property", "cached_property") && c.touched(s.Key) && c.keepsSignature(s) {
		if names := boundSignature(s).unfilled(nil, nil); len(names) > 0 {
			why := "is a property, and cannot get the argument " + names[0]
			c.report(s.Node, c.Line(s.Node+2), fault{code: missingArgument, name: s.Name(), why: why})
		}
	}
}

func (c *checker) checkOverride(s *bind.Scope) {
	name, bases := s.Name(), c.class(s.Parent).order[1:]
	basesTouched := c.touched(s.Parent.Key) || c.isLookupTouched(bases, name)
	if s.IsDecorated("override") && (basesTouched || c.touched(s.Key)) {
		found, _ := c.findMember(s.Parent, name, s.Parent)
		has := c.inheritance(bases, name)
		if found == nil && (has == notInherited || has == perhapsInherited && c.isRemoved(bases, name)) {
			c.report(s.Node, c.Line(s.Node), fault{code: missingBase, name: name, why: "overrides nothing", unsure: has != notInherited})
		}
	}
	for _, inherited := range c.overriddenMembers(s.Parent, name) {
		base := c.origins(inherited)[0].scope
		if !areComparable(s, base) {
			continue
		}
		// A new method has never fitted, so it is broken only if its base has moved on too.
		suspect := c.touched(s.Key, base.Key) || basesTouched
		if c.earlier(s) == nil {
			suspect = c.touched(base.Key) && c.earlier(base) != nil
		}
		if !suspect {
			continue
		}
		if why := mismatch(s, base); why != "" {
			why = "does not fit " + inherited.Scope.Name() + "." + name + ": " + why
			c.report(s.Node, c.Line(s.Node), fault{code: unfitOverride, name: name, why: why, unsure: !c.keepsSignature(s) || !c.keepsSignature(base)})
		}
	}
}

// areComparable reports whether two definitions, which may be nil, are methods with one signature each.
func areComparable(methods ...*bind.Scope) bool {
	return !slices.ContainsFunc(methods, func(s *bind.Scope) bool {
		return !isPlainFunction(origin{scope: s}) || s.Previous != nil || s.IsDecorated("overload") || s.Name() == "__post_init__"
	})
}

// boundSignature returns the parameters of a method without its receiver.
func boundSignature(method *bind.Scope) signature {
	s := signatureOf(method)
	if !method.IsDecorated("staticmethod") && len(s.positional()) > 0 {
		return s[1:]
	}
	return s
}

// mismatch tells why a method does not take every call that another takes, or returns "".
func mismatch(method, model *bind.Scope) string {
	own, wanted := boundSignature(method), boundSignature(model)
	if wanted.flagged(syntax.Variadic) >= 0 && wanted.flagged(syntax.Keywords) >= 0 {
		return "" // the model leaves its parameters open
	}
	positional, hasVariadic := own.positional(), own.flagged(syntax.Variadic) >= 0
	filled := make([]bool, len(own))
	for i, p := range wanted {
		at := i
		switch {
		case p.is(starFlags):
			if own.flagged(p.flags&starFlags) < 0 {
				return "it lacks the parameter " + stars(p) + p.name
			}
			continue
		case p.is(syntax.KeywordOnly):
			if at = own.keyword(p.name); at == nowhere {
				return "it lacks the parameter " + p.name
			}
		case i >= len(positional) && hasVariadic:
			continue
		case i >= len(positional):
			return "it lacks the parameter " + p.name
		case own[i].name != p.name && !isNameless(p, model) && !strings.HasPrefix(own[i].name, "_"):
			return "it has " + own[i].name + " in place of " + p.name
		}
		if filled[at] = true; p.optional && own[at].isRequired() {
			return "it has no default for " + p.name
		}
	}
	for i, p := range own {
		if p.isRequired() && !filled[i] {
			return "it needs the argument " + p.name
		}
	}
	return ""
}

func stars(p slot) string {
	if p.is(syntax.Keywords) {
		return "**"
	}
	return "*"
}

// isNameless reports whether callers are not meant to pass a parameter by its name.
func isNameless(p slot, method *bind.Scope) bool {
	return p.is(syntax.PositionalOnly) || strings.HasPrefix(p.name, "_") || strings.HasSuffix(method.Name(), "__")
}
