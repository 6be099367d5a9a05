package carry

import (
	"bytes"
	"slices"

	"graphside/internal/graph"
)

// A text is a file's present lines, matched with those that it had. Lines count from 1, and 0 is none.
type text struct {
	lines [][]byte
	// now holds the present number of each old line, and was the old number of each present one.
	now, was []int32
	// shut marks the lines that a new comment or string has come to enclose. murky marks those of
	// them that may yet be code, since a mark in mid-line can mean something else.
	shut, murky []bool
}

func (t *text) line(n int32) []byte { return t.lines[n-1] }
func (t *text) last() int32         { return int32(len(t.lines)) }

// moved returns where an old line is now.
func (t *text) moved(old int32) int32 {
	if old <= 0 || int(old) >= len(t.now) {
		return 0
	}
	return t.now[old]
}

// Moves tells where the lines of a text have gone, and where those of the present one were. Zero is nowhere.
type Moves struct{ matched *text }

// Match pairs the Lines of a graph.Text with those of a content.
func Match(old []uint16, content []byte) Moves { return Moves{match(old, graph.SplitLines(content))} }

// Now returns the present number of an old line.
func (m Moves) Now(old int) int { return int(m.matched.moved(int32(old))) }

// Was returns the old number of a present line.
func (m Moves) Was(now int) int {
	if now <= 0 || now >= len(m.matched.was) {
		return 0
	}
	return int(m.matched.was[now])
}

// match pairs the lines that occur once in both texts, and then their neighbours, as Heckel's
// diff does. Unlike the usual diff, it follows a block that was moved.
func match(old []uint16, lines [][]byte) *text {
	hashes := graph.HashLines(lines)
	t := &text{lines: lines, now: make([]int32, len(old)+2), was: make([]int32, len(lines)+2)}
	t.shut, t.murky = make([]bool, len(t.was)), make([]bool, len(t.was))
	before, after := uniqueLines(old), uniqueLines(hashes)
	pair := func(o, n int32) {
		if o >= 1 && n >= 1 && int(o) <= len(old) && n <= t.last() && t.now[o] == 0 && t.was[n] == 0 && old[o-1] == hashes[n-1] {
			t.now[o], t.was[n] = n, o
		}
	}
	for hash, o := range before {
		pair(o, after[hash])
	}
	pair(1, 1)
	for o := range int32(len(old)) {
		if n := t.now[o]; n > 0 {
			pair(o+1, n+1)
		}
	}
	pair(int32(len(old)), t.last())
	for o := int32(len(old)); o > 1; o-- {
		if n := t.now[o]; n > 0 {
			pair(o-1, n-1)
		}
	}
	t.findShut()
	return t
}

// uniqueLines returns the line of each hash, or -1 for one that repeats.
func uniqueLines(hashes []uint16) map[uint16]int32 {
	lines := make(map[uint16]int32, len(hashes))
	for i, hash := range hashes {
		if lines[hash] == 0 {
			lines[hash] = int32(i + 1)
		} else {
			lines[hash] = -1
		}
	}
	return lines
}

var commentMarks = []string{"//", "/*", "* ", "# ", "-- "}

// isNewCode reports whether a line is new, and holds more than a comment or punctuation.
func (t *text) isNewCode(n int32) bool {
	line := bytes.TrimSpace(t.line(n))
	return t.was[n] == 0 && !t.shut[n] && slices.ContainsFunc(line, graph.IsWordByte) && !isComment(line)
}

func isComment(trimmed []byte) bool {
	return slices.ContainsFunc(commentMarks, func(mark string) bool { return bytes.HasPrefix(trimmed, []byte(mark)) })
}

// find returns the first line of a range that is wanted and holds a name, or 0.
func (t *text) find(name string, from, to int32, wanted func(n int32) bool) int32 {
	for n := max(from, 1); n <= min(to, t.last()); n++ {
		if wanted(n) && graph.IndexWord(t.line(n), name) >= 0 {
			return n
		}
	}
	return 0
}

// endOf returns the last line of the definition whose name is on the line head. That goes by
// indentation, but for the lines that are known to be inside it, as those of a long string may be.
// closed says that a bracket or the like ends it.
func (t *text) endOf(head int32, inside func(n int32) bool) (end int32, closed bool) {
	end, depth := head, indentation(t.line(head))
	for n := head + 1; n <= t.last(); n++ {
		line, indent := bytes.TrimSpace(t.line(n)), indentation(t.line(n))
		switch {
		case len(line) == 0, indent <= depth && isComment(line):
		case indent > depth || inside(n):
			end = n
		case indent == depth && (bytes.ContainsAny(line[:1], "{})]") || string(line) == "end"):
			if end = n; !t.goesOn(n, depth) {
				return end, true
			}
		default:
			return end, false
		}
	}
	return end, false
}

// goesOn reports whether a line that begins with a bracket only opens a body, or closes the parameters before one.
func (t *text) goesOn(n int32, depth int) bool {
	line := bytes.TrimSpace(t.line(n))
	if bytes.ContainsAny(line[len(line)-1:], "([:") || bytes.LastIndexByte(line, '{') > bytes.LastIndexByte(line, '}') {
		return true
	}
	next := t.nextAfter(n)
	return next > 0 && bytes.ContainsAny(line, ")]") && (indentation(t.line(next)) > depth || bytes.TrimSpace(t.line(next))[0] == '{')
}

// nextAfter returns the next line that is not empty, or 0.
func (t *text) nextAfter(n int32) int32 {
	for n++; n <= t.last(); n++ {
		if len(bytes.TrimSpace(t.line(n))) > 0 {
			return n
		}
	}
	return 0
}

func indentation(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }

// newRanges returns the runs of new code.
func (t *text) newRanges() (ranges [][2]int) {
	for n, open := int32(1), false; n <= t.last(); n++ {
		switch {
		case !t.isNewCode(n):
			open = open && t.was[n] == 0
		case open:
			ranges[len(ranges)-1][1] = int(n)
		default:
			ranges, open = append(ranges, [2]int{int(n), int(n)}), true
		}
	}
	return ranges
}
