package syntax

import (
	"bytes"

	python "github.com/msuozzo/bonsai/bonsai-python"
)

func (l *lowerer) literal(n *python.Node) Node {
	pieces := []*python.Node{n}
	if n.Kind == "concatenated_string" {
		pieces = parts(n)
	}
	var content []byte
	if only := childOfKind(n, "string_content"); only != nil && len(n.Children) == 3 {
		if content = only.Text(l.text); l.typed {
			return l.quoted(only)
		}
	}
	made := l.open(String, n)
	l.flag(made, Bytes, l.text[n.StartByte]|0x20 == 'b')
	if len(firstWord(string(content))) == len(content) {
		l.setText(made, normal(content))
	}
	for _, piece := range pieces {
		for _, child := range piece.Children {
			if child.Kind == "interpolation" {
				l.typedIf(false, part(child, 0))
			}
		}
	}
	return made
}

// quoted parses the content of a string.
func (l *lowerer) quoted(n *python.Node) Node {
	text, shift := l.text, l.shift
	defer func() { l.text, l.shift = text, shift }()
	content := bytes.TrimLeft(n.Text(text), " \t")
	inner := append(bytes.Clone(content), '\n')
	root, err := l.parser.Parse(inner)
	statement := part(root, 0)
	if err != nil || root.HasError() || statement == nil || statement.Kind != "expression_statement" {
		return l.open(String, n)
	}
	made := l.open(Quoted, n)
	l.text, l.shift = inner, shift+n.EndByte-uint32(len(content))
	l.expression(part(statement, 0))
	return made
}
