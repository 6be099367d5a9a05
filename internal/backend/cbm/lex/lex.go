// Package lex cuts source into words, strings and signs, in the languages that look roughly like C
// or Python. It never fails, but it may take code for a string or a comment, so that a name which
// it does not find proves nothing.
package lex

import (
	"regexp"
	"strings"
	"unicode/utf8"

	languages "graphside/internal/base/language"
)

const byteOrderMark = "\uFEFF"

// A Dialect is how one family of languages is written.
type Dialect struct {
	Family string
	// Slashes and Hashes say how comments start.
	Slashes, Hashes bool
	// Apostrophes quote strings, and not only single characters.
	Apostrophes bool
	// Arrows select members, as dots do.
	Arrows bool
}

type lexer struct {
	lang Dialect
	src  string
	pos  int
	line int32
	open int32
	out  Lexemes
	// templates holds the closing quote of each string whose interpolation is open, by its brace.
	templates map[int32]string
}

// Read returns the lexemes of a file.
func Read(lang Dialect, src string) Lexemes {
	x := &lexer{lang: lang, src: strings.TrimPrefix(src, byteOrderMark), line: 1, open: -1, templates: map[int32]string{}}
	x.out = make(Lexemes, 0, len(src)/6)
	for x.pos < len(x.src) {
		x.next()
	}
	return x.out
}

func (x *lexer) next() {
	rest := x.src[x.pos:]
	switch c := rest[0]; {
	case c <= ' ':
		x.skip(1)
	case x.raw(rest):
	case inWord(c) || c == '#' && x.lang.Family == languages.FamilyJS && len(rest) > 1 && inWord(rest[1]):
		n := 1
		for n < len(rest) && inWord(rest[n]) {
			n++
		}
		if x.lang.Family == languages.FamilyRuby && n < len(rest) && (rest[n] == '?' || rest[n] == '!') && !strings.HasPrefix(rest[n+1:], "=") {
			n++
		}
		x.emit(Lexeme{Text: rest[:n], Word: c < '0' || c > '9'}, n)
	case x.isProse(rest):
		x.skip(1)
	case x.lang.Family == languages.FamilyRuby && strings.HasPrefix(rest, "#{"): // in a here document, or a string of several lines
		x.skip(1)
	case x.lang.Slashes && strings.HasPrefix(rest, "//"), x.lang.Hashes && c == '#':
		x.skipPast("\n", 1)
	case x.lang.Slashes && strings.HasPrefix(rest, "/*"):
		x.skipPast("*/", 2)
	case c == '"' || c == '\'' && (x.lang.Apostrophes || isCharacter(rest)) || c == '`' && x.lang.Family == languages.FamilyJS:
		quote := rest[:1]
		if x.lang.Family != languages.FamilyJS && len(rest) >= 3 && rest[1] == c && rest[2] == c {
			quote = rest[:3]
		}
		last := x.out.At(len(x.out) - 1)
		formatted := x.lang.Family == languages.FamilyPython && last.Word && len(last.Text) <= 2 && strings.ContainsAny(last.Text, "fF") && inWord(x.src[x.pos-1])
		x.pos += len(quote)
		x.text(quote, c == '`' || formatted)
	case c == '/' && x.lang.Family == languages.FamilyJS && x.pattern(rest):
	default:
		x.sign(rest)
	}
}

// isProse tells the apostrophe of You're and the slash of https:// in JSX from the start of a string or a comment.
func (x *lexer) isProse(rest string) bool {
	if x.lang.Family != languages.FamilyJS || x.pos < 2 {
		return false
	}
	before := x.src[:x.pos]
	afterWord := inWord(before[len(before)-1]) && !x.out.Is(len(x.out)-1, "case", "return", "from", "import", "in", "typeof", "else")
	return rest[0] == '\'' && afterWord || rest[0] == '/' && (strings.HasSuffix(before, "http:") || strings.HasSuffix(before, "https:") || strings.HasSuffix(before, ":/"))
}

