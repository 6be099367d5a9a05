package syntax

import "strings"

// literal copies a string, whose prefix has been copied. Of its content, only interpolations
// and a short plain text are kept.
func (s *scanner) literal(prefix string, depth int) {
	quote := s.source[s.at : s.at+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s.source[s.at:], triple) {
		quote = triple
	}
	prefix = strings.ToLower(prefix)
	formatted := len(prefix) <= 2 && strings.ContainsAny(prefix, "ft") && strings.Trim(prefix, "ftr") == ""
	isDoc := len(s.code) == len(prefix)
	s.keep(len(quote))
	start, plain := s.at, !formatted && !isDoc
	for s.fault == "" && s.at < len(s.source) {
		switch c := s.source[s.at]; {
		case c == quote[0] && strings.HasPrefix(s.source[s.at:], quote):
			if plain && s.at-start <= maxString {
				s.code = append(s.code, s.source[start:s.at]...)
			} else {
				// Without content, two strings in a row would read as a triple quote.
				s.code = append(s.code, ' ')
			}
			s.keep(len(quote))
			return
		case c == '\\':
			plain = false
			s.escape(formatted, strings.Contains(prefix, "r"))
		case c == '\n' || c == '\r':
			if len(quote) == 1 {
				s.fault = invalid
			}
			plain = false
			s.newline()
		case c == '{' && formatted && strings.HasPrefix(s.source[s.at:], "{{"):
			s.at += 2
		case c == '{' && formatted:
			s.field(depth + 1)
		default:
			s.at++
		}
	}
	if s.fault == "" {
		s.fault = invalid
	}
}

// escape passes a backslash and what it protects.
func (s *scanner) escape(formatted, raw bool) {
	s.at++
	switch rest := s.source[s.at:]; {
	case rest == "" || formatted && rest[0] == '{':
	case rest[0] == '\n' || rest[0] == '\r':
		s.newline()
	case !raw && strings.HasPrefix(rest, "N{"):
		s.at += 2
	default:
		s.at++
	}
}

// field copies an interpolation without its format. Those inside the format follow it.
func (s *scanner) field(depth int) {
	s.keep(1)
	s.expression(inField, depth)
	s.code = append(s.code, '}')
	for s.fault == "" && s.at < len(s.source) {
		switch s.source[s.at] {
		case '}':
			s.at++
			return
		case '{':
			s.field(depth + 1)
		case '\n', '\r':
			s.newline()
		default:
			s.at++
		}
	}
}
