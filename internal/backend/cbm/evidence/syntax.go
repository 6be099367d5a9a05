package evidence

// isCall says whether the word at i is called or constructed.
func (p *page) isCall(i int) bool {
	ls, next := p.ls, i+1
	if ls.is(next, ".", "::") && ls.is(next+1, "(", "<") && !p.lang.packages { // f?.() and f::<T>()
		next++
	}
	return ls.is(ls.pastArguments(next), "(") || ls.is(i-1, "new") && !ls.is(next, ".", "::")
}

// isKey says whether the word at i labels a property, a member or an argument.
func (p *page) isKey(i int) bool {
	ls, open := p.ls, int(p.ls[i].inside)
	if ls.is(open, "(") {
		return ls.is(i-1, "(", ",") && ls.is(i+1, "=")
	}
	if !p.startsMember(i) || !ls.is(open, "{") {
		return false
	}
	// A Go field has its type after it.
	return ls.is(i+1, ":") || ls.is(i+1, "?") && ls.is(i+2, ":") || ls.is(open-1, "struct") && !ls.startsLine(i+1) && !ls.is(i+1, ".", "}")
}

// isSignature says whether the word at i names a function that is being declared.
func (p *page) isSignature(i int) bool {
	ls, open := p.ls, p.ls.pastArguments(i+1)
	if ls.is(i-1, "fn", "def", "fun", "func", "function") {
		return true
	}
	if ls.is(open, "?") {
		open++
	}
	if !ls.at(i).word || !ls.is(open, "(") || ls.is(i, "if", "while", "switch", "for") {
		return false
	}
	after, block := int(ls[open].pair)+1, int(ls[i].inside)
	if p.lang.implicitThis {
		return p.followsType(i) && ls.is(after, "{", "throws") && p.inType(i)
	}
	return p.startsMember(i) && ls.is(block, "{") && (ls.is(after, "{", ":") || ls.is(block-1, "interface"))
}

var statementWords = set(`return new throw case else in of is as instanceof await yield extends implements goto throws`)

// followsType says that the word at i has a type before it, as a declared name does in C or Java.
func (p *page) followsType(i int) bool {
	before := p.ls.at(i - 1)
	return p.lang.typeFirst() && before.word && !p.ls.startsLine(i) && !statementWords[before.text]
}

func (p *page) inType(i int) bool {
	around := p.definitionAt(p.ls[i].line)
	return around != unknown && isType(p.r.defs[around].Label)
}

// startsMember says that only modifiers stand before the word at i, in a list or a block.
func (p *page) startsMember(i int) bool {
	ls := p.ls
	return ls.is(i-1, "{", ",", ";", "}", "readonly", "async", "static", "abstract", "override", "get", "set", "private", "protected", "public", "pub") ||
		ls.startsLine(i) && (ls.at(i-1).word || ls.at(i-1).quoted || ls.is(i-1, ")", "]", ">"))
}

var primitiveTypes = set(`any bigint boolean never number object string symbol undefined unknown`)

// isPrimitive tells TypeScript's own types from functions that are named after them.
func (p *page) isPrimitive(i int) bool {
	return p.lang == javascript && primitiveTypes[p.ls[i].text] && !p.ls.is(i+1, "(", ".")
}
