package lookup

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Term is an identifier of a grep pattern, or a part of one.
type Term struct {
	// Text is a literal that every matching name holds. It is in lower case when Fold is set.
	Text string
	Fold bool
	// Start and End say that the name must start or end with the term.
	Start, End bool

	// shape is set when the identifier has wildcards, as handle\w+Request does.
	shape *shape
}

// PrivateMark starts the name of a private member in JavaScript. A pattern need not spell it.
const PrivateMark = "#"

// Bare returns a name as an identifier in a line spells it.
func Bare(name string) string { return strings.TrimPrefix(name, PrivateMark) }

// Match reports whether a name holds the term.
func (t Term) Match(name string) bool {
	if name = Bare(name); t.shape != nil {
		return t.shape.match(name)
	}
	if t.Fold {
		name = strings.ToLower(name)
	}
	switch {
	case t.Start && t.End:
		return name == t.Text
	case t.Start:
		return strings.HasPrefix(name, t.Text)
	case t.End:
		return strings.HasSuffix(name, t.Text)
	}
	return strings.Contains(name, t.Text)
}

// Exact reports whether the term spells the whole name.
func (t Term) Exact(name string) bool {
	name = Bare(name)
	return (name == t.Text || t.Fold && strings.EqualFold(name, t.Text)) && t.Match(name)
}

// Whole returns the term that matches only the name that t spells.
func (t Term) Whole() (whole Term, ok bool) {
	return Term{Text: t.Text, Fold: t.Fold, Start: true, End: true}, t.Match(t.Text)
}

// LooksLikeCode reports whether the term is in camel or snake case, as no word of prose is.
func (t Term) LooksLikeCode() bool { return looksLikeCode(t.Text) }

// Texts returns the Text of each term, once.
func Texts(terms []Term) (texts []string) {
	for _, t := range terms {
		if !slices.Contains(texts, t.Text) {
			texts = append(texts, t.Text)
		}
	}
	return texts
}

// MatchAny reports whether a name holds one of the terms.
func MatchAny(terms []Term, name string) bool {
	for _, t := range terms {
		if t.Match(name) {
			return true
		}
	}
	return false
}

// ExactAny reports whether one of the terms spells the whole name.
func ExactAny(terms []Term, name string) bool {
	for _, t := range terms {
		if t.Exact(name) {
			return true
		}
	}
	return false
}

// Names returns the distinct identifiers in the matched lines that hold one of the terms, and
// the parts of them that spell a term: a result may be cut before it reaches the exact name.
// shown is false when some hit shows no line, so that the list would be incomplete.
func (r *Result) Names(terms []Term) (names []string, shown bool) {
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	for _, hit := range r.Hits {
		if hit.Text == "" {
			return nil, false
		}
		for name := range strings.FieldsFuncSeq(hit.Text, func(c rune) bool { return !inName(c) }) {
			for _, t := range terms {
				if t.Match(name) {
					add(name)
					add(t.spelledIn(name))
				}
			}
		}
	}
	return names, true
}

// spelledIn returns the term in the case that a matching name gives it, or else that name.
func (t Term) spelledIn(name string) string {
	for i := 0; i+len(t.Text) <= len(name); i++ {
		if part := name[i : i+len(t.Text)]; t.Exact(part) {
			return part
		}
	}
	return name
}

// inName reports whether a character can be part of an identifier in some common language.
func inName(c rune) bool {
	if c < utf8.RuneSelf {
		return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '$'
	}
	return unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c)
}
