package impact

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// A definition is a Def with its text. Namesakes of one owner, as overloads are, make one.
// What is read from the text only words a finding, and never decides that a line is broken.
type definition struct {
	graph.Def
	file string
	// header runs from behind the name up to the body. text lacks the members, and the spacing.
	header, text string
	private      bool
	// above is the nearest line above it that both sides of the edit have, as it is numbered now.
	above int
}

func (d definition) key() [2]string { return [2]string{d.Owner, d.Name} }

var privateMark = regexp.MustCompile(`\b(private|protected)\b`)

func read(file, content string, defs []graph.Def) (all []definition) {
	lines := graph.SplitLines(graph.Decode([]byte(content)))
	// holders has the length of the innermost definition around each line.
	holders := make([]int32, len(lines)+1)
	for _, d := range defs {
		for n := max(d.Start, 1); !d.Unlisted && !d.Doubted && n <= min(d.End, int32(len(lines))); n++ {
			if size := d.End - d.Start + 1; holders[n] == 0 || size < holders[n] {
				holders[n] = size
			}
		}
	}
	places := map[[2]string]int{}
	for _, def := range defs {
		if def.Unlisted {
			continue
		}
		d := definition{Def: def, file: file}
		if from, to := max(d.Start, 1), min(d.End, int32(len(lines))); !d.Doubted && from <= to {
			var own [][]byte
			for n := from; n <= to; n++ {
				if holders[n] == d.End-d.Start+1 {
					own = append(own, bytes.Fields(lines[n-1])...)
				}
			}
			modifiers, header := headerOf(lines[from-1:to], def, bodyMarks(file, def))
			d.text, d.header, d.private = string(bytes.Join(own, []byte(" "))), header, privateMark.Match(modifiers)
		}
		if i, seen := places[d.key()]; seen {
			all[i].header, all[i].text, all[i].Doubted = all[i].header+" "+d.header, all[i].text+d.text, all[i].Doubted || d.Doubted
		} else {
			places[d.key()], all = len(all), append(all, d)
		}
	}
	return all
}

// headerOf returns what stands before a definition's name on its line, and what follows it.
func headerOf(lines [][]byte, d graph.Def, ends []string) (modifiers []byte, header string) {
	const mostLines = 60
	for i, line := range lines {
		at := graph.IndexWord(line, d.Name)
		if at < 0 || bytes.HasPrefix(bytes.TrimSpace(line), []byte("@")) && i < len(lines)-1 {
			continue
		}
		// A method may have the name of its receiver or its result, and those can come first.
		if call := bytes.Index(line, []byte(" "+d.Name+"(")); call > at {
			at = call + 1
		}
		rest := bytes.Join(lines[i:min(len(lines), i+mostLines)], []byte("\n"))[at+len(d.Name):]
		header = strings.Join(strings.Fields(string(rest[:endOfHeader(rest, ends)])), " ")
		return line[:at], tidy.Replace(strings.TrimRight(header, " :;,"))
	}
	return nil, ""
}

var tidy = strings.NewReplacer("( ", "(", ", )", ")", " )", ")")

// bodyMarks returns what ends a definition's header outside brackets.
func bodyMarks(file string, d graph.Def) []string {
	marks := []string{"{", "\n", "=>", language.CommentMark(file)}
	if !graph.IsFunction(d.Label) {
		return append(marks, "=")
	} else if language.Builtin(file) == language.Python {
		return append(marks, ":")
	}
	return marks
}

func endOfHeader(text []byte, marks []string) int {
	depth := 0
	for i, c := range text {
		if depth <= 0 && slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasPrefix(text[i:], []byte(mark)) }) {
			return i
		}
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
	}
	return len(text)
}
