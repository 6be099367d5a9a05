package powershell

import (
	"path"
	"strings"

	"graphside/internal/harness/shell/scope"
)

// A word is one argument.
type word struct {
	// values are its text without the quoting, or those of an array's items.
	values []string
	// known is false if only running the command would tell them.
	known  bool
	source string
}

// value returns the text of a word that is known and is no array.
func (w word) value() (string, bool) {
	if !w.known || len(w.values) != 1 {
		return "", false
	}
	return w.values[0], true
}

// isExpression reports whether a stage that starts with w computes a value, and runs no command.
func (w word) isExpression() bool { return strings.IndexByte(`'"$@([0123456789`, w.source[0]) >= 0 }

// hasCode reports whether a word has brackets, in which any command may stand.
func (w word) hasCode() bool { return !w.known && strings.ContainsAny(w.source, "({") }

const (
	delimiters = whitespace + ";|&,)}"
	// typographic are the quotes and dashes that PowerShell takes for plain ones.
	typographic = "‘’‚‛“”„–—―"
)

// word takes the next word, which must exist.
func (s *scanner) word() word {
	if text, ok := s.document(); ok {
		return word{source: text}
	}
	start, documents := s.at, s.documents
	t := text{known: true}
	for !s.done() && strings.IndexByte(delimiters, s.text[s.at]) < 0 && !strings.HasPrefix(s.rest(), "`\n") && !strings.HasPrefix(s.rest(), "`\r") {
		first := s.at == start
		s.part(&t, first)
		// A string that opens a word also ends it, and so does a variable. What follows is an operator or another word.
		if first && strings.IndexByte(`'"$`, s.text[start]) >= 0 && !s.done() {
			next := s.text[s.at]
			if next == '>' {
				break
			}
			t.known = t.known && (strings.IndexByte(delimiters, next) >= 0 || s.text[start] == '$' && (next == '/' || next == '\\'))
		}
	}
	w := word{values: []string{t.String()}, known: t.known, source: s.text[start:s.at]}
	if w.source == "" || w.source[0] == '<' || w.source == "--%" || documents == s.documents && !isASCII(w.source) && strings.ContainsAny(w.source, typographic) {
		s.failed = true
	}
	return w
}

func isASCII(s string) bool { return !strings.ContainsFunc(s, func(r rune) bool { return r > '~' }) }

// A text is the value of a word, as far as it has been read.
type text struct {
	strings.Builder
	known bool
}

// part takes a string, a bracket, a variable or one character of a word.
func (s *scanner) part(t *text, first bool) {
	switch c := s.text[s.at]; c {
	case '\'', '"':
		s.quoted(t, c)
	case '(', '{':
		t.known = false
		s.group()
	default:
		t.known = t.known && (c != '@' || !first)
		s.character(t)
	}
}

func (s *scanner) quoted(t *text, quote byte) {
	for s.at++; !s.done(); {
		switch c := s.text[s.at]; {
		case c == quote:
			if s.at++; !s.take(string(quote)) {
				return
			}
			t.WriteByte(quote)
		case quote == '"':
			s.character(t)
		default:
			t.WriteByte(c)
			s.at++
		}
	}
	s.failed = true
}

// character takes one character where escapes and variables count.
func (s *scanner) character(t *text) {
	switch name := variableName(s.rest()); {
	case name != "":
		value, isConstant := s.constants[strings.ToLower(name)]
		t.WriteString(value)
		t.known = t.known && isConstant
		s.at += 1 + len(name)
	case strings.HasPrefix(s.rest(), "$("), strings.HasPrefix(s.rest(), "${"):
		t.known = false
		s.at++
		s.group()
	case s.take("$$"), s.take("$?"), s.take("$^"):
		t.known = false
	default:
		if len(s.rest()) > 1 && s.take("`") {
			t.known = t.known && strings.IndexByte("0abefnrtuv", s.text[s.at]) < 0 // these stand for control characters
		}
		t.WriteByte(s.text[s.at])
		s.at++
	}
}

// variableName returns the name of the variable that text starts with, if it starts with one.
func variableName(text string) string {
	if !strings.HasPrefix(text, "$") {
		return ""
	}
	end := 1
	for end < len(text) && (isLetter(text[end]) || '0' <= text[end] && text[end] <= ':' || text[end] == '_' || text[end] > '~') {
		end++
	}
	return text[1:end]
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// localPath returns a path with forward slashes. It fails for what is not plainly a file's:
// another provider's such as env:PATH, one on a share, and one that is relative to a drive.
func localPath(p string) (string, bool) {
	p, ok := scope.Local(scope.Backslashed.Slashed(p))
	rest := p
	if scope.HasDrive(p) {
		rest = p[2:]
	}
	return p, ok && p != "" && !strings.Contains(rest, ":") && !strings.HasPrefix(p, "//")
}

func isWild(p string) bool { return strings.ContainsAny(p, "*?[") }

// wildcard returns the doublestar pattern for one of PowerShell's, which has no braces and no **.
func wildcard(p string) string {
	for strings.Contains(p, "**") {
		p = strings.ReplaceAll(p, "**", "*")
	}
	return braces.Replace(path.Clean(p))
}

var braces = strings.NewReplacer("{", `\{`, "}", `\}`)
