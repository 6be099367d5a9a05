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
	ls, open := p.ls, int(p.ls[i].inside)
	const longest = 8
	last := i // of a list such as `a, b`
	for n := 0; n < longest && ls.is(last+1, ",") && ls.at(last+2).word; n++ {
		last += 2
	}
	element := ls.is(i-1, "(", "{", "[", ",", "...", "*", "private", "protected", "public", "readonly")
	switch {
	case ls.is(i, "self", "cls", "this", "mut"):
		return false
	case ls.is(i-1, "let", "var", "val"), ls.is(last+1, ":="), ls.is(last+1, "in") && ls.is(i-1, "for", ","):
		return true
	case ls.is(i-1, "const", "mut", "function", "lambda") && !ls.is(i-2, "as", "&", "*") && !p.lang.typeFirst():
		return true
	case ls.is(i+1, "=>") && p.lang.imports && !ls.is(i-1, ":", "|", "is"):
		return true
	case p.followsType(i):
		return ls.is(i+1, "=", ";", ",", ")", ":")
	case ls.is(open, "(") && element:
		return p.isParameter(i)
	case ls.is(open, "{", "[") && (element || ls.is(i-1, ":")) && ls.is(i+1, ",", "}", "]", "="): // destructured
		outer := int(ls[open].inside)
		return ls.is(open-1, "const", "let", "var") || ls.is(open-1, "(", ",") && ls.is(outer, "(") && p.isParameters(outer)
	}
	// In the scripting languages, assigning to a name inside a function declares it.
	inFunction := p.definitionAt(ls[i].line) != unknown && !p.inType(i)
	return open < 0 && inFunction && !p.lang.slashes && (ls.is(i-1, "as") || (ls.startsLine(i) || ls.is(i-1, ",")) && ls.is(last+1, "=", ":"))
}

// isParameter is asked of a word that starts an element of a list in parentheses.
func (p *page) isParameter(i int) bool {
	ls := p.ls
	if ls.is(i+1, ":") || ls.is(i+1, "?") && ls.is(i+2, ":") {
		return true
	}
	isType := p.lang.typeFirst() || isCapitalized(ls[i].text) || ls.is(i+1, ".", "::") || p.lang.packages && ls.is(i-1, "*", "...")
	return !isType && p.isParameters(int(ls[i].inside))
}

// isParameters tells a function's parameter list from a call's arguments or a condition.
func (p *page) isParameters(open int) bool {
	ls := p.ls
	return p.declares[open-1] || ls.is(int(ls[open].pair)+1, "=>") || ls.is(open-1, "function", "func") || ls.is(open-2, "function", "def") || p.isSignature(open-1)
}

// localAt describes the local that the word at i declares.
func (p *page) localAt(i int) local {
	ls, v := p.ls, local{until: p.ls[i].line, typ: p.typeOf(i)}
	around := p.definitionAt(v.until)
	if around != unknown {
		v.until = p.r.defs[around].End
	}
	// It ends with its block, or else with the definition or the outermost bracket around it.
	const deepest = 32
	for n, open := 0, int(ls[i].inside); n < deepest && open >= 0 && ls[open].pair > 0; n, open = n+1, int(ls[open].inside) {
		block := ls.is(open, "{") && (n > 0 || !ls.is(open-1, "const", "let", "var", "(", ","))
		if block || around == unknown {
			v.until = ls[ls[open].pair].line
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
	if p.lang.typeFirst() && isCapitalized(ls.at(i-1).text) && ls[i-1].word {
		return i - 1
	}
	if i++; ls.is(i, "?") {
		i++
	}
	created := ls.is(i, "=", ":=")
	if created || ls.is(i, ":") {
		i++
	} else if !p.lang.packages {
		return -1
	}
	for ls.is(i, "&", "*", "mut", "new") {
		i++
	}
	made := ls.is(i-1, "new")
	if ls.is(i+1, ".") && !isCapitalized(ls[i].text) {
		i += 2
	}
	end := ls.pastArguments(i + 1)
	switch {
	case !ls.at(i).word || !isCapitalized(ls[i].text) && (created || p.r.named[ls[i].text] == nil):
	case created && ls.is(end, "::") && ls.is(end+2, "("): // by custom, a constructor
		return i
	case created && (made || ls.is(end, "{") || ls.is(end, "(") && p.r.namesType(ls[i].text)) && !ls.is(int(ls.at(end).pair)+1, "."):
		return i
	case !created && !ls.is(end, "[", ".", "::") && (!ls.is(end, "|") || ls.is(end+1, "undefined", "null", "None")):
		return i
	}
	return -1
}

func isCapitalized(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }
