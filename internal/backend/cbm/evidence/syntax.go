package evidence

// isCall says whether the word at i is called or constructed.
func (p *page) isCall(i int) bool {
	ls, next := p.ls, i+1
	if ls.Is(next, ".", "::") && ls.Is(next+1, "(", "<") && !p.lang.packages { // f?.() and f::<T>()
		next++
	}
	return ls.Is(ls.PastArguments(next), "(") || ls.Is(i-1, "new") && !ls.Is(next, ".", "::")
}

// isKey says whether the word at i labels a property, a member or an argument.
func (p *page) isKey(i int) bool {
	ls, open := p.ls, int(p.ls[i].Inside)
	if ls.Is(open, "(") {
		return ls.Is(i-1, "(", ",") && ls.Is(i+1, "=")
	}
	if !p.startsMember(i) || !ls.Is(open, "{") {
		return false
	}
	// A Go field has its type after it.
	return ls.Is(i+1, ":") || ls.Is(i+1, "?") && ls.Is(i+2, ":") || ls.Is(open-1, "struct") && !ls.StartsLine(i+1) && !ls.Is(i+1, ".", "}")
}

// isEmbedded says whether the word at i is the type of a Go field that has no name of its own.
func (p *page) isEmbedded(i int) bool {
	ls, first := p.ls, i
	if ls.Is(i-1, ".") {
		first -= 2
	}
	if ls.Is(first-1, "*") {
		first--
	}
	return ls.Is(int(ls[i].Inside)-1, "struct") && (ls.StartsLine(first) || ls.Is(first-1, "{", ";")) && (ls.StartsLine(i+1) || ls.Is(i+1, "}", ";") || ls.At(i+1).Quoted)
}

// isSignature says whether the word at i names a function that is being declared.
func (p *page) isSignature(i int) bool {
	ls, open := p.ls, p.ls.PastArguments(i+1)
	if ls.Is(i-1, "fn", "def", "fun", "func", "function") {
		return true
	}
	if ls.Is(open, "?") {
		open++
	}
	if !ls.At(i).Word || !ls.Is(open, "(") || ls.Is(i, "if", "while", "switch", "for") {
		return false
	}
	after, block := int(ls[open].Pair)+1, int(ls[i].Inside)
	if p.lang.implicitThis {
		return p.followsType(i) && ls.Is(after, "{", "throws", "const", "override") && (p.inType(i) || p.definitionAt(ls[i].Line) == unknown)
	}
	return p.startsMember(i) && ls.Is(block, "{") && (ls.Is(after, "{", ":") || ls.Is(block-1, "interface"))
}

var statementWords = set(`return new throw case else in of is as instanceof await yield extends implements goto throws`)

// followsType says that the word at i has a type before it, as a declared name does in C or Java.
func (p *page) followsType(i int) bool {
	before := p.ls.At(i - 1)
	return p.lang.typeFirst() && before.Word && !p.ls.StartsLine(i) && !statementWords[before.Text]
}

func (p *page) inType(i int) bool {
	around := p.definitionAt(p.ls[i].Line)
	return around != unknown && isType(p.r.defs[around].Label)
}

// startsMember says that only modifiers stand before the word at i, in a list or a block.
func (p *page) startsMember(i int) bool {
	ls := p.ls
	return ls.Is(i-1, "{", ",", ";", "}", "readonly", "async", "static", "abstract", "override", "get", "set", "private", "protected", "public", "pub") ||
		ls.StartsLine(i) && (ls.At(i-1).Word || ls.At(i-1).Quoted || ls.Is(i-1, ")", "]", ">"))
}

var primitiveTypes = set(`any bigint boolean never number object string symbol undefined unknown`)

// isPrimitive tells TypeScript's own types from functions that are named after them.
func (p *page) isPrimitive(i int) bool {
	return p.lang == javascript && primitiveTypes[p.ls[i].Text] && !p.ls.Is(i+1, "(", ".")
}
