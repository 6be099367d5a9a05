package syntax

import (
	"slices"
	"strings"

	python "github.com/msuozzo/bonsai/bonsai-python"
)

// parsesAlone reports whether a logical line is valid, given the least that it needs around it.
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
