package compiler

import (
	"slices"
	"strings"
)

// spellingsIn returns the offsets at which a file's text may have a changed word, in order. For a
// few words that is much quicker than a walk of all its syntax.
func (s *finder) spellingsIn(f *file) (offsets []int, isComplete bool) {
	const maxWords = 24
	texts := map[string]bool{"super": true}
	for _, set := range []words{s.seen, s.everywhere} {
		for w := range set {
			if used := f.outlined().words; w.text != "" && (used[w] || used[word{member, w.text}]) {
				texts[w.text] = true
			}
		}
	}
	// A default import does not spell its word, and the types in JSDoc lie outside their nodes.
	if texts["import"] = texts["default"]; len(texts) > maxWords || f.syntax.IsJS() {
		return nil, false
	}
	for text, isWanted := range texts {
		for at := 0; isWanted; at++ {
			next := strings.Index(f.syntax.Text()[at:], text)
			if next < 0 {
				break
			}
			at += next
			offsets = append(offsets, at)
		}
	}
	slices.Sort(offsets)
	return offsets, true
}
