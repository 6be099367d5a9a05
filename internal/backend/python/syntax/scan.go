package syntax

import "strings"

// The parser is slow, has no limits of its own, and recovers badly from an open bracket. So the
// source is first cut into logical lines, without comments, line breaks and long strings.

const (
	maxBrackets = 200 // Python's own limit
	maxIndent   = 800
	// maxLine bounds what is left of a logical line, since the parser takes 250 bytes for each of its bytes.
	maxLine = 256 << 10
	// maxString is the length of the longest string that may be read as a type or a name.
	maxString = 2000
)

// The reasons for damage.
const (
	invalid = "syntax error"
	tooDeep = "nested too deeply"
	tooLong = "statement too long"
)

// A line is a logical line.
type line struct {
	indent, code string
	// first is the physical line that it starts on, and breaks holds the offset in code of each further one.
	first  int32
	breaks []int32
}

func (l line) last() int32 { return l.first + int32(len(l.breaks)) }

func (l line) punctuation() (count int) {
	for i := range len(l.code) {
		if c := l.code[i]; c != ' ' && !isWord(c) {
			count++
		}
	}
	return count + 1
}

// A scanner reads logical lines.
type scanner struct {
	source string
	at     int
	number int32
	// These belong to the line that is being read.
	code   []byte
	breaks []int32
	fault  string
}

// next returns the next logical line, and the reason if it cannot be parsed.
func (s *scanner) next() (l line, fault string, ok bool) {
	indent, ok := s.skipBlank()
	if !ok {
		return l, "", false
	}
	start, first := s.at, s.number
	s.code, s.breaks, s.fault = s.code[:0], nil, ""
	s.expression(0, 0)
	switch {
	case len(indent) > maxIndent:
		indent, s.fault = indent[:maxIndent], tooDeep
	case s.fault == "" && len(s.code) > maxLine:
		s.fault = tooLong
	case s.fault != "":
		s.at, s.number, s.breaks = start, first, nil
		s.skipBroken(len(indent))
	}
	return line{indent, strings.TrimRight(string(s.code), " "), first, s.breaks}, s.fault, true
}

// skipBlank moves to the first byte of a statement, and returns its indentation.
func (s *scanner) skipBlank() (indent string, ok bool) {
	for start := s.at; s.at < len(s.source); {
		switch s.source[s.at] {
		case ' ', '\t':
			s.at++
		case '#':
			s.skipLine()
		case '\n':
			s.number++
			fallthrough
		case '\r', '\f':
			s.at++
			start = s.at
		default:
			return s.source[start:s.at], true
		}
	}
	return "", false
}

func (s *scanner) skipLine() {
	for s.at < len(s.source) && s.source[s.at] != '\n' && s.source[s.at] != '\r' {
		s.at++
	}
}

// skipBroken passes a statement whose end only its indentation shows.
func (s *scanner) skipBroken(indent int) {
	for {
		s.skipLine()
		ahead := *s
		next, ok := ahead.skipBlank()
		if !ok {
			return
		}
		rest := s.source[ahead.at:]
		opensBlock := strings.HasSuffix(strings.TrimRight(s.source[:s.at], " \t"), ":")
		if opensBlock || startsStatement(rest) || len(next) <= indent && !strings.ContainsRune(")]}", rune(rest[0])) {
			return
		}
		for ; s.number < ahead.number; s.number++ {
			s.breaks = append(s.breaks, int32(len(s.code)))
		}
		s.at = ahead.at
	}
}

// startsStatement reports whether code starts with a keyword that cannot stand inside brackets.
func startsStatement(code string) bool {
	switch firstWord(code) {
	case "def", "class", "return", "raise", "while", "try", "with", "pass", "elif", "except", "assert":
		return true
	}
	return false
}

func isWord(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func firstWord(code string) string {
	end := 0
	for end < len(code) && isWord(code[end]) {
		end++
	}
	return code[:end]
}

// newline passes a line break. A lone carriage return ends a line for Python, but is not counted.
func (s *scanner) newline() {
	if strings.HasPrefix(s.source[s.at:], "\r\n") {
		s.at++
	}
	if s.source[s.at] == '\n' {
		s.number++
		s.breaks = append(s.breaks, int32(len(s.code)))
	}
	s.at++
}

func (s *scanner) space() {
	if len(s.code) > 0 && s.code[len(s.code)-1] != ' ' {
		s.code = append(s.code, ' ')
	}
}

func (s *scanner) keep(count int) {
	s.code = append(s.code, s.source[s.at:s.at+count]...)
	s.at += count
}

// inField is the closer of an interpolation, which ends at a brace or at its format.
const inField = ':'

// expression copies code up to its closing bracket, or up to the end of the line if closer is zero.
func (s *scanner) expression(closer byte, depth int) {
	generic := closer == ']' && depth == 1 && opensTypeParameters(s.code)
	if depth > maxBrackets {
		s.fault = tooDeep
	}
	for s.fault == "" && s.at < len(s.source) {
		switch c := s.source[s.at]; {
		case isWord(c):
			word := firstWord(s.source[s.at:])
			s.keep(len(word))
			if s.at < len(s.source) && (s.source[s.at] == '"' || s.source[s.at] == '\'') {
				s.literal(word, depth)
			}
		case c == ' ' || c == '\t' || c == '\f':
			s.space()
			s.at++
		case c == '"' || c == '\'':
			s.literal("", depth)
		case c == '#':
			s.skipLine()
		case c == '\n' || c == '\r':
			if closer == 0 {
				return
			}
			s.space()
			s.newline()
			if startsStatement(strings.TrimLeft(s.source[s.at:], " \t")) {
				s.fault = invalid
			}
		case c == '\\' && s.at+1 < len(s.source) && (s.source[s.at+1] == '\n' || s.source[s.at+1] == '\r'):
			s.space()
			s.at++
			s.newline()
		case c == '(' || c == '[' || c == '{':
			s.keep(1)
			s.expression(")]}"[strings.IndexByte("([{", c)], depth+1)
		case c == '=' && generic && s.atDefault():
			s.code = append(s.code, defaultMark...)
			s.at++
		case closer == inField && (c == ':' || c == '}'):
			return
		case c == ')' || c == ']' || c == '}':
			if s.keep(1); c != closer {
				s.fault = invalid
			}
			return
		default:
			s.keep(1)
		}
	}
	if closer != 0 && s.fault == "" {
		s.fault = invalid
	}
}
