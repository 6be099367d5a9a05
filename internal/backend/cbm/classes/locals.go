package classes

// A local is a variable or a parameter, which can be seen from one lexeme to another.
type local struct {
	at, until int
	typ       written
}

// findLocals notes the names that are declared inside methods and values.
func (r *resolver) findLocals() {
	for i := 0; i < len(r.Lexemes); i++ {
		switch {
		case r.Is(i, "->", "=>"):
			r.lambda(i)
		case r.At(i).Word && !r.isOperator(i) && !modifiers[r.At(i).Text] && !r.Is(i-1, ".", "@", "new", "<"):
			typ, name := r.typeFrom(i)
			if r.Is(name, "...") {
				typ.dimensions, name = typ.dimensions+1, name+1
			}
			isPattern := r.Is(i-1, "instanceof", "is", "case") && r.isOperator(i-1)
			follows := r.Is(name+1, "=", ";", ",", ")", ":", "in") || r.Is(name+1, "[") && r.Is(name+2, "]") || isPattern
			if !r.At(name).Word || r.declares[name] || r.isOperator(name) || !follows || r.isHeading(i) {
				continue
			}
			if r.Is(name+1, "[") {
				typ.dimensions++
			} else if r.Is(i-1, "|") {
				typ = written{}
			}
			for until := r.scopeEnd(name, isPattern); name < until; name = r.nextDeclarator(name, until) {
				r.addLocal(name, until, typ)
			}
			i = r.PastArguments(i+1) - 1
		}
	}
}

func (r *resolver) isOperator(i int) bool {
	return operators[r.At(i).Text] || !r.file.isJava && ofCSharp[r.At(i).Text]
}

// isHeading is true in an import, and in a type's header outside its parameters.
func (r *resolver) isHeading(i int) bool {
	in := r.around[i]
	return in == nil && r.file.isJava || in != nil && in.isType() && i < in.body && !r.Is(int(r.At(i).Inside), "(")
}

func (r *resolver) addLocal(name, until int, typ written) {
	r.declares[name], r.locals[r.At(name).Text] = true, append(r.locals[r.At(name).Text], local{name, until, typ})
}

// scopeEnd returns the end of the block around a name. One in parentheses goes on through what follows those.
func (r *resolver) scopeEnd(name int, isPattern bool) int {
	open := int(r.At(name).Inside)
	for isPattern && r.Is(open, "(") {
		open = int(r.At(open).Inside)
	}
	switch {
	case open < 0:
		return len(r.Lexemes)
	case !r.Is(open, "("):
		return r.closing(open)
	}
	return r.closing(r.find(r.closing(open)+1, "{", ";"))
}

// lambda takes the parameters before an arrow that have no type.
func (r *resolver) lambda(arrow int) {
	until := r.find(arrow, ",", ";")
	if r.At(arrow-1).Word && !r.declares[arrow-1] && r.Is(arrow-2, "(", ",", "=", "return", "->", "=>", ")", "?", ":", "async") && !isCapitalized(r.At(arrow-1).Text) {
		r.addLocal(arrow-1, until, written{})
	} else if open := int(r.At(arrow - 1).Pair); r.Is(arrow-1, ")") && open >= 0 {
		for _, i := range r.elements(open) {
			if i < arrow && r.At(i).Word && r.Is(i+1, ",", ")") {
				r.addLocal(i, until, written{})
			}
		}
	}
}

// local returns the one that a bare name means, or nil.
func (r *resolver) local(i int) (found *local) {
	all := r.locals[r.At(i).Text]
	for n := range all {
		if all[n].at < i && i <= all[n].until && (found == nil || all[n].at > found.at) {
			found = &all[n]
		}
	}
	// The field of an inner class hides it.
	for class := r.classAt(i); found != nil && class != nil && class.first > found.at; class = class.class() {
		if len(class.find(r.At(i).Text, isField)) > 0 {
			return nil
		}
	}
	return found
}
