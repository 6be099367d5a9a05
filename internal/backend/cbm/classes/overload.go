package classes

import (
	"cmp"
	"slices"
)

// The names of the types that only arguments have.
const (
	null   = "null"
	lambda = "->"
)

var synonyms = map[string]string{"string": "String", "object": "Object", "bool": "boolean"}

// canonical spells a built-in type of C# as Java does.
func canonical(name string) string { return cmp.Or(synonyms[name], name) }

var (
	// numbers has each before those that it widens to.
	numbers = []string{"byte", "short", "char", "int", "long", "float", "double"}
	boxes   = map[string]string{
		"Boolean": "boolean", "Byte": "byte", "Short": "short", "Character": "char", "Integer": "int", "Long": "long", "Float": "float", "Double": "double",
	}
)

func isPrimitive(name string) bool { return name == "boolean" || slices.Contains(numbers, name) }

// isFinal is true for the library's types that nothing else can stand for.
func isFinal(name string) bool { return name == "String" || isPrimitive(name) || boxes[name] != "" }

// A cost says how well an argument fits a parameter. The compiler takes the overload that fits best.
type cost int

const (
	misfit  cost = -2
	unknown cost = -1
	exact   cost = 0
	// A base costs its distance. These cost more than any.
	asObject cost = 100
	boxed    cost = 200
	spread   cost = 400
)

func costOf(given, wanted typ) cost {
	isValue := given.dimensions == 0 && isPrimitive(given.name)
	switch takesAll := wanted.name == "Object" || wanted.isVariable && !wanted.isKnown(); {
	case takesAll && wanted.dimensions == 0 && isValue:
		return boxed + asObject
	case takesAll && wanted.dimensions == 0 && given.name != lambda && given.isKnown():
		return when(given.name == "Object" && given.dimensions == 0, exact, asObject)
	case !given.isKnown() || !wanted.isKnown():
		return unknown
	case given.name == null:
		return when(wanted.dimensions == 0 && isPrimitive(wanted.name), misfit, unknown)
	case given.name == lambda:
		return when(wanted.dimensions > 0 || isFinal(wanted.name) || takesAll || wanted.class != nil && wanted.class.Label != "Interface", misfit, unknown)
	case takesAll && given.dimensions >= wanted.dimensions:
		return when(isPrimitive(given.name) && given.dimensions == wanted.dimensions, misfit, asObject-1)
	case given.dimensions != wanted.dimensions:
		return misfit
	case given.class == wanted.class && given.name == wanted.name:
		return exact
	case given.class != nil:
		return costOfClass(given.class.ancestry(), wanted)
	case wanted.class != nil:
		return misfit
	}
	return costOfForeign(given, wanted)
}

func costOfClass(given *lineage, wanted typ) cost {
	switch distance := slices.Index(given.classes, wanted.class); {
	case distance >= 0:
		return cost(min(distance, int(asObject)-3))
	case slices.Contains(given.foreign, wanted.name):
		return asObject - 2
	}
	return when((given.isOpen || wanted.class == nil && len(given.foreign) > 0) && !isFinal(wanted.name), unknown, misfit)
}

func costOfForeign(given, wanted typ) cost {
	from, to := slices.Index(numbers, cmp.Or(boxes[given.name], given.name)), slices.Index(numbers, wanted.name)
	switch {
	case given.dimensions > 0:
		return when(isPrimitive(given.name) || isFinal(wanted.name), misfit, unknown)
	case boxes[given.name] == wanted.name, boxes[wanted.name] == given.name:
		return boxed
	case 0 <= from && from < to && wanted.name != "char":
		return when(isPrimitive(given.name), 0, boxed) + cost(to-from)
	case isFinal(wanted.name):
		return misfit
	case given.name == "Class":
		return when(slices.Contains([]string{"Type", "AnnotatedElement", "GenericDeclaration", "Serializable"}, wanted.name), 1, misfit)
	case !isFinal(given.name):
		return unknown
	case wanted.name == "Comparable", wanted.name == "Serializable", wanted.name == "CharSequence" && given.name == "String", wanted.name == "Number" && from >= 0:
		return when(isPrimitive(given.name), boxed, 0) + 1
	}
	return misfit
}

func when(ok bool, then, otherwise cost) cost {
	if ok {
		return then
	}
	return otherwise
}

// takes reports whether a method can be given a number of arguments.
func (d *Decl) takes(n int) bool { return d.least <= n && (n <= len(d.parameters) || d.isVariadic) }

// costs returns that of each argument.
func (d *Decl) costs(arguments []typ) []cost {
	costs := make([]cost, len(arguments), len(arguments)+1)
	isSpread := d.isVariadic && len(arguments) != len(d.parameters)
	for i, given := range arguments {
		last := len(d.parameters) - 1
		wanted := d.file.typeOf(d.parameters[min(i, last)], d)
		if costs[i] = costOf(given, wanted); d.isVariadic && i >= last && (isSpread || costs[i] == misfit) {
			wanted.dimensions--
			costs[i], isSpread = costOf(given, wanted), true
		}
	}
	return append(costs, when(isSpread, spread, exact))
}

// choose returns the overloads that a call may mean, which is one if its arguments tell.
func choose(overloads []*Decl, arguments []typ) []*Decl {
	overloads = keep(overloads, func(d *Decl) bool { return d.takes(len(arguments)) })
	costs := map[*Decl][]cost{}
	for _, d := range overloads {
		costs[d] = d.costs(arguments)
	}
	if len(overloads) > 0 && !overloads[0].file.isJava {
		return chooseInCSharp(overloads, costs)
	}
	fitting := keep(overloads, func(d *Decl) bool { return !slices.Contains(costs[d], misfit) })
	return keep(fitting, func(d *Decl) bool {
		return !slices.ContainsFunc(fitting, func(rival *Decl) bool { return rival != d && beats(rival, d, costs[rival], costs[d]) })
	})
}

// chooseInCSharp takes only an exact fit among the plain methods of one class, since the language has many more rules.
func chooseInCSharp(overloads []*Decl, costs map[*Decl][]cost) []*Decl {
	fitting := keep(overloads, func(d *Decl) bool { return !slices.ContainsFunc(costs[d], func(c cost) bool { return c != exact }) })
	if len(fitting) != 1 || slices.ContainsFunc(overloads, func(d *Decl) bool { return d.Owner != fitting[0].Owner || d.variables != nil }) {
		return overloads
	}
	return fitting
}

// beats reports whether the compiler would take a over b, whatever the unknown types are.
func beats(a, b *Decl, aCosts, bCosts []cost) bool {
	last, better := len(aCosts)-1, false
	for i := range last {
		same := a.parameters[min(i, len(a.parameters)-1)] == b.parameters[min(i, len(b.parameters)-1)]
		switch {
		case same && aCosts[last] == bCosts[last], same && aCosts[i] == bCosts[i]:
		case aCosts[i] == unknown:
			// It fits if it is the type that b spreads.
			if spreadType := b.parameters[min(i, len(b.parameters)-1)]; bCosts[last] != spread || spreadType.name != a.parameters[min(i, len(a.parameters)-1)].name {
				return false
			}
		case aCosts[last] < bCosts[last]:
		case bCosts[i] == unknown && aCosts[i] != exact, bCosts[i] != unknown && aCosts[i] > bCosts[i]:
			return false
		default:
			better = better || aCosts[i] != bCosts[i]
		}
	}
	return aCosts[last] < bCosts[last] || aCosts[last] == bCosts[last] && better
}
