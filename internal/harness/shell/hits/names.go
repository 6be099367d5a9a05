package hits

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// sampleLines is how many lines are tried to see which layout an output has.
const sampleLines = 64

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
		case IsNote(line):
		case heading == "":
			heading = line
		default:
			_, _, prefixed := f.split(heading)
			return isNumbered(line) && !prefixed && !isNumbered(heading) && f.searched(heading)
		}
	}
	return false
}

// hasNames reports whether the lines start with a path inside one of the operands.
func (f Format) hasNames(text string) bool {
	tried := 0
	for line := range Lines(text) {
		if IsNote(line) {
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
	file = path.Clean(f.Style.Slashed(file))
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

// isContext reports whether a supposed file name is really the start of a context line,
// as in a.go-12-x[1:2:3]. A context line names a file that a match names too, unless
// the output was cut before that match.
func (f Format) isContext(file string, isNamed func(string) bool) bool {
	for i := range len(file) {
		if file[i] != '-' && file[i] != '=' { // git grep -p marks a function's line with =
			continue
		}
		_, _, numbered := Number(file[i+1:], file[i])
		isCode := numbered || !f.Numbered && strings.ContainsAny(file[i:], " \t(")
		if isCode && HasExtension(file[:i]) || (numbered || !f.Numbered) && isNamed(file[:i]) {
			return true
		}
	}
	return false
}

// HasExtension reports whether a name ends as that of a file does.
func HasExtension(file string) bool {
	ext := path.Ext(file)
	return len(ext) > 1 && 'a' <= ext[1] && ext[1] <= 'z' && !strings.Contains(ext, "-")
}
