// Package mention finds the names in a file that no backend has parsed. It knows no grammar, so it
// leaves out only what is plainly no code, and takes a word in a string for a name too.
package mention

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"unicode/utf8"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// Of returns the numbers of the lines of code that hold a name as a word.
func Of(file string, content []byte, name string) (numbers []int) {
	for n, line := range codeLines(file, content) {
		if graph.IndexWord(line, name) >= 0 {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// All returns the wanted ones of the words in a file's lines of code.
func All(file string, content []byte, wanted func(graph.Mention) bool) (mentions []graph.Mention) {
	for n, line := range codeLines(file, content) {
		first := len(mentions)
		for word := range Words(line) {
			if m := (graph.Mention{Name: string(word), Line: int32(n)}); wanted(m) && !slices.Contains(mentions[first:], m) {
				mentions = append(mentions, m)
			}
		}
	}
	return mentions
}

// InRanges returns the words in those of a file's lines of code that are in some ranges.
func InRanges(file string, content []byte, ranges [][2]int) []graph.Mention {
	return All(file, content, func(m graph.Mention) bool { return graph.InRanges(ranges, int(m.Line)) })
}

// Words yields what may be names in a line. A dollar sign is part of a name in some languages and
// not in others, so a word with one is given both ways.
func Words(line []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for word := range bytes.FieldsFuncSeq(line, func(r rune) bool { return r < utf8.RuneSelf && r != '$' && !graph.IsWordByte(byte(r)) }) {
			if !yield(word) {
				return
			}
			for part := range bytes.SplitSeq(word, []byte("$")) {
				if len(part) > 0 && len(part) < len(word) && !yield(part) {
					return
				}
			}
		}
	}
}

func codeLines(file string, content []byte) iter.Seq2[int, []byte] {
	if content = graph.Decode(content); language.IsPage(file) {
		content = scriptsOf(content)
	}
	mark := language.CommentMark(file)
	return func(yield func(int, []byte) bool) {
		inComment := false
		for i, line := range graph.SplitLines(content) {
			line = bytes.TrimSpace(line)
			// The lines of a block comment are left out only while they look like it, since its start may be in a string.
			starred := inComment && bytes.HasPrefix(line, []byte("*")) || mark == "//" && bytes.HasPrefix(line, []byte("/*"))
			if inComment = starred; starred {
				var closed bool
				_, line, closed = bytes.Cut(line, []byte("*/"))
				inComment = !closed
			}
			if len(line) > 0 && !isComment(line, mark) && !yield(i+1, line) {
				return
			}
		}
	}
}

// isComment is false for an interpolation of Ruby, which can start like one.
func isComment(line []byte, mark string) bool {
	return bytes.HasPrefix(line, []byte(mark)) && !bytes.Contains(line, []byte("#{"))
}

// script matches a page's scripts, what its template engine evaluates, and the attributes that hold code.
var script = regexp.MustCompile(`(?is)<script\b[^>]*>(.*?)</script|\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|<\?.*?\?>|\$\{.*?\}|\s(?:on|v-|x-|ng-|th:|[@:*(\[])[\w.:()\[\]-]*=(?:"[^"]*"|'[^']*')`)

// scriptsOf blanks the prose and the tags of a page.
func scriptsOf(page []byte) []byte {
	code := make([]byte, len(page))
	for i, c := range page {
		if code[i] = ' '; c == '\n' {
			code[i] = c
		}
	}
	for _, at := range script.FindAllSubmatchIndex(page, -1) {
		if at[2] >= 0 {
			at = at[2:] // without the script's tags
		}
		copy(code[at[0]:], page[at[0]:at[1]])
	}
	return code
}
