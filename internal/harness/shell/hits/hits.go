// Package hits reads what a search tool printed: which lines matched, in which files.
package hits

import (
	"iter"
	"path"
	"strings"

	"graphside/internal/lookup"
)

// Max is the most hits that one result keeps.
const Max = lookup.MaxHits

// maxName is the longest prefix of a line that can be a file name.
const maxName = 1024

// maxDigits keeps a line number from overflowing.
const maxDigits = 9

// A List collects the hits of one result.
type List []lookup.Hit

// Add records a hit and reports whether there is room for another.
// The text is dropped if the tool marked it as cut short.
func (l *List) Add(file string, line int, text string) bool {
	if len(*l) >= Max {
		return false
	}
	if isCut(text) {
		text = ""
	}
	if file != "" {
		file = path.Clean(file)
	}
	*l = append(*l, lookup.Hit{File: file, Line: line, Text: text})
	return len(*l) < Max
}

// Result returns the hits as a result. With no hits it is nil, unless the tool said
// that it found nothing: an output that we cannot read may still hold hits.
func (l List) Result(foundNothing bool) *lookup.Result {
	if len(l) == 0 && !foundNothing {
		return nil
	}
	return &lookup.Result{Hits: l}
}

// Read returns the lookup for a read of these lines of file.
func Read(dir, file string, from, to int) lookup.Lookup {
	file = path.Clean(file)
	return lookup.Lookup{
		Kind: lookup.Read, Dir: dir, Paths: []string{file}, From: max(from, 0), To: max(to, 0),
		Result: &lookup.Result{Hits: []lookup.Hit{{File: file}}},
	}
}

// Lines yields the lines of text without their line ends.
func Lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			for line != "" && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
				line = line[:len(line)-1]
			}
			if !yield(line) {
				return
			}
		}
	}
}

// Number splits a leading line number, and the separator that must follow it, from s.
func Number(s string, separator byte) (n int, rest string, ok bool) {
	i := 0
	for ; i < len(s) && i < maxDigits && '0' <= s[i] && s[i] <= '9'; i++ {
		n = 10*n + int(s[i]-'0')
	}
	if i == 0 || i == len(s) || s[i] != separator {
		return 0, s, false
	}
	return n, s[i+1:], true
}

// Plain removes the terminal's colour and hyperlink sequences from text.
func Plain(text string) string {
	if strings.IndexByte(text, 0x1b) < 0 {
		return text
	}
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, "\x1b")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		end := -1
		switch {
		case strings.HasPrefix(rest, "["):
			end = strings.IndexFunc(rest[1:], func(r rune) bool { return r >= '@' || r < ' ' }) + 1
		case strings.HasPrefix(rest, "]"):
			if end = strings.IndexAny(rest, "\a\x1b"); end < 0 {
				end = len(rest) - 1
			} else if strings.HasPrefix(rest[end:], "\x1b\\") {
				end++
			}
		}
		text = rest[end+1:]
	}
}
