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
	args = withReceiver(receiver, args[:min(len(args), most)])
	s := signatureOf(function)
	places := s.place(args)
	c := candidate{function: function, complete: !slices.Contains(places, nowhere) && len(s.unfilled(args, places)) == 0}
	for i, at := range places {
		if at >= 0 {
			c.passed = append(c.passed, passing{s[at].node, args[i]})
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

// overloads returns those of a function, the last one first.
func (f *frame) overloads(s *bind.Scope) (found []*bind.Scope) {
	for o := s; o != nil && len(found) < maxItems; o = o.Previous {
		if f.Read(o.Key); o.IsDecorated("overload") {
			found = append(found, o)
		}
	}
	return found
}

// choose returns the overloads that a call may select. It is ambiguous if an argument is unknown.
func (f *frame) choose(s *bind.Scope, receiver *atom, args []argument) (chosen []candidate, ambiguous bool) {
	overloads := f.overloads(s)
	if len(overloads) == 0 {
		return []candidate{arrange(s, receiver, args)}, false
	}
	for _, o := range slices.Backward(overloads) {
		c, worst := arrange(o, receiver, args), fits
		if !c.complete {
			continue
		}
		if slices.ContainsFunc(args, func(arg argument) bool { return arg.spread != 0 }) {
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
