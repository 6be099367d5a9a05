package classes

import (
	"slices"
	"strings"
)

// stringResults are the methods that give a String on any of the library's types that has them.
var stringResults = set(`toString ToString substring trim toLowerCase toUpperCase`)

// typeEndingAt returns that of the operand whose last lexeme is at i.
func (r *resolver) typeEndingAt(i int) typ {
	t, known := r.types[i]
	if !known {
		r.types[i] = typ{}
		t = r.inferAt(i)
		r.types[i] = t
	}
	return t
}

func (r *resolver) inferAt(i int) typ {
	l := r.At(i)
	switch open := int(l.Pair); {
	case l.Character:
		return typ{name: "char"}
	case l.Quoted:
		return typ{name: "String"}
	case l.Word:
		return r.typeOfName(i)
	case l.Text != "" && '0' <= l.Text[0] && l.Text[0] <= '9':
		return typeOfNumber(l.Text, r.Is(i-1, "."))
	case r.Is(i, "!"):
		return r.typeEndingAt(i - 1)
	case open < 0 || open > i:
	case r.Is(i, "]"):
		if t := r.typeEndingAt(open - 1); t.dimensions > 0 {
			t.dimensions--
			return t
		}
	case r.Is(i, ")"):
		return r.typeOfParentheses(open)
	}
	return typ{}
}

func typeOfNumber(text string, isFraction bool) typ {
	suffix, isHex := strings.ToLower(text[len(text)-1:]), strings.HasPrefix(strings.ToLower(text), "0x")
	switch {
	case suffix == "l":
		return typ{name: "long"}
	case suffix == "f" && !isHex:
		return typ{name: "float"}
	case suffix == "m" || suffix == "u":
		return typ{}
	case isFraction || !isHex && strings.ContainsAny(text, "dDeE"):
		return typ{name: "double"}
	}
	return typ{name: "int"}
}

func (r *resolver) typeOfName(i int) typ {
	selected := r.Is(i-1, ".")
	switch {
	case r.Is(i, "true", "false"):
		return typ{name: "boolean"}
	case r.Is(i, "null"):
		return typ{name: null}
	case r.Is(i, "class"):
		return typ{name: "Class"}
	case r.Is(i, "this", "super") && selected:
		return r.typeEndingAt(i - 2)
	case r.Is(i, "this"):
		return typ{class: r.classAt(i)}
	case r.isSuper(i):
		if class := r.classAt(i); class != nil && len(class.bases) > 0 {
			return r.file.typeOf(class.bases[0], class.outer)
		}
		return typ{name: "Object"}
	case selected && r.Is(i, "length", "Length") && r.typeEndingAt(i-2).dimensions > 0:
		return typ{name: "int"}
	}
	if v := r.local(i); v != nil && !selected {
		if v.typ.name == "var" && r.Is(v.at+1, "=") {
			return r.typeBetween(v.at+2, r.find(v.at, ";"))
		}
		return r.file.typeOf(v.typ, r.around[v.at])
	}
	switch found, settled := r.named(i); {
	case !settled:
	case len(found) > 0 && found[0].isType():
		return typ{class: found[0]}
	case len(found) > 0:
		return found[0].file.typeOf(found[0].typ, found[0])
	case r.file.isJava && r.Is(i+1, ".", "::") && isCapitalized(r.At(i).Text) && strings.ToUpper(r.At(i).Text) != r.At(i).Text:
		return typ{name: r.At(i).Text}
	}
	return typ{}
}

func (r *resolver) isSuper(i int) bool {
	return r.Is(i, "super") && r.file.isJava || r.Is(i, "base") && !r.file.isJava
}

func (r *resolver) typeOfParentheses(open int) typ {
	if start := r.created(open); start >= 0 {
		w, _ := r.typeFrom(start)
		return r.file.typeOf(w, r.around[start])
	}
	name := r.nameBefore(open)
	if name < 0 || r.isOperator(name) {
		return r.typeBetween(open+1, r.closing(open))
	}
	found, settled := r.called(name)
	if len(found) == 0 && stringResults[r.At(name).Text] {
		return typ{name: "String"}
	} else if len(found) == 0 || !settled {
		return typ{}
	}
	t := found[0].file.typeOf(found[0].typ, found[0])
	for _, other := range found {
		if other.file.typeOf(other.typ, other) != t {
			return typ{}
		}
	}
	if t.isVariable { // the call decides which type it is
		return typ{}
	}
	return t
}

// typeBetween returns that of a whole expression.
func (r *resolver) typeBetween(from, to int) typ {
	operator := r.findBefore(from, to, "?", "->", "=>", "::", "==", "!=", "instanceof", "<=", "<", ">", "=", "|", "&", "^", ":")
	switch {
	case from >= to:
		return typ{}
	case operator >= to:
	case r.Is(operator, "->", "=>", "::"):
		return typ{name: lambda}
	case r.Is(operator, "==", "!=", "instanceof") && r.findBefore(operator, to, "?") == to:
		return typ{name: "boolean"}
	default:
		return typ{}
	}
	var sum typ
	for first := from; from < to; {
		sign := r.findBefore(r.closing(from)+1, to, "+", "-", "*", "/", "%")
		switch t := r.typeOfOperand(from, sign); {
		case from == first || t.name == "String":
			sum = t
		case sum.name != "String" && (sum != t || t.name != "int" && t.name != "long"):
			sum = typ{}
		}
		if from = sign + 1; from == to { // as after i++
			return typ{}
		}
	}
	return sum
}

func (r *resolver) typeOfOperand(from, to int) typ {
	w, end := r.typeFrom(from + 1)
	switch {
	case r.Is(from, "-", "+", "~"): // it makes an int of what is smaller
		if t := r.typeEndingAt(to - 1); t.dimensions == 0 && slices.Index(numbers, t.name) >= slices.Index(numbers, "int") && r.findBefore(from+1, to, "(") == to {
			return t
		}
		return typ{}
	case r.Is(from, "!"):
		return typ{name: "boolean"}
	case r.Is(from, "(") && end == r.closing(from) && end+1 < to && !r.Is(end+1, ".", "["):
		return r.file.typeOf(w, r.around[from])
	case r.Is(from, "new") && r.Is(to-1, "}", "]") && r.findBefore(end, to, ".") == to:
		for ; r.Is(end, "["); end = r.closing(end) + 1 {
			w.dimensions++
		}
		return r.file.typeOf(w, r.around[from])
	case r.findBefore(from, to, "switch") < to, !r.file.isJava && r.findBefore(from, to, "await", "out", "ref", "as", "is") < to:
		return typ{}
	}
	return r.typeEndingAt(to - 1)
}

func (r *resolver) arguments(open int) []typ {
	starts := r.elements(open)
	types := make([]typ, len(starts)-1)
	for n := range types {
		if r.Is(starts[n]+1, ":") {
			return make([]typ, len(types)) // named arguments come in any order
		}
		types[n] = r.typeBetween(starts[n], starts[n+1]-1)
	}
	return types
}
