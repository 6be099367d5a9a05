package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"graphside/internal/harness/shell/scope"
)

// A word is one argument, with its quoting taken off.
type word struct {
	text string
	// glob is the pattern that the shell expands, if the word has wildcards outside quotes.
	glob string
}

// pattern returns the doublestar pattern for the paths that w stands for.
func (w word) pattern() string {
	if w.glob != "" {
		return path.Clean(w.glob)
	}
	return scope.Literal(w.text)
}

// patterns returns the scope that these operands make. It fails if one is not a file.
func patterns(operands []word) ([]string, bool) {
	var list []string
	for _, w := range operands {
		if w.text == "" || w.text == "-" || w.text == "/dev/stdin" || strings.Contains(w.text, "://") {
			return nil, false
		}
		if w.text != "/dev/null" {
			list = append(list, w.pattern())
		}
	}
	return list, len(list) > 0 || len(operands) == 0
}

// globWords returns the operands that make this scope.
func globWords(patterns []string) []word {
	list := make([]word, len(patterns))
	for i, p := range patterns {
		list[i] = word{text: p, glob: p}
	}
	return list
}

// words returns the leading arguments whose values are known without running anything.
func words(args []*syntax.Word) (list []word, all bool) {
	list = make([]word, 0, len(args))
	for _, arg := range args {
		w, ok := unquote(arg)
		if !ok {
			return list, false
		}
		list = append(list, w)
	}
	return list, true
}

func unquote(arg *syntax.Word) (word, bool) {
	if lit, ok := arg.Parts[0].(*syntax.Lit); ok && len(arg.Parts) == 1 && !strings.ContainsAny(lit.Value, `\*?[{~`) {
		return word{text: lit.Value}, true
	}
	var b wordBuilder
	for i, part := range arg.Parts {
		if !b.part(part, i == 0) {
			return word{}, false
		}
	}
	w := word{text: b.text.String()}
	if b.wild {
		w.glob = b.glob.String()
	}
	return w, true
}

type wordBuilder struct {
	text, glob strings.Builder
	wild       bool
}

func (b *wordBuilder) quoted(s string) {
	b.text.WriteString(s)
	b.glob.WriteString(scope.Escape(s))
}

func (b *wordBuilder) part(part syntax.WordPart, first bool) bool {
	switch p := part.(type) {
	case *syntax.Lit:
		value := p.Value
		if first && strings.HasPrefix(value, "~") {
			user, _, _ := strings.Cut(value, "/")
			home, ok := scope.Local("~")
			if !ok || user != "~" {
				return false
			}
			b.quoted(home)
			value = value[1:]
		}
		for segment := range strings.SplitAfterSeq(value, "/") {
			b.bare(segment)
		}
	case *syntax.SglQuoted:
		b.quoted(p.Value)
		return !p.Dollar || !strings.Contains(p.Value, `\`)
	case *syntax.DblQuoted:
		for _, inner := range p.Parts {
			lit, ok := inner.(*syntax.Lit)
			if !ok {
				return false
			}
			b.doubleQuoted(lit.Value)
		}
	default:
		return false
	}
	return true
}

// bare adds an unquoted path segment.
func (b *wordBuilder) bare(s string) {
	if scope.IsRoute(s) || s == "{}" {
		b.quoted(s)
		return
	}
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) {
			i++
			b.quoted(s[i : i+1])
			continue
		}
		b.wild = b.wild || strings.IndexByte("*?[{", s[i]) >= 0
		b.text.WriteByte(s[i])
		b.glob.WriteByte(s[i])
	}
}

// doubleQuoted adds text in which a backslash escapes only what is special there.
func (b *wordBuilder) doubleQuoted(s string) {
	start := 0
	for i := 0; i+1 < len(s); i++ {
		if s[i] == '\\' && strings.IndexByte("$`\"\\", s[i+1]) >= 0 {
			b.quoted(s[start:i])
			i++
			start = i
		}
	}
	b.quoted(s[start:])
}
