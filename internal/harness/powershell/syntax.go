package powershell

import "strings"

// A statement is one pipeline.
type statement struct {
	stages []stage
	// joint is the && or || before it, if there is one.
	joint string
	// variable, in lower case, is set if the output is assigned to one.
	variable string
	source   string
}

// A stage is a command with its arguments, or an expression.
type stage struct {
	words []word
	// called says that & stands before the first word, which is then a command even in quotes.
	called bool
	// targets are the files that its streams go to.
	targets       []word
	hidden, muted bool
}

// A scanner splits a command into statements. It passes over what is inside brackets, so it
// needs no recursion and takes linear time.
type scanner struct {
	text string
	at   int
	// documents counts the bytes of here-strings so far, which are outside the limit on length.
	documents int
	failed    bool
	// constants holds the variables whose values are known, by their names in lower case.
	constants map[string]string
}

func (s *scanner) rest() string { return s.text[s.at:] }

func (s *scanner) done() bool {
	s.failed = s.failed || s.at-s.documents > maxCommand
	return s.failed || s.at >= len(s.text)
}

func (s *scanner) take(prefix string) bool {
	found := strings.HasPrefix(s.rest(), prefix)
	if found {
		s.at += len(prefix)
	}
	return found
}

// skipPast moves past the next end, which must exist.
func (s *scanner) skipPast(end string) {
	i := strings.Index(s.rest(), end)
	if s.failed = s.failed || i < 0; i >= 0 {
		s.at += i + len(end)
	}
}

// skip passes over comments, continued lines and the bytes in blanks.
func (s *scanner) skip(blanks string) {
	for !s.done() {
		switch c := s.text[s.at]; {
		case strings.IndexByte(blanks, c) >= 0:
			s.at++
		case c == '#':
			line, _, _ := strings.Cut(s.rest(), "\n")
			s.at += len(line)
		case s.take("<#"):
			s.skipPast("#>")
		case !s.take("`\n") && !s.take("`\r\n"):
			return
		}
	}
}

const (
	spaces     = " \t\r"
	whitespace = spaces + "\n"
)

// statement returns the next statement. It is false at the end, and once the scanner has failed.
func (s *scanner) statement() (st statement, ok bool) {
	s.skip(spaces)
	if s.take("&&") || s.take("||") {
		st.joint = s.text[s.at-2 : s.at]
	}
	if s.skip(whitespace + ";"); s.done() {
		s.failed = s.failed || st.joint != ""
		return st, false
	}
	start := s.at
	st.variable = s.assignment()
	for {
		st.stages = append(st.stages, s.stage())
		if strings.HasPrefix(s.rest(), "||") || !s.take("|") {
			st.source = s.text[start:s.at]
			return st, !s.failed
		}
	}
}

// assignment takes a leading "$name =", and returns the name.
func (s *scanner) assignment() string {
	name := variableName(s.rest())
	if name == "" {
		return ""
	}
	value, assigns := strings.CutPrefix(strings.TrimLeft(s.rest()[1+len(name):], spaces), "=")
	if !assigns {
		return ""
	}
	s.at = len(s.text) - len(value)
	return strings.ToLower(name)
}

func (s *scanner) stage() (st stage) {
	s.skip(whitespace)
	st.called = s.take("&")
	for s.skip(spaces); !s.done() && strings.IndexByte(";\n|", s.text[s.at]) < 0 && !strings.HasPrefix(s.rest(), "&&"); s.skip(spaces) {
		if !s.redirection(&st) {
			st.words = append(st.words, s.list())
		}
	}
	s.failed = s.failed || len(st.words) == 0
	return st
}

// redirection takes one such as 2>&1 or > a.txt, if it comes next.
func (s *scanner) redirection(st *stage) bool {
	stream := byte('1')
	if rest := s.rest(); len(rest) > 1 && rest[1] == '>' && strings.IndexByte("123456*", rest[0]) >= 0 {
		stream = rest[0]
		s.at++
	}
	if !s.take(">") {
		return false
	}
	if s.take("&1") {
		return true
	}
	s.take(">")
	s.skip(spaces)
	if target := s.word(); !strings.EqualFold(target.source, "$null") {
		st.targets = append(st.targets, target)
	}
	st.hidden = st.hidden || stream == '1' || stream == '*'
	st.muted = st.muted || stream == '2' || stream == '*'
	return true
}

// list takes a word, or several that commas join into an array.
func (s *scanner) list() word {
	start, w := s.at, s.word()
	for s.skip(spaces); s.take(","); s.skip(spaces) {
		s.skip(whitespace)
		next := s.word()
		w.values, w.known = append(w.values, next.values...), w.known && next.known
		w.source = s.text[start:s.at]
	}
	return w
}

// group passes over a bracket and all up to the one that closes it.
func (s *scanner) group() {
	// open holds the brackets, and the double quotes of a string that has code in it.
	open := []byte{s.text[s.at]}
	for s.at++; len(open) > 0 && !s.done(); {
		c, inString := s.text[s.at], open[len(open)-1] == '"'
		if !inString {
			if _, isDocument := s.document(); isDocument {
				continue
			}
		}
		switch s.at++; {
		case c == '`':
			s.at = min(s.at+1, len(s.text))
		case inString && c == '"', !inString && (c == ')' || c == '}'):
			open = open[:len(open)-1]
		case inString:
			if c == '$' && s.take("(") {
				open = append(open, '(')
			}
		case c == '\'':
			s.skipPast("'")
		case c == '#' && strings.IndexByte(whitespace+";({", s.text[s.at-2]) >= 0:
			s.skipPast("\n")
		case c == '<' && s.take("#"):
			s.skipPast("#>")
		case c == '(' || c == '{' || c == '"':
			open = append(open, c)
		}
	}
	s.failed = s.failed || len(open) > 0
}

// document takes a here-string, if one comes next.
func (s *scanner) document() (text string, ok bool) {
	rest := s.rest()
	if !strings.HasPrefix(rest, "@'") && !strings.HasPrefix(rest, `@"`) {
		return "", false
	}
	start := s.at
	s.skipPast("\n" + rest[1:2] + "@")
	s.documents += s.at - start
	return s.text[start:s.at], true
}
