package lookup

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

// parse reads a pattern of any dialect. One that is no regular expression is taken as
// the harnesses take it: first with its brackets as text, then with all of it as text.
func parse(pattern string, dialect Dialect) *syntax.Regexp {
	literal := &syntax.Regexp{Op: syntax.OpLiteral, Rune: []rune(pattern)}
	if dialect == Fixed || !strings.ContainsAny(pattern, `\.+*?()|[]{}^$`) {
		return literal
	}
	pattern = translate(pattern, dialect)
	for _, text := range []string{"", "(){}", "(){}[]*+?"} {
		if re, err := syntax.Parse(escape(pattern, text), syntax.Perl); err == nil {
			return re
		}
	}
	return literal
}

// pcreOnly finds what Go's syntax lacks and that says nothing of the name: look-arounds
// without inner groups, back-references and match resets.
var pcreOnly = regexp.MustCompile(`^(?:\(\?<?[=!](?:\\.|[^()\\])*\)|\\[1-9K])`)

// translate rewrites a pattern in Go's syntax.
func translate(pattern string, dialect Dialect) string {
	const swapped = "|(){}+?" // basic syntax escapes these to make them operators
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		c := pattern[i]
		if c == '\\' || c == '(' && dialect == Extended {
			if skip := pcreOnly.FindString(pattern[i:]); skip != "" {
				i += len(skip) - 1
				continue
			}
		}
		switch {
		case c == '\\' && i+1 < len(pattern):
			i++
			switch c = pattern[i]; {
			case c == '<' || c == '>':
				out.WriteString(angle(pattern, i))
			case c == 'h':
				out.WriteString(`\s`)
			case dialect == Basic && strings.IndexByte(swapped, c) >= 0:
				out.WriteByte(c)
			default:
				out.WriteString(pattern[i-1 : i+1])
			}
		case dialect == Basic && strings.IndexByte(swapped, c) >= 0:
			out.WriteByte('\\')
			out.WriteByte(c)
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// angle translates the \< or \> whose bracket is at i. It is a word boundary, unless it
// stands inside a word, as in List\<Order, where only a bracket can be meant.
func angle(pattern string, i int) string {
	if i >= 2 && i+1 < len(pattern) && inName(rune(pattern[i-2])) && inName(rune(pattern[i+1])) {
		return pattern[i : i+1]
	}
	return `\b`
}

// escape makes text of those of chars that are not escaped yet.
func escape(pattern, chars string) string {
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && i+1 < len(pattern):
			out.WriteByte(c)
			i++
		case strings.IndexByte(chars, c) >= 0:
			out.WriteByte('\\')
		}
		out.WriteByte(pattern[i])
	}
	return out.String()
}

// Regexp returns a grep's patterns as one expression for Go.
func (l Lookup) Regexp() (*regexp.Regexp, error) {
	parts := make([]string, len(l.Patterns))
	for i, pattern := range l.Patterns {
		parts[i] = parse(pattern, l.Dialect).String()
	}
	expr := "(?:" + strings.Join(parts, "|") + ")"
	if l.Word {
		expr = `\b` + expr + `\b`
	}
	if l.IgnoreCase {
		expr = "(?i)" + expr
	}
	return regexp.Compile(expr)
}
