package lookup

import (
	"regexp/syntax"
	"slices"
	"unicode"
)

// A pattern with more alternatives than this has its further groups read as wildcards.
const maxSpellings = 64

// A spelling is one way through a pattern's alternatives, as a row of tokens.
type spelling []token

type token struct {
	class class
	// text is the character of a letter or an edge, or the expression of a wildcard.
	text string
	fold bool
}

type class uint8

const (
	letter   class = iota // one given character of a name
	wildcard              // some characters of a name
	space                 // ends a name, and joins words into prose
	edge                  // ends a name
	anything              // may or may not end a name
)

// spellings expands the alternatives of re.
func spellings(re *syntax.Regexp) []spelling {
	switch re.Op {
	case syntax.OpLiteral:
		fold := re.Flags&syntax.FoldCase != 0
		if fold && len(re.Rune) == 1 { // the parser's form of [Ss]
			c := re.Rune[0]
			return []spelling{{character(unicode.ToUpper(c), false)}, {character(unicode.ToLower(c), false)}}
		}
		s := make(spelling, len(re.Rune))
		for i, c := range re.Rune {
			s[i] = character(c, fold)
		}
		return []spelling{s}
	case syntax.OpCapture:
		return spellings(re.Sub[0])
	case syntax.OpEmptyMatch, syntax.OpNoWordBoundary:
		return []spelling{nil}
	case syntax.OpConcat:
		return concatenation(re.Sub)
	case syntax.OpAlternate:
		var all []spelling
		for _, sub := range re.Sub {
			all = append(all, spellings(sub)...)
		}
		return all[:min(len(all), maxSpellings)]
	case syntax.OpQuest:
		if sub := re.Sub[0]; sub.Op != syntax.OpCharClass && !isDot(sub) {
			return append(spellings(sub), nil)
		}
	case syntax.OpCharClass:
		// The parser turns getA|getB into get[AB].
		if letters := fewLetters(re.Rune); letters != nil {
			return letters
		}
	}
	return []spelling{{summary(re)}}
}

func concatenation(parts []*syntax.Regexp) []spelling {
	all := []spelling{nil}
	for _, part := range parts {
		tails := spellings(part)
		if len(all)*len(tails) > maxSpellings {
			tails = []spelling{{summary(part)}}
		}
		var next []spelling
		for _, head := range all {
			if len(tails) > 1 {
				head = slices.Clip(head)
			}
			for _, tail := range tails {
				next = append(next, append(head, tail...))
			}
		}
		all = next
	}
	return all
}

func character(c rune, fold bool) token {
	switch {
	case inName(c) && fold:
		return token{letter, string(unicode.ToLower(c)), true}
	case inName(c):
		return token{letter, string(c), false}
	case unicode.IsSpace(c):
		return token{class: space}
	}
	return token{class: edge, text: string(c)}
}

func fewLetters(ranges []rune) []spelling {
	var all []spelling
	for i := 0; i < len(ranges); i += 2 {
		for c := ranges[i]; c <= ranges[i+1]; c++ {
			if !inName(c) || len(all) == 4 {
				return nil
			}
			all = append(all, spelling{character(c, false)})
		}
	}
	return all
}

// summary stands for a part of a pattern that is not worth spelling out.
func summary(re *syntax.Regexp) token {
	switch re.Op {
	case syntax.OpWordBoundary, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText:
		return token{class: edge}
	}
	if isDot(re) {
		return token{class: edge, text: "."} // a bare dot is nearly always meant as one
	}
	var seen [anything + 1]bool
	survey(re, &seen)
	optional := re.Op == syntax.OpStar || re.Op == syntax.OpQuest || re.Op == syntax.OpRepeat && re.Min == 0
	switch {
	case seen[anything] || seen[letter] && (seen[space] || seen[edge]):
		return token{class: anything}
	case seen[letter]:
		return token{class: wildcard, text: "(?:" + re.String() + ")"}
	case seen[edge] || optional:
		return token{class: edge}
	}
	return token{class: space}
}

// survey notes the classes of the characters that re can match.
func survey(re *syntax.Regexp, seen *[anything + 1]bool) {
	switch {
	case isDot(re):
		seen[anything] = true
	case re.Op == syntax.OpLiteral:
		for _, c := range re.Rune {
			seen[character(c, false).class] = true
		}
	case re.Op == syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			// ASCII decides; beyond it, the start of a range speaks for it.
			for c := re.Rune[i]; c <= re.Rune[i+1] && (c <= unicode.MaxASCII || c == re.Rune[i]); c++ {
				seen[character(c, false).class] = true
			}
		}
	}
	for _, sub := range re.Sub {
		survey(sub, seen)
	}
}

func isDot(re *syntax.Regexp) bool {
	return re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL
}
