package syntax

import (
	"bytes"
	"strings"

	python "github.com/msuozzo/bonsai/bonsai-python"
)

// The grammar has no defaults for type parameters. So the scanner turns [T = int] into
// [T, ..., int], and lowering takes the item behind an ellipsis for a default.
const defaultMark = ",...,"

// opensTypeParameters reports whether code ends in a keyword, the name that it defines, and a bracket.
func opensTypeParameters(code []byte) bool {
	code = code[:len(code)-1]
	var word []byte
	for range 2 {
		code = bytes.TrimRight(code, " ")
		start := len(code)
		for start > 0 && isWord(code[start-1]) {
			start--
		}
		code, word = code[:start], code[start:]
	}
	return string(word) == "def" || string(word) == "class" || string(word) == "type"
}

// atDefault reports whether the equals sign ahead is no part of a longer operator.
func (s *scanner) atDefault() bool {
	return !strings.HasPrefix(s.source[s.at:], "==") && strings.IndexByte("=!<>:", s.source[s.at-1]) < 0
}

func (l *lowerer) typeParameters(list *python.Node) {
	made := l.open(Group, list)
	for items := parts(list); len(items) > 0; items = items[1:] {
		var bound, fallback *python.Node
		name := part(items[0], 0)
		if name != nil && name.Kind == "constrained_type" {
			name, bound = part(part(name, 0), 0), part(name, 1)
		} else if name != nil && name.Kind == "splat_type" {
			name = part(name, 0)
		}
		if len(items) > 2 && string(items[1].Text(l.text)) == "..." {
			fallback, items = items[2], items[2:]
		}
		if name != nil && name.Kind == "identifier" {
			parameter := l.named(TypeParameter, name)
			l.typedIf(true, bound)
			l.typedIf(true, fallback)
			l.close(parameter)
		}
	}
	l.close(made)
}
