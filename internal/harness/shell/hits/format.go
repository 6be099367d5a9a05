package hits

import (
	"path"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"graphside/internal/lookup"
)

// A Mode is what a tool prints for each match.
type Mode uint8

// The output modes of grep and similar tools.
const (
	Matches Mode = iota
	Files
	Counts
)

// Naming says whether lines start with their file's name.
type Naming uint8

// Tools leave the name out when they search one file, which only the output can show.
const (
	Detect Naming = iota
	Named
	Unnamed
)

// A Format is the layout of a grep-like output, as the tool's options set it.
type Format struct {
	Mode   Mode
	Naming Naming
	// Operands are the patterns of the searched paths.
	Operands []string
	// Numbered lines have a line number, and Column ones a column after it.
	Numbered, Column bool
	// Context lines stand between the matches.
	Context bool
	// Partial text is not the line as it is in the file.
	Partial bool
	// Null says that a NUL ends each file name.
	Null bool
}

// sampleLines is how many lines are tried to see which layout an output has.
const sampleLines = 64

// Parse returns the hits in output, which has none if it is blank.
// The result is nil if the output cannot be read in this format.
func (f Format) Parse(output string) *lookup.Result {
	text := Plain(output)
	if f.Null && f.Mode == Files {
		text = strings.ReplaceAll(text, "\x00", "\n")
	} else if f.Null {
		text = strings.ReplaceAll(text, "\x00", ":")
	}
	if strings.TrimSpace(text) == "" {
		return List(nil).Result(true)
	}
	switch {
	case f.Mode == Files:
		return files(text).Result(false)
	case f.Mode == Counts:
		list, understood := counts(text)
		return list.Result(understood)
	case f.Null && f.Context:
		return nil
	case f.Naming != Unnamed && f.hasHeadings(text): // on a terminal, rg and ag print headings by default
		f.Numbered = true
		return f.underHeadings(text).Result(false)
	case f.Naming == Named || f.Naming == Detect && f.hasNames(text):
		return f.named(text).Result(false)
	case f.Context && !f.Numbered:
		return nil // nothing tells a match from its context
	}
	var list List
	for line := range Lines(text) {
		if !isNote(line) && !f.add(&list, "", line) {
			break
		}
	}
	return list.Result(false)
}

func files(text string) (list List) {
	previous := ""
	for line := range Lines(text) {
		if isNote(line) || strings.HasSuffix(line, "/") {
			continue
		}
		// find lists a directory just before what is in it.
		if rest, ok := strings.CutPrefix(line, previous); ok && previous != "" && strings.HasPrefix(rest, "/") {
			list = list[:len(list)-1]
		}
		if previous = line; !list.Add(line, 0, "") {
			break
		}
	}
	return list
}

func counts(text string) (list List, understood bool) {
	for line := range Lines(text) {
		colon := strings.LastIndexByte(line, ':')
		n, err := strconv.Atoi(line[colon+1:])
		if err != nil {
			continue
		}
		understood = true
		if n > 0 && !list.Add(line[:max(colon, 0)], 0, "") {
			break
		}
	}
	return list, understood
}

// add records what follows the file name, if it is a match, and reports whether to go on.
func (f Format) add(list *List, file, rest string) bool {
	line := 0
	if f.Numbered {
		var ok bool
		if line, rest, ok = Number(rest, ':'); !ok {
			return true
		}
	}
	if f.Column {
		_, rest, _ = Number(rest, ':')
	}
	if f.Partial {
		rest = ""
	}
	return list.Add(file, line, rest)
}

func isNumbered(line string) bool {
	_, _, match := Number(line, ':')
	_, _, context := Number(line, '-')
	return match || context
}

// hasHeadings reports whether text opens with a searched file's name and a numbered line.
func (f Format) hasHeadings(text string) bool {
	heading := ""
	for line := range Lines(text) {
		switch {
		case isNote(line):
		case heading == "":
			heading = line
		default:
			_, _, prefixed := f.split(heading)
			return isNumbered(line) && !prefixed && !isNumbered(heading) && f.searched(heading)
		}
	}
	return false
}

func (f Format) underHeadings(text string) (list List) {
	file := ""
	for line := range Lines(text) {
		switch {
		case line == "--":
		case isNote(line):
			file = ""
		case file == "" && !isNumbered(line):
			file = line
		case !f.add(&list, file, line):
			return list
		}
	}
	return list
}

// hasNames reports whether the lines start with a path inside one of the operands.
func (f Format) hasNames(text string) bool {
	tried := 0
	for line := range Lines(text) {
		if isNote(line) {
			continue
		}
		if file, _, ok := f.split(line); ok && f.searched(file) {
			return true
		}
		if tried++; tried == sampleLines {
			break
		}
	}
	return false
}

func (f Format) searched(file string) bool {
	if len(file) > maxName {
		return false
	}
	file = path.Clean(file)
	for _, operand := range f.Operands {
		if operand == "." || doublestar.MatchUnvalidated(operand+"/**", file) || doublestar.MatchUnvalidated(operand, file) {
			return true
		}
	}
	return len(f.Operands) == 0
}

// split cuts a line after its file name, which may itself hold colons.
func (f Format) split(line string) (file, rest string, ok bool) {
	start := 0
	if len(line) > 2 && line[1] == ':' && (line[2] == '\\' || line[2] == '/') {
		start = 2 // a drive letter
	}
	for _, operand := range f.Operands[:min(len(f.Operands), sampleLines)] {
		if len(operand) > start && strings.HasPrefix(line, operand) {
			start = len(operand)
		}
	}
	for i := max(start, 1); i < min(len(line), maxName); i++ {
		if line[i] != ':' {
			continue
		}
		if _, _, numbered := Number(line[i+1:], ':'); numbered || !f.Numbered {
			return line[:i], line[i+1:], true
		}
	}
	return "", "", false
}

func (f Format) named(text string) (list List) {
	var seen map[string]bool
	if f.Context {
		seen = map[string]bool{}
		for line := range Lines(text) {
			if file, _, ok := f.split(line); ok && len(seen) < Max {
				seen[file] = true
			}
		}
	}
	for line := range Lines(text) {
		file, rest, ok := f.split(line)
		if !ok || isNote(line) || f.Context && f.isContext(file, seen) {
			continue
		}
		if !f.add(&list, file, rest) {
			break
		}
	}
	return list
}

// isContext reports whether a supposed file name is really the start of a context line,
// as in a.go-12-x[1:2:3]. A context line names a file that a match names too, unless
// the output was cut before that match.
func (f Format) isContext(file string, seen map[string]bool) bool {
	for i := range len(file) {
		if file[i] != '-' && file[i] != '=' { // git grep -p marks a function's line with =
			continue
		}
		_, _, numbered := Number(file[i+1:], file[i])
		if seen[file[:i]] && (numbered || !f.Numbered) || numbered && hasExtension(file[:i]) {
			return true
		}
	}
	return false
}

func hasExtension(file string) bool {
	ext := path.Ext(file)
	return len(ext) > 1 && 'a' <= ext[1] && ext[1] <= 'z' && !strings.Contains(ext, "-")
}
