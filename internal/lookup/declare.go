package lookup

import "slices"

// declaring are the keywords that start a definition in the common languages.
var declaring = []string{"class", "const", "def", "enum", "fn", "fun", "func", "function", "interface", "let", "struct", "trait", "type", "typedef", "val", "var"}

// Declares reports whether each alternative of a grep's patterns seeks a definition, as "def save" does.
func (l Lookup) Declares() bool {
	size := 0
	for _, pattern := range l.Patterns {
		if size += len(pattern); size > MaxPatternBytes {
			return false
		}
		for _, s := range spellings(parse(pattern, l.Dialect)) {
			if !s.declares() {
				return false
			}
		}
	}
	return size > 0
}

// declares lets other keywords come first, as in "export async function".
func (s spelling) declares() bool {
	words := s.words()
	for i, w := range words {
		if slices.Contains(declaring, w.text) {
			return i+1 < len(words) && w.after != "." && w.after != "(" || i+1 == len(words) && s[len(s)-1].class == space
		}
		if !keywords[w.text] {
			break
		}
	}
	return false
}
