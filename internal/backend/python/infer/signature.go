package infer

import (
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/syntax"
)

// A signature lists the parameters of a function, or of a constructor that is made from fields.
type signature []slot

// A slot is one parameter.
type slot struct {
	name     string
	flags    syntax.Flag
	optional bool
	// node is the Parameter, and zero for a field.
	node syntax.Node
}

const starFlags = syntax.Variadic | syntax.Keywords

func (p slot) is(flags syntax.Flag) bool { return p.flags&flags != 0 }
func (p slot) isRequired() bool          { return !p.optional && !p.is(starFlags) }
func (p slot) isPositional() bool        { return !p.is(starFlags | syntax.KeywordOnly) }

func signatureOf(function *bind.Scope) signature {
	file, parameters := function.File, parametersOf(function)
	s := make(signature, len(parameters))
	for i, n := range parameters {
		s[i] = slot{name: file.Text(n), flags: file.Flags(n), optional: file.Child(n, 1) != 0, node: n}
	}
	return s
}

// positional returns the parameters before any star.
func (s signature) positional() signature {
	if end := slices.IndexFunc(s, func(p slot) bool { return !p.isPositional() }); end >= 0 {
		return s[:end]
	}
	return s
}

func (s signature) flagged(flags syntax.Flag) int {
	return slices.IndexFunc(s, func(p slot) bool { return p.is(flags) })
}

func (s signature) has(name string) bool {
	return slices.ContainsFunc(s, func(p slot) bool { return p.name == name })
}

// keyword returns the index of the parameter that takes a keyword, or nowhere.
func (s signature) keyword(name string) int {
	return slices.IndexFunc(s, func(p slot) bool {
		return p.is(syntax.Keywords) || p.name == name && !p.is(syntax.Variadic|syntax.PositionalOnly)
	})
}

// leastArguments returns those of the shortest call that fits.
func (s signature) leastArguments() (args []argument) {
	for _, p := range s {
		switch {
		case p.is(starFlags):
			args = append(args, argument{spread: p.flags & starFlags})
		case p.optional:
		case p.isPositional():
			args = append(args, argument{})
		default:
			args = append(args, argument{keyword: p.name})
		}
	}
	return args
}

func withReceiver(receiver *atom, args []argument) []argument {
	if receiver == nil {
		return args
	}
	return append([]argument{{known: union{receiver}}}, args...)
}

// The places of an argument that has no one parameter.
const (
	nowhere  = -1
	anywhere = -2 // it is spread, or follows one that is
)

// place returns for each argument the index of its parameter.
func (s signature) place(args []argument) []int {
	places := make([]int, len(args))
	next, spread := 0, false
	for i, arg := range args {
		atVariadic := next < len(s) && s[next].is(syntax.Variadic)
		switch spread = spread || arg.spread != 0; {
		case arg.keyword != "":
			places[i] = s.keyword(arg.keyword)
		case atVariadic:
			places[i] = next
		case spread:
			places[i] = anywhere
		case next < len(s) && s[next].isPositional():
			places[i] = next
			next++
		default:
			places[i] = nowhere
		}
	}
	return places
}

// unfilled returns the names of the required parameters that no argument can reach.
func (s signature) unfilled(args []argument, places []int) (names []string) {
	var spread syntax.Flag
	for _, arg := range args {
		spread |= arg.spread
	}
	for i, p := range s {
		reached := spread&syntax.Variadic != 0 && p.isPositional() || spread&syntax.Keywords != 0 && !p.is(syntax.PositionalOnly)
		if p.isRequired() && !reached && !slices.Contains(places, i) {
			names = append(names, p.name)
		}
	}
	return names
}
