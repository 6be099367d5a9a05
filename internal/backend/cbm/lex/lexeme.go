package lex

// A Lexeme is a word, a string or a sign. Comments and numbers leave nothing that is a word.
type Lexeme struct {
	Text string
	Line int32
	// Inside is the bracket that is open here, and Pair a bracket's other half; -1 for none.
	Inside, Pair int32
	Word, Quoted bool
	// Character says that it is Quoted in apostrophes.
	Character bool
	// Imported is for the reader to set, where the lexeme is part of an import or a re-export.
	Imported bool
}

// Lexemes may be indexed out of range, which gives an empty one.
type Lexemes []Lexeme

var noLexeme = Lexeme{Inside: -1, Pair: -1}

// At returns the lexeme at i.
func (ls Lexemes) At(i int) *Lexeme {
	if i < 0 || i >= len(ls) {
		return &noLexeme
	}
	return &ls[i]
}

// Is says whether the lexeme at i is one of some words or signs.
func (ls Lexemes) Is(i int, texts ...string) bool {
	l := ls.At(i)
	for _, text := range texts {
		if l.Text == text {
			return !l.Quoted
		}
	}
	return false
}

// PastArguments skips type arguments at i, if there are some.
func (ls Lexemes) PastArguments(i int) int {
	const longest = 100
	depth := 0
	for j := i; ls.Is(i, "<") && j < min(len(ls), i+longest); j++ {
		switch {
		case ls.Is(j, "<"):
			depth++
		case ls.Is(j, ">"):
			if depth--; depth == 0 {
				return j + 1
			}
		case ls.Is(j, ";", ")", "]", "}"):
			return i
		default:
			j = max(j, int(ls[j].Pair))
		}
	}
	return i
}

// StartsLine says that nothing stands before the lexeme at i on its line.
func (ls Lexemes) StartsLine(i int) bool { return ls.At(i-1).Line < ls.At(i).Line }

// StatementEnd returns the lexeme after a statement that ends with its line, outside brackets.
func (ls Lexemes) StatementEnd(i int) int {
	for ; i < len(ls); i++ {
		i = max(i, int(ls[i].Pair))
		if ls.Is(i, ";") || ls.StartsLine(i+1) && !ls.Is(i, `\`, "=", "=>") && !ls.Is(i+1, "|", "&", ".", "{") {
			break
		}
	}
	return min(i+1, len(ls))
}

// ChainStarts returns, for each lexeme, the line on which its chain, such as a.b().c, begins.
func (ls Lexemes) ChainStarts() []int32 {
	starts := make([]int32, len(ls))
	for i, l := range ls {
		switch starts[i] = l.Line; {
		case ls.Is(i, ")", "]") && l.Pair >= 0:
			starts[i] = starts[l.Pair]
		case i > 0 && (ls.Is(i, ".", "(", "[", "!") || ls.Is(i-1, ".")):
			starts[i] = starts[i-1]
		}
	}
	return starts
}
