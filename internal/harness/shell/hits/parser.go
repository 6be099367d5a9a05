package hits

import "strings"

// The marks that follow the file name and the number of a match, and of a line of context.
const (
	matchMark   = ':'
	contextMark = '-'
)

// A parser reads the matched lines of one output, and counts their context.
type parser struct {
	Format
	found Collector
	// matches is set where the layout alone does not show which lines are hits.
	matches func(string) bool
	// shared says that some lines may be another command's.
	shared bool
}

func newParser(f Format) parser {
	return parser{Format: f, found: Collector{scattered: f.Scattered}}
}

// add records what follows the file name, and reports whether to go on.
func (p *parser) add(file, rest string, mark byte) bool {
	line, ok := 0, true
	whole := !p.Partial && (p.Width == 0 || len(file)+1+len(rest) < p.Width)
	if p.Numbered {
		line, rest, ok = Number(rest, mark)
		line = p.Origin.line(line)
	}
	if p.Column && mark == matchMark {
		_, rest, _ = Number(rest, mark)
	}
	ok = ok && (!p.shared || mark != matchMark || p.matches(rest))
	if ok && p.Gutter && !p.Partial {
		var n int
		if n, rest, ok = cutGutter(rest); line == 0 {
			line = p.GutterOrigin.line(n)
		}
	}
	switch file = p.Style.Slashed(file); {
	case ok && mark == matchMark && !whole:
		return p.found.Hit(file, line, "")
	case ok && mark == matchMark:
		return p.found.Hit(file, line, rest)
	case ok && p.Context && whole:
		p.found.Context(file, line, rest)
	default:
		p.found.Gap()
	}
	return true
}

// markOf tells a match from its context, for a line that does not start with a file name.
func (p *parser) markOf(line string) byte {
	isMatch := !p.Context
	if p.Numbered {
		_, _, isMatch = Number(line, matchMark)
	} else if p.Context {
		isMatch = p.matches(line)
	}
	if isMatch {
		return matchMark
	}
	return contextMark
}

func (p *parser) unnamed(text string) {
	// Blank lines are context only between other lines, since harnesses put them around their notes.
	blanks, afterNote := 0, true
	for line := range Lines(text) {
		switch {
		case line == "":
			blanks++
		case IsNote(line):
			p.found.Gap()
			blanks, afterNote = 0, line != groupSeparator
		default:
			for ; blanks > 0 && !afterNote; blanks-- {
				p.add("", "", contextMark)
			}
			if blanks, afterNote = 0, false; !p.add("", line, p.markOf(line)) {
				return
			}
		}
	}
}

func (p *parser) underHeadings(text string) {
	file := ""
	for line := range Lines(text) {
		switch {
		case line == groupSeparator:
		case IsNote(line):
			file = ""
		case file == "" && !isNumbered(line):
			file = line
		case !p.add(file, line, p.markOf(line)):
			return
		}
	}
}

func (p *parser) named(text string) {
	var seen map[string]bool
	isNamed := func(file string) bool { // few outputs need it, and it takes another pass
		if seen == nil {
			seen = p.namesIn(text)
		}
		return seen[file]
	}
	// Only the matches around a line of context show where its file name ends, so it waits for the next.
	waiting, previous := make([]string, 0, 16), ""
	for line := range Lines(text) {
		file, rest, ok := p.split(line)
		if !ok || IsNote(line) || file != previous && (p.Context && p.isContext(file, isNamed) || p.shared && !p.mayName(file)) {
			if p.Context {
				waiting = append(waiting, line)
			}
			continue
		}
		p.addContext(waiting, previous, file)
		if waiting, previous = waiting[:0], file; !p.add(file, rest, matchMark) {
			return
		}
	}
	p.addContext(waiting, previous, previous)
}

// namesIn returns what stands where a match has its file name.
func (p *parser) namesIn(text string) map[string]bool {
	seen, previous := map[string]bool{}, ""
	for line := range Lines(text) {
		if file, _, ok := p.split(line); ok && file != previous && len(seen) < Max {
			seen[file], previous = true, file
		}
	}
	return seen
}

// mayName tells the name of a searched file from the start of a line that another command printed.
func (p *parser) mayName(file string) bool {
	return HasExtension(file) && !strings.ContainsAny(file, " \t\"'=") && p.searched(file)
}

// addContext records the lines between a match in one file and the next match.
func (p *parser) addContext(lines []string, previous, next string) {
	for _, line := range lines {
		file := previous
		if !startsContext(line, file) {
			file = next
		}
		if startsContext(line, file) && !IsNote(line) {
			p.add(file, line[len(file)+1:], contextMark)
		} else {
			p.found.Gap()
		}
	}
}

func startsContext(line, file string) bool {
	return file != "" && len(line) > len(file) && line[len(file)] == contextMark && strings.HasPrefix(line, file)
}
