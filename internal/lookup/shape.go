package lookup

import (
	"regexp"
	"slices"
	"strings"
)

// A shape matches the names that fit an identifier with wildcards.
type shape struct {
	*regexp.Regexp
	// The commonest shape is letters with \w+ or \w* beside them, and it is tried on thousands
	// of names. A name of \w alone fits if core matches it without the margins, which is quicker.
	core          Term
	before, after int
}

// leastOf holds the wildcards that take any of \w, with the fewest characters of each.
var leastOf = map[string]int{`(?:[0-9A-Z_a-z]*)`: 0, `(?:[0-9A-Z_a-z]+)`: 1}

// newShape returns the shape of a word's tokens, given the term for its longest literal.
// It is nil if they make no expression, and then the literal still serves.
func newShape(tokens []token, t Term) *shape {
	var expr strings.Builder
	if t.Fold {
		expr.WriteString("(?i)")
	}
	if t.Start {
		expr.WriteByte('^')
	}
	for _, tok := range tokens {
		if tok.class == letter {
			tok.text = regexp.QuoteMeta(tok.text)
		}
		expr.WriteString(tok.text)
	}
	if t.End {
		expr.WriteByte('$')
	}
	re, err := regexp.Compile(expr.String())
	if err != nil {
		return nil
	}
	s := &shape{Regexp: re}
	if least, ok := leastOf[tokens[0].text]; ok {
		s.before, t.Start, tokens = least, false, tokens[1:]
	}
	if last := len(tokens) - 1; last >= 0 {
		if least, ok := leastOf[tokens[last].text]; ok {
			s.after, t.End, tokens = least, false, tokens[:last]
		}
	}
	if !slices.ContainsFunc(tokens, isWildcard) {
		s.core = t
	}
	return s
}

func (s *shape) match(name string) bool {
	if s.core.Text == "" || !onlyWordBytes(name) {
		return s.MatchString(name)
	}
	return len(name) > s.before+s.after && s.core.Match(name[s.before:len(name)-s.after])
}

func onlyWordBytes(name string) bool {
	for i := range len(name) {
		if c := name[i]; c-'0' > 9 && (c|0x20)-'a' > 25 && c != '_' {
			return false
		}
	}
	return true
}
