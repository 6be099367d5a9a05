package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// A candidate is a signature with the arguments of a call put to its parameters.
type candidate struct {
	function *bind.Scope
	passed   []passing
	// complete says that the call has neither too few arguments nor too many.
	complete bool
}

type passing struct {
	parameter syntax.Node
	argument
}

func (c candidate) declared(f *frame, p passing) union {
	return f.declared(c.function.File, c.function.File.Child(p.parameter, 0))
}

// defaulted returns the parameters that get no argument, and have None for a default.
func (c candidate) defaulted() (left []passing) {
	file := c.function.File
	for _, parameter := range parametersOf(c.function) {
		if file.Text(file.Child(parameter, 1)) == "None" && !c.passes(parameter) {
			left = append(left, passing{parameter: parameter})
		}
	}
	return left
}

func (c candidate) passes(parameter syntax.Node) bool {
	return slices.ContainsFunc(c.passed, func(p passing) bool { return p.parameter == parameter })
}

func arrange(function *bind.Scope, receiver *atom, args []argument) candidate {
	const most = 64
	file, parameters := function.File, parametersOf(function)
	if args = args[:min(len(args), most)]; receiver != nil {
		args = append([]argument{{known: union{receiver}}}, args...)
	}
	c := candidate{function: function, complete: true}
	next, spread := 0, false
	for _, arg := range args {
		at := -1
		switch {
		case arg.keyword != "":
			at = slices.IndexFunc(parameters, func(n syntax.Node) bool { return file.Text(n) == arg.keyword || file.Has(n, syntax.Keywords) })
		case arg.spread || spread:
			if spread = true; next < len(parameters) && file.Has(parameters[next], syntax.Variadic) {
				c.passed = append(c.passed, passing{parameters[next], arg})
			}
			continue
		case next < len(parameters) && !file.Has(parameters[next], syntax.KeywordOnly|syntax.Keywords):
			if at = next; !file.Has(parameters[next], syntax.Variadic) {
				next++
			}
		}
		if at < 0 {
			c.complete = false
		} else {
			c.passed = append(c.passed, passing{parameters[at], arg})
		}
	}
	for _, n := range parameters {
		if !spread && !file.Has(n, syntax.Variadic|syntax.Keywords) && file.Child(n, 1) == 0 && !c.passes(n) {
			c.complete = false
		}
	}
	return c
}

// A fit says how well a value suits a declared type.
type fit uint8

const (
	fitsNot     fit = iota
	fitsPerhaps     // too little is known
	fitsInPart      // some members of a union do
	fits
)

// choose returns the overloads that a call may select. It is ambiguous if an argument is unknown.
func (f *frame) choose(s *bind.Scope, receiver *atom, args []argument) (chosen []candidate, ambiguous bool) {
	var overloads []*bind.Scope
	for o := s; o != nil && len(overloads) < maxItems; o = o.Previous {
		if f.Read(o.Key); o.IsDecorated("overload") {
			overloads = append(overloads, o)
		}
	}
	if len(overloads) == 0 {
		return []candidate{arrange(s, receiver, args)}, false
	}
	for _, o := range slices.Backward(overloads) {
		c, worst := arrange(o, receiver, args), fits
		if !c.complete {
			continue
		}
		if slices.ContainsFunc(args, func(arg argument) bool { return arg.spread }) {
			worst = fitsPerhaps
		}
		for _, p := range c.passed {
			if worst != fitsNot {
				worst = min(worst, f.fit(c.declared(f, p), p.argument))
			}
		}
		if worst != fitsNot {
			chosen, ambiguous = append(chosen, c), ambiguous || worst == fitsPerhaps
		}
		if worst == fits {
			break
		}
	}
	return chosen, ambiguous
}

func (f *frame) fit(declared union, arg argument) fit {
	if declared = declared.concrete(); declared.isVague() {
		return fits
	}
	if len(declared) == 1 && declared[0].scope == standard("slice") && arg.node != 0 && f.Kind(arg.node) != syntax.Slice {
		// An index of unknown type is hardly ever a slice.
		if !f.typeOf(arg.node).has(declared[0]) {
			return fitsNot
		}
	}
	worst, best := fits, fitsNot
	for _, a := range f.typeOfArgument(arg).concrete().orUnknown() {
		own := fitsNot
		for _, want := range declared {
			own = max(own, f.fitAtom(want, a, arg.node))
		}
		worst, best = min(worst, own), max(best, own)
	}
	if worst == fitsNot && best != fitsNot {
		return min(best, fitsInPart)
	}
	return worst
}

func (f *frame) fitAtom(want, a *atom, node syntax.Node) fit {
	yes := false
	switch {
	case a.isUnknown():
		return fitsPerhaps
	case want.kind == instanceKind && want.name != "":
		kind := f.Kind(node)
		yes = a.scope == want.scope && (a.name == want.name || f.Text(node) == want.name && (kind == syntax.String || kind == syntax.Constant || kind == syntax.Number))
	case want.kind == noneKind || a.kind == noneKind:
		yes = want.kind == a.kind
	case want.kind == callableKind:
		yes = a.kind != instanceKind || f.lookUp(a, "__call__", 0).symbol != nil
	case f.isA(a, want):
		yes = true
	case a.kind == libraryKind || a.kind == foreignKind && (want.kind == foreignKind || want.kind == instanceKind && isAbstract(want.scope)):
		return fitsPerhaps
	case want.kind == classKind:
		yes = a.kind == classKind && f.inherits(a.scope, want.scope)
	case a.kind != instanceKind:
	case want.kind == foreignKind && f.class(a.scope).extends(""), want.kind == instanceKind && f.class(want.scope).isProtocol:
		return fitsPerhaps
	case want.scope == standard("Iterable"):
		yes = f.lookUp(a, "__iter__", 0).symbol != nil
	default:
		yes = want.scope == standard("float") && isNumber(a)
	}
	if yes {
		return fits
	}
	return fitsNot
}

func isAbstract(class *bind.Scope) bool { return class.File == described()["typing"] }
