package evidence

import (
	"strings"
	"unicode/utf8"

	languages "graphside/internal/base/language"
)

const byteOrderMark = "\uFEFF"

// A lexer reads the languages that look roughly like C or Python. It never fails, but it may
// take code for a string or a comment, so that a name which it does not find proves nothing.
type lexer struct {
	lang *language
	src  string
	pos  int
	line int32
	open int32
	out  lexemes
	// templates holds the closing quote of each string whose interpolation is open, by its brace.
	templates map[int32]string
}

func lex(lang *language, src string) lexemes {
	x := &lexer{lang: lang, src: strings.TrimPrefix(src, byteOrderMark), line: 1, open: -1, templates: map[int32]string{}}
	x.out = make(lexemes, 0, len(src)/6)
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
	case inWord(c) || c == '#' && x.lang == javascript && len(rest) > 1 && inWord(rest[1]):
		n := 1
		for n < len(rest) && inWord(rest[n]) {
			n++
		}
		x.emit(lexeme{text: rest[:n], word: c < '0' || c > '9'}, n)
	case x.lang.slashes && strings.HasPrefix(rest, "//"), x.lang.hashes && c == '#':
		x.skipPast("\n", 1)
	case x.lang.slashes && strings.HasPrefix(rest, "/*"):
		x.skipPast("*/", 2)
	case c == '"' || c == '\'' && (x.lang.apostrophes || isCharacter(rest)) || c == '`' && x.lang == javascript:
		quote := rest[:1]
		if x.lang != javascript && len(rest) >= 3 && rest[1] == c && rest[2] == c {
			quote = rest[:3]
		}
		last := x.out.at(len(x.out) - 1)
		formatted := x.lang == python && last.word && len(last.text) <= 2 && strings.ContainsAny(last.text, "fF") && inWord(x.src[x.pos-1])
		x.pos += len(quote)
		x.text(quote, c == '`' || formatted)
	case c == '/' && x.lang == javascript && x.pattern(rest):
	default:
		x.sign(rest)
	}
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

func (x *lexer) emit(l lexeme, n int) {
	l.line, l.inside, l.pair = x.line, x.open, -1
	x.out = append(x.out, l)
	x.skip(n)
}

// text reads a string up to its closing quote, or up to an interpolation.
func (x *lexer) text(quote string, interpolates bool) {
	oneLine := len(quote) == 1 && quote != "`" && x.lang.apostrophes
	rest := x.src[x.pos:]
	for n := 0; n < len(rest); n++ {
		switch c := rest[n]; {
		case c == '\\', interpolates && quote != "`" && strings.HasPrefix(rest[n:], "{{"):
			n++
		case c == '\n' && oneLine:
			x.skip(n)
			return
		case c == quote[0] && strings.HasPrefix(rest[n:], quote):
			x.emit(lexeme{text: rest[:n], quoted: true}, n+len(quote))
			return
		case interpolates && c == '{' && (quote != "`" || n > 0 && rest[n-1] == '$'):
			x.skip(n)
			x.emit(lexeme{text: "${"}, 1)
			x.open = int32(len(x.out) - 1)
			x.templates[x.open] = quote
			return
		}
	}
	x.pos = len(x.src)
}

// raw reads a string in which a backslash escapes nothing, if one starts here.
func (x *lexer) raw(rest string) bool {
	var start int
	var end string
	switch family := x.lang.family; {
	case family == languages.FamilyGo && rest[0] == '`':
		start, end = 1, "`"
	case family == languages.FamilyDotNet && strings.HasPrefix(rest, `@"`):
		start, end = 2, `"`
	case family == languages.FamilyDotNet && strings.HasPrefix(rest, `@$"`):
		start, end = 3, `"`
	case family == languages.FamilyRust && rest[0] == 'r' && strings.HasPrefix(strings.TrimLeft(rest[1:], "#"), `"`):
		start = strings.IndexByte(rest, '"') + 1
		end = `"` + rest[1:start-1]
	default:
		return false
	}
	text, _, _ := strings.Cut(rest[start:], end)
	x.emit(lexeme{text: text, quoted: true}, start+len(text)+len(end))
	return true
}

// pattern skips a regular expression, if the slash starts one.
func (x *lexer) pattern(rest string) bool {
	last := len(x.out) - 1
	if l := x.out.at(last); l.quoted || l.text != "" && inWord(l.text[0]) && l.text != "return" || x.out.is(last, ")", "]", "}", "<") {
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
				x.emit(lexeme{quoted: true}, n+1)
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
	if text == "?." || text == "->" && x.lang.arrows {
		text = "."
	}
	x.emit(lexeme{text: text}, n)
	here := int32(len(x.out) - 1)
	switch text {
	case "(", "[", "{":
		x.open = here
	case ")", "]", "}":
		if open := x.open; open >= 0 {
			x.out[open].pair, x.out[here].pair = here, open
			x.open = x.out[open].inside
			if quote, ok := x.templates[open]; ok {
				x.text(quote, true)
			}
		}
	}
}
