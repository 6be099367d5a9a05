package evidence

import "unicode"

// A local is a variable or a parameter. It hides any definition of its name up to a line.
type local struct {
	until int32
	// typ is the index of the lexeme that names its type, or -1.
	typ int
}

// binds says whether the word at i declares a local, in one of the forms that languages share.
func (p *page) binds(i int) bool {
	ls, open := p.ls, int(p.ls[i].Inside)
	const longest = 8
	last := i // of a list such as `a, b`
	for n := 0; n < longest && ls.Is(last+1, ",") && ls.At(last+2).Word; n++ {
		last += 2
	}
	element := ls.Is(i-1, "(", "{", "[", ",", "...", "*", "private", "protected", "public", "readonly")
	switch {
	case ls.Is(i, "self", "cls", "this", "mut"):
		return false
	case ls.Is(i-1, "let", "var", "val"), ls.Is(last+1, ":="), ls.Is(last+1, "in") && ls.Is(i-1, "for", ","),
		ls.Is(i-1, "type") && ls.Is(ls.PastArguments(i+1), "="):
		return true
	case ls.Is(i-1, "const", "mut", "function", "lambda") && !ls.Is(i-2, "as", "&", "*") && !p.lang.typeFirst():
		return true
	case ls.Is(i+1, "=>") && p.lang.imports && !ls.Is(i-1, ":", "|", "is"):
		return true
	case p.followsType(i):
		return ls.Is(i+1, "=", ";", ",", ")", ":")
	case ls.Is(open, "(") && element:
		return p.isParameter(i)
	case ls.Is(open, "{", "[") && (element || ls.Is(i-1, ":")) && ls.Is(i+1, ",", "}", "]", "="): // destructured
		outer := int(ls[open].Inside)
		return ls.Is(open-1, "const", "let", "var") || ls.Is(open-1, "(", ",") && ls.Is(outer, "(") && p.isParameters(outer)
	}
	// In the scripting languages, assigning to a name inside a function declares it.
	inFunction := p.definitionAt(ls[i].Line) != unknown && !p.inType(i)
	return open < 0 && inFunction && !p.lang.Slashes && (ls.Is(i-1, "as") || (ls.StartsLine(i) || ls.Is(i-1, ",")) && ls.Is(last+1, "=", ":"))
}

// isParameter is asked of a word that starts an element of a list in parentheses.
func (p *page) isParameter(i int) bool {
	ls := p.ls
	if ls.Is(i+1, ":") || ls.Is(i+1, "?") && ls.Is(i+2, ":") {
		return true
	}
	isType := p.lang.typeFirst() || isCapitalized(ls[i].Text) || ls.Is(i+1, ".", "::") || p.lang.packages && ls.Is(i-1, "*", "...")
	return !isType && p.isParameters(int(ls[i].Inside))
}

// isParameters tells a function's parameter list from a call's arguments or a condition.
func (p *page) isParameters(open int) bool {
	ls := p.ls
	return p.declares[open-1] || ls.Is(int(ls[open].Pair)+1, "=>") || ls.Is(open-1, "function", "func") || ls.Is(open-2, "function", "def") || p.isSignature(open-1)
}

// localAt describes the local that the word at i declares.
func (p *page) localAt(i int) local {
	ls, v := p.ls, local{until: p.ls[i].Line, typ: p.typeOf(i)}
	around := p.definitionAt(v.until)
	if around != unknown {
		v.until = p.r.defs[around].End
	}
	// It ends with its block, or else with the definition or the outermost bracket around it.
	const deepest = 32
	for n, open := 0, int(ls[i].Inside); n < deepest && open >= 0 && ls[open].Pair > 0; n, open = n+1, int(ls[open].Inside) {
		block := ls.Is(open, "{") && (n > 0 || !ls.Is(open-1, "const", "let", "var", "(", ","))
		if block || around == unknown {
			v.until = ls[ls[open].Pair].Line
		}
		if block {
			break
		}
	}
	return v
}

// typeOf returns the lexeme that names the type which the local at i is declared or created with, or -1.
func (p *page) typeOf(i int) int {
	ls := p.ls
	if p.lang.typeFirst() && isCapitalized(ls.At(i-1).Text) && ls[i-1].Word {
		return i - 1
	} else if ls.Is(i-1, "(", ",") && ls.Is(i+1, "=") && ls.Is(int(ls[i].Inside), "(") {
		return -1 // a parameter may be given anything in place of its default
	}
	if i++; ls.Is(i, "?") {
		i++
	}
	created := ls.Is(i, "=", ":=")
	if created || ls.Is(i, ":") {
		i++
	} else if !p.lang.packages {
		return -1
	}
	// Rust's smart pointers have the methods of what they hold.
	for ls.Is(i, "&", "*", "mut", "new", "dyn", "impl") || p.lang == rust && (ls.Is(i, "Box", "Rc", "Arc") && ls.Is(i+1, "<") || ls.Is(i, "<")) {
		i++
	}
	if bound := p.boundOf(i); bound >= 0 && !created {
		return bound
	}
	made := ls.Is(i-1, "new")
	if ls.Is(i+1, ".") && !isCapitalized(ls[i].Text) {
		i += 2
	}
	end := ls.PastArguments(i + 1)
	switch {
	case !ls.At(i).Word || !isCapitalized(ls[i].Text) && (created || p.r.named[ls[i].Text] == nil):
	case created && ls.Is(end, "::") && ls.Is(end+2, "("), created && p.lang == ruby && ls.Is(end, ".") && ls.Is(end+1, "new"): // by custom, a constructor
		return i
	case created && (made || ls.Is(end, "{") || ls.Is(end, "(") && p.r.namesType(ls[i].Text)) && !ls.Is(int(ls.At(end).Pair)+1, "."):
		return i
	case !created && !ls.Is(end, "[", ".", "::") && (!ls.Is(end, "|") || ls.Is(end+1, "undefined", "null", "None")):
		return i
	}
	return -1
}

// boundOf returns the lexeme that names the one bound of the type parameter at i, as in <F: Filter>, or -1.
func (p *page) boundOf(i int) int {
	const farthest = 200
	ls, name := p.ls, p.ls.At(i).Text
	for j := i - 1; j >= max(i-farthest, 0) && isCapitalized(name) && p.r.named[name] == nil; j-- {
		if ls.Is(j, name) && ls.Is(j-1, "<", ",") && ls.Is(j+1, ":", "extends") && ls.At(j+2).Word && ls.Is(j+3, ">", ",") {
			return j + 2
		}
	}
	return -1
}

func isCapitalized(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }
