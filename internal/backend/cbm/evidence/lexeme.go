package evidence

// A lexeme is a word, a string or a sign. Comments and numbers leave nothing that is a word.
type lexeme struct {
	text string
	line int32
	// inside is the bracket that is open here, and pair a bracket's other half; -1 for none.
	inside, pair int32
	word, quoted bool
	// imported says that the lexeme is part of an import or a re-export, which is no use of a name.
	imported bool
}

// lexemes may be indexed out of range, which gives an empty one.
type lexemes []lexeme

var noLexeme = lexeme{inside: -1, pair: -1}

func (ls lexemes) at(i int) *lexeme {
	if i < 0 || i >= len(ls) {
		return &noLexeme
	}
	return &ls[i]
}

// is says whether the lexeme at i is one of some words or signs.
func (ls lexemes) is(i int, texts ...string) bool {
	l := ls.at(i)
	for _, text := range texts {
		if l.text == text {
			return !l.quoted
		}
	}
	return false
}

// pastArguments skips type arguments at i, if there are some.
func (ls lexemes) pastArguments(i int) int {
	const longest = 100
	depth := 0
	for j := i; ls.is(i, "<") && j < min(len(ls), i+longest); j++ {
		switch {
		case ls.is(j, "<"):
			depth++
		case ls.is(j, ">"):
			if depth--; depth == 0 {
				return j + 1
			}
		case ls.is(j, ";", ")", "]", "}"):
			return i
		default:
			j = max(j, int(ls[j].pair))
		}
	}
	return i
}

// startsLine says that nothing stands before the lexeme at i on its line.
func (ls lexemes) startsLine(i int) bool { return ls.at(i-1).line < ls.at(i).line }

// statementEnd returns the lexeme after a statement that ends with its line, outside brackets.
func (ls lexemes) statementEnd(i int) int {
	for ; i < len(ls); i++ {
		i = max(i, int(ls[i].pair))
		if ls.is(i, ";") || ls.startsLine(i+1) && !ls.is(i, `\`, "=", "=>") && !ls.is(i+1, "|", "&", ".", "{") {
			break
		}
	}
	return min(i+1, len(ls))
}

// chainStarts returns, for each lexeme, the line on which its chain, such as a.b().c, begins.
func (ls lexemes) chainStarts() []int32 {
	starts := make([]int32, len(ls))
	for i, l := range ls {
		switch starts[i] = l.line; {
		case ls.is(i, ")", "]") && l.pair >= 0:
			starts[i] = starts[l.pair]
		case i > 0 && (ls.is(i, ".", "(", "[", "!") || ls.is(i-1, ".")):
			starts[i] = starts[i-1]
		}
	}
	return starts
}
