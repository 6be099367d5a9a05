// Package plain makes text from a repository or a server safe to show to a model or a terminal.
package plain

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const ellipsis = "…"

// Cut returns text as one line of at most limit bytes, cut on a rune boundary. Control,
// bidirectional and other invisible characters become '?'. Angle brackets, which one
// harness escapes and models read as markup, become their look-alikes.
func Cut(text string, limit int) string {
	if len(text) <= limit && isPlainASCII(text) {
		return text
	}
	var out strings.Builder
	fits := 0 // the longest start that leaves room for the ellipsis
	for _, c := range text {
		if out.WriteRune(safe(c)); out.Len() > limit {
			return out.String()[:fits] + ellipsis
		}
		if out.Len() <= limit-len(ellipsis) {
			fits = out.Len()
		}
	}
	return out.String()
}

// IsVisible reports whether a line holds no character that Cut would hide, but for tabs.
func IsVisible(line string) bool {
	return !strings.ContainsFunc(line, func(c rune) bool { return c != '\t' && c != '?' && safe(c) == '?' })
}

func isPlainASCII(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '<' || c == '>' {
			return false
		}
	}
	return true
}

func safe(c rune) rune {
	switch {
	case c == '<':
		return '‹'
	case c == '>':
		return '›'
	case c == utf8.RuneError || !unicode.IsGraphic(c) || unicode.Is(unicode.Variation_Selector, c):
		return '?'
	}
	return c
}