func inWord(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

// isCharacter tells 'a' and '\n' from a lifetime or a digit separator.
func isCharacter(rest string) bool {
	_, n := utf8.DecodeRuneInString(rest[1:])
	return strings.HasPrefix(rest[1:], `\`) || strings.HasPrefix(rest[1+n:], "'")
}

func (x *lexer) skip(n int) {
	n = min(n, len(x.src)-x.pos)
	x.line += int32(strings.Count(x.src[x.pos:x.pos+n], "\n"))
	x.pos += n
}

func (x *lexer) skipPast(end string, from int) {
	if n := strings.Index(x.src[x.pos+from:], end); n >= 0 {
		x.skip(from + n + len(end))
	} else {
		x.pos = len(x.src)
	}
}

func (x *lexer) emit(l Lexeme, n int) {
	l.Line, l.Inside, l.Pair = x.line, x.open, -1
	x.out = append(x.out, l)
	x.skip(n)
}

// text reads a string up to its closing quote, or up to an interpolation. One that has no end is read as code.
func (x *lexer) text(quote string, interpolates bool) {
	oneLine := len(quote) == 1 && quote != "`" && x.lang.Apostrophes
	rest := x.src[x.pos:]
	for n := 0; n < len(rest); n++ {
		switch c := rest[n]; {
		case c == '\\', interpolates && quote != "`" && strings.HasPrefix(rest[n:], "{{"):
			n++
		case c == '\n' && oneLine:
			return
		case c == quote[0] && strings.HasPrefix(rest[n:], quote):
			x.emit(Lexeme{Text: rest[:n], Quoted: true, Character: quote == "'"}, n+len(quote))
			return
		case interpolates && c == '{' && (quote != "`" || n > 0 && rest[n-1] == '$'):
			x.skip(n)
			x.emit(Lexeme{Text: "${"}, 1)
			x.open = int32(len(x.out) - 1)
			x.templates[x.open] = quote
			return
		}
	}
}

// raw reads a string in which a backslash escapes nothing, if one starts here.
func (x *lexer) raw(rest string) bool {
	var start int
	var end string
	switch family := x.lang.Family; {
	case family == languages.FamilyGo && rest[0] == '`':
		start, end = 1, "`"
	case family == languages.FamilyDotNet && strings.HasPrefix(rest, `@"`):
		start, end = 2, `"`
	case family == languages.FamilyDotNet && strings.HasPrefix(rest, `@$"`):
		start, end = 3, `"`
	case family == languages.FamilyRust && rawOfRust.MatchString(rest[:min(len(rest), 16)]):
		start = strings.IndexByte(rest, '"') + 1
		end = `"` + strings.TrimLeft(rest[:start-1], "bcr")
	default:
		return false
	}
	text, after, _ := strings.Cut(rest[start:], end)
	for x.lang.Family == languages.FamilyDotNet && strings.HasPrefix(after, end) { // a quote is doubled
		var more string
		more, after, _ = strings.Cut(after[1:], end)
		text = rest[start:min(start+len(text)+2+len(more), len(rest))]
	}
	x.emit(Lexeme{Text: text, Quoted: true}, start+len(text)+len(end))
	return true
}

var rawOfRust = regexp.MustCompile(`^[bc]?r#*"`)

// pattern skips a regular expression, if the slash starts one.
func (x *lexer) pattern(rest string) bool {
	last := len(x.out) - 1
	if l := x.out.At(last); l.Quoted || l.Text != "" && inWord(l.Text[0]) && l.Text != "return" || x.out.Is(last, ")", "]", "}", "<") {
		return false
	}
	const longest = 1000
	class := false
	for n := 1; n < min(len(rest), longest) && rest[n] != '\n'; n++ {
		switch rest[n] {
		case '\\':
			n++
		case '[', ']':
			class = rest[n] == '['
		case '/':
			if !class {
				x.emit(Lexeme{Quoted: true}, n+1)
				return true
			}
		}
	}
	return false
}

func (x *lexer) sign(rest string) {
	text := rest[:1]
	for _, long := range [...]string{"...", "===", "?.", "=>", "->", "::", "==", "!=", "<=", ":=", ".."} {
		if long[0] == rest[0] && strings.HasPrefix(rest, long) {
			text = long
			break
		}
	}
	n := len(text)
	if text == "?." || text == "->" && x.lang.Arrows {
		text = "."
	}
	x.emit(Lexeme{Text: text}, n)
	here := int32(len(x.out) - 1)
	switch text {
	case "(", "[", "{":
		x.open = here
	case ")", "]", "}":
		if open := x.open; open >= 0 {
			x.out[open].Pair, x.out[here].Pair = here, open
			x.open = x.out[open].Inside
			if quote, ok := x.templates[open]; ok {
				x.text(quote, true)
			}
		}
	}
}
