package lookup

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxPatternBytes bounds the patterns of one grep together. Longer ones name nothing.
const MaxPatternBytes = 4096

const maxTerms = 32

// keywords stand beside a name in a search, and are no part of the name that is sought.
var keywords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`abstract as async await bool boolean case chan class const def
		default defer else enum export extends extern final fn for from fun func function go if impl
		implements import in int interface let mut namespace new nil null override package private
		protected pub public readonly return self static string struct this throw trait type typedef
		val var void while`) {
		set[word] = true
	}
	return set
}()

// Terms returns the identifiers in a grep's patterns. A search for prose has none.
func (l Lookup) Terms() []Term {
	var terms []Term
	size := 0
	for _, pattern := range l.Patterns {
		if size += len(pattern); size > MaxPatternBytes {
			return nil
		}
		for _, s := range spellings(parse(pattern, l.Dialect)) {
			if l.Word {
				s = slices.Concat(spelling{{class: edge}}, s, spelling{{class: edge}})
			}
			words := s.words()
			if len(words) == 1 && keywords[pattern] { // alone, it may be a name in this language
				words[0].start, words[0].end = true, true
			} else {
				words = identifiers(words)
			}
			for _, w := range words {
				if t := w.term(l.IgnoreCase); len(terms) < maxTerms && !slices.Contains(terms, t) {
					terms = append(terms, t)
				}
			}
		}
	}
	return terms
}

// A word is a run of letters and wildcards.
type word struct {
	tokens     []token
	text       string // its longest run of letters
	start, end bool
	afterSpace bool // only space or a hyphen lies between it and the word before
	// before and after are the punctuation on each side of it.
	before, after string
}

func (s spelling) words() []word {
	var words []word
	spaced := false
	for i := 0; i < len(s); {
		if s[i].class > wildcard {
			spaced = spaced && (s[i].class == space || s[i].text == "-")
			i++
			continue
		}
		from := i
		for i < len(s) && s[i].class <= wildcard {
			i++
		}
		words = append(words, word{
			tokens: s[from:i], text: longestLiteral(s[from:i]), afterSpace: spaced,
			start: from > 0 && s[from-1].class != anything,
			end:   i < len(s) && s[i].class != anything,
		})
		w := &words[len(words)-1]
		if from > 0 {
			w.before = s[from-1].text
		}
		if i < len(s) {
			w.after = s[i].text
		}
		spaced = true
	}
	return words
}

func longestLiteral(tokens []token) string {
	var longest string
	var run strings.Builder
	for _, t := range tokens {
		if t.class == wildcard {
			run.Reset()
		} else if run.WriteString(t.text); run.Len() > len(longest) {
			longest = run.String()
		}
	}
	return longest
}

// identifiers picks the words that a searcher means as names.
func identifiers(words []word) []word {
	prose, longest := false, 0
	var named []word
	for i, w := range words {
		if !w.named() || i+1 < len(words) && w.qualifies(words[i+1]) {
			continue
		}
		prose = prose || w.afterSpace && words[i-1].named() && !words[i-1].qualifies(w)
		named = append(named, w)
		longest = max(longest, utf8.RuneCountInString(w.text))
	}
	return slices.DeleteFunc(named, func(w word) bool {
		// Beside a longer word, a short one is a receiver or a parameter.
		short := utf8.RuneCountInString(w.text) < min(max(longest, 2), 3)
		return short || prose && !looksLikeCode(w.text) && w.after != "("
	})
}

func (w word) named() bool {
	keyword := keywords[w.text] && !slices.ContainsFunc(w.tokens, isWildcard)
	return !keyword && strings.ContainsFunc(w.text, unicode.IsLetter)
}

// qualifies reports whether w only leads to the next word, as in path.join or (r Request).
func (w word) qualifies(next word) bool {
	member := w.after == "." && next.before == "." && next.named() && !looksLikeCode(w.text)
	first, _ := utf8.DecodeRuneInString(next.text)
	receiver := w.before == "(" && next.afterSpace && next.after == ")" && unicode.IsUpper(first)
	return member || receiver
}

func isWildcard(t token) bool { return t.class == wildcard }

// looksLikeCode reports whether a word is in camel or snake case, as no word of prose is.
func looksLikeCode(word string) bool {
	_, first := utf8.DecodeRuneInString(word)
	return strings.Contains(word, "_") ||
		strings.ContainsFunc(word[first:], unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower)
}

func (w word) term(ignoreCase bool) Term {
	t := Term{Text: w.text, Start: w.start, End: w.end}
	t.Fold = ignoreCase || slices.ContainsFunc(w.tokens, func(t token) bool { return t.fold })
	if t.Fold {
		t.Text = strings.ToLower(t.Text)
	}
	if slices.ContainsFunc(w.tokens, isWildcard) {
		return Term{Text: t.Text, Fold: t.Fold, shape: newShape(w.tokens, t)}
	}
	return t
}
