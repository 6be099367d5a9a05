package syntax

import (
	"slices"
	"strings"

	python "github.com/msuozzo/bonsai/bonsai-python"
)

const (
	// batchSize is how much code the parser is given at once, where the statements allow. It keeps
	// the parser's memory small, and an error from spreading.
	batchSize = 16 << 10
	// maxPunctuation bounds a statement of the top level, such as a class, since the parser's
	// memory grows with the tokens that it is given at once.
	maxPunctuation = 200_000
	// maxFaults is the number of bad lines after which a file is taken to be something else than Python.
	maxFaults = 100
)

// A Parser parses one file at a time.
type Parser struct{ inner *python.Parser }

// Parse returns the tree of as much of a file as can be read.
func (p *Parser) Parse(source string) (tree *Tree) {
	defer func() {
		// The parser is translated from C, where it would abort. Its state is then of no further use.
		if recover() != nil {
			p.inner, tree = nil, Unreadable(source, "the parser failed")
		}
	}()
	text, err := decode(source)
	if err != nil {
		return Unreadable(source, err.Error())
	}
	if p.inner == nil {
		p.inner = python.NewParser()
	}
	l := newLowerer(p.inner)
	s := scanner{source: text, number: 1}
	var batch []line
	for size, punctuation := 0, 0; ; {
		next, fault, ok := s.next()
		if !ok {
			break
		}
		if size >= batchSize && startsAfresh(batch[len(batch)-1], next) {
			l.batch(batch)
			batch, size, punctuation = batch[:0], 0, 0
		}
		if l.faults > maxFaults {
			l.damage(next.first, lineCount(source), invalid)
			break
		}
		if fault != "" {
			next = l.replace(next, fault)
		}
		if punctuation += next.punctuation(); punctuation > maxPunctuation && len(batch) > 0 {
			l.damage(min(next.first, batch[len(batch)-1].last()+1), next.last(), tooLong)
			continue
		}
		batch, size = append(batch, next), size+len(next.indent)+len(next.code)
	}
	l.batch(batch)
	return l.finish()
}

// Unreadable returns the tree of a file of which nothing is known.
func Unreadable(source, reason string) *Tree {
	l := newLowerer(nil)
	l.damage(1, lineCount(source), reason)
	return l.finish()
}

func lineCount(source string) int32 {
	return int32(strings.Count(strings.TrimSuffix(source, "\n"), "\n")) + 1
}

// startsAfresh reports whether a line starts a statement of the top level.
func startsAfresh(previous, next line) bool {
	_, continues := leadIn[firstWord(next.code)]
	return next.indent == "" && !continues && (previous.indent != "" || !strings.HasPrefix(previous.code, "@"))
}

// leadIn holds what has to come before a clause for it to parse.
var leadIn = map[string]string{"elif": "if 0:0\n", "else": "if 0:0\n", "except": "try:0\n", "finally": "try:0\n"}

// batch lowers some statements of the top level.
func (l *lowerer) batch(lines []line) {
	root := l.parse(lines)
	if root.HasError() {
		// The parser's recovery can swallow a whole class, so it is spared the lines that are at fault.
		for i := range lines {
			if l.faults > maxFaults {
				l.damage(lines[i].first, lines[len(lines)-1].last(), invalid)
				lines = lines[:i]
				break
			}
			if !l.parsesAlone(lines[i].code) {
				lines[i] = l.replace(lines[i], invalid)
			}
		}
		root = l.parse(mendBlocks(lines))
	}
	l.statements(root)
	if root.HasError() {
		l.noteErrors(root)
	}
}

// parse parses lines, and makes them the text that is being lowered.
func (l *lowerer) parse(lines []line) *python.Node {
	l.text, l.marks = l.text[:0], l.marks[:0]
	for _, line := range lines {
		l.marks = append(l.marks, mark{int32(len(l.text)), line.first})
		l.text = append(l.text, line.indent...)
		for i, offset := range line.breaks {
			l.marks = append(l.marks, mark{int32(len(l.text)) + min(offset, int32(len(line.code))), line.first + int32(i) + 1})
		}
		l.text = append(append(l.text, line.code...), '\n')
	}
	root, err := l.parser.Parse(l.text)
	if err != nil {
		panic(err)
	}
	return root
}

func (l *lowerer) parsesAlone(code string) bool {
	word := firstWord(code)
	trials := []string{leadIn[word] + code}
	switch {
	case strings.HasPrefix(code, "@"):
		trials[0] += "\ndef f():0"
	case word == "try":
		trials[0] += "\n 0\nfinally:0"
		trials = append(trials, code+"\nfinally:0")
	case word == "case":
		trials = append(trials, "match 0:\n "+code+"\n  0", "match 0:\n "+code)
	case word == "match" && strings.HasSuffix(code, ":"):
		trials[0] += "\n case 0:0"
	case strings.HasSuffix(code, ":"):
		trials[0] += "0"
	}
	return slices.ContainsFunc(trials, func(trial string) bool {
		root, err := l.parser.Parse([]byte(trial + "\n"))
		return err == nil && !root.HasError()
	})
}

// replace reports a line as damaged, and returns one that keeps its place and the name that it defines.
func (l *lowerer) replace(bad line, fault string) line {
	l.faults++
	l.damage(bad.first, bad.last(), fault)
	code := strings.TrimPrefix(bad.code, "async ")
	word := firstWord(code)
	rest := strings.TrimLeft(code[len(word):], " ")
	switch name := firstWord(rest); {
	case word == "def" && name != "":
		receiver := firstWord(strings.TrimLeft(rest[len(name):], "( "))
		if receiver != "self" && receiver != "cls" {
			receiver = ""
		}
		bad.code = "def " + name + "(" + receiver + "):"
	case word == "class" && name != "":
		bad.code = "class " + name + ":"
	case word == "else" || word == "finally" || word == "try" || word == "except":
		bad.code = word + ":"
	case word == "elif":
		bad.code = "elif ...:"
	case word == "case" && strings.HasSuffix(code, ":"):
		bad.code = "case 0:"
	case word == "if" || word == "for" || word == "while" || word == "with":
		bad.code = "if ...:"
	case word != "" && strings.HasPrefix(rest, "="):
		bad.code = word + " = ..."
	case strings.HasPrefix(code, "@"):
		bad.code = "@..."
	default:
		bad.code = "pass"
	}
	bad.breaks = slices.Repeat([]int32{int32(len(bad.code)) - 1}, len(bad.breaks))
	return bad
}

// mendBlocks gives a body to each header that has none, as one that is still being typed.
func mendBlocks(lines []line) []line {
	for i := range lines {
		if strings.HasSuffix(lines[i].code, ":") && (i+1 == len(lines) || len(lines[i+1].indent) <= len(lines[i].indent)) {
			lines[i].code += "pass"
		}
	}
	return lines
}

// noteErrors reports the lines of the errors below a node.
func (l *lowerer) noteErrors(root *python.Node) {
	for stack := []*python.Node{root}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		before := len(stack)
		for _, child := range n.Children {
			if !n.IsError && (child.HasError() || child.IsMissing) {
				stack = append(stack, child)
			}
		}
		if len(stack) == before {
			l.faults++
			l.damage(l.lineAt(n.StartByte), l.lastLine(n), invalid)
		}
	}
}
