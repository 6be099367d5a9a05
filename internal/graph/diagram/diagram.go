// Package diagram writes a small graph as the source of a Mermaid or Graphviz picture.
// No name or path in a label can become syntax.
package diagram

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"graphside/internal/base/plain"
)

// A Format is a language for pictures.
type Format string

// The formats.
const (
	Mermaid Format = "mermaid"
	Dot     Format = "dot"
)

const maxLabel = 240

// A Diagram is boxes with arrows between them.
type Diagram struct {
	nodes   []Node
	numbers map[string]int
	// An edge is left out unless both its ends are there.
	Edges []Edge
	// Notes say what the picture lacks.
	Notes []string
}

// A Node is a box.
type Node struct {
	Key   string
	Lines []string
	// Subject marks what the picture is about.
	Subject bool
}

// An Edge is an arrow between two keys.
type Edge struct {
	From, To, Label string
	Dashed          bool
}

// Add ignores a node whose key it has.
func (d *Diagram) Add(n Node) {
	if d.numbers == nil {
		d.numbers = map[string]int{}
	}
	if _, known := d.numbers[n.Key]; !known {
		d.numbers[n.Key], d.nodes = len(d.nodes), append(d.nodes, n)
	}
}

// A syntax holds the patterns of one Format.
type syntax struct {
	open, node, subject, solid, dashed, labelled, note, close string
	lineBreak                                                 string
	escape                                                    func(rune) string
}

var syntaxes = map[Format]syntax{
	Mermaid: {
		open: "flowchart LR", node: `n%d["%s"]`, subject: `n%d[["%s"]]`, note: `note>"%s"]`, lineBreak: "<br>",
		solid: "n%[1]d -->%[3]s n%[2]d", dashed: "n%[1]d -.->%[3]s n%[2]d", labelled: `|"%s"|`,
		escape: func(c rune) string { return fmt.Sprintf("#%d;", c) },
	},
	Dot: {
		open: "digraph {\n  rankdir=LR\n  node [shape=box]", node: `n%d [label="%s"]`, subject: `n%d [label="%s", style=bold]`,
		note: `note [label="%s", shape=note]`, lineBreak: `\n`, close: "\n}",
		solid: "n%d -> n%d [style=solid%s]", dashed: "n%d -> n%d [style=dashed%s]", labelled: `, label="%s"`,
		escape: func(c rune) string {
			if c == '\\' || c == '"' {
				return `\` + string(c)
			}
			return fmt.Sprintf("&#%d;", c)
		},
	},
}

// IsKnown reports whether the format is one of the constants.
func (f Format) IsKnown() bool { return syntaxes[f].open != "" }

// Render writes a diagram in a known format.
func (f Format) Render(d Diagram) string {
	s := syntaxes[f]
	lines := []string{s.open}
	for i, n := range d.nodes {
		pattern := s.node
		if n.Subject {
			pattern = s.subject
		}
		lines = append(lines, fmt.Sprintf(pattern, i, s.label(n.Lines...)))
	}
	for _, e := range d.Edges {
		pattern, label := s.solid, ""
		if e.Dashed {
			pattern = s.dashed
		}
		if e.Label != "" {
			label = fmt.Sprintf(s.labelled, s.label(e.Label))
		}
		from, hasFrom := d.numbers[e.From]
		if to, hasTo := d.numbers[e.To]; hasFrom && hasTo {
			lines = append(lines, fmt.Sprintf(pattern, from, to, label))
		}
	}
	if len(d.Notes) > 0 {
		lines = append(lines, fmt.Sprintf(s.note, s.label(d.Notes...)))
	}
	return strings.Join(lines, "\n  ") + s.close
}

func (s syntax) label(lines ...string) string {
	var out strings.Builder
	for i, line := range lines {
		if i > 0 {
			out.WriteString(s.lineBreak)
		}
		for _, c := range plain.Cut(line, maxLabel) {
			if c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z' || strings.ContainsRune("0123456789 _.,:/-", c) {
				out.WriteRune(c)
			} else {
				out.WriteString(s.escape(c))
			}
		}
	}
	return out.String()
}
