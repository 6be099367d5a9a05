package jsonc

import (
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

const defaultUnit = "  "

// A layout says how a new value is written. The zero layout keeps it on one line.
type layout struct {
	eol, indent, unit string
}

func (l layout) inline() bool { return l.eol == "" }

func (l layout) newline() string { return l.eol + l.indent }

func (l layout) colon() string {
	if l.inline() {
		return ":"
	}
	return ": "
}

func (l layout) render(value any) (string, error) {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", l.unit)
	if err := enc.Encode(value); err != nil {
		return "", err
	}
	return strings.ReplaceAll(strings.TrimSuffix(b.String(), "\n"), "\n", l.newline()), nil
}

// layoutIn is the layout for a new last child of parent.
func (d *Doc) layoutIn(parent *hujson.Value, all []child) layout {
	if len(all) == 0 {
		l := d.layoutAt(parent.StartOffset)
		l.indent += l.unit
		return l
	}
	if last := all[len(all)-1]; strings.Contains(d.text[last.lead:last.start], "\n") {
		return d.layoutAt(last.start)
	}
	return layout{}
}

// layoutAt is the layout of the line around offset.
func (d *Doc) layoutAt(offset int) layout {
	l := layout{eol: d.eol(), indent: d.indentAt(offset), unit: defaultUnit}
	members := d.children(d.root)
	if len(members) == 0 {
		return l
	}
	if !strings.Contains(d.source(d.root), "\n") {
		return layout{}
	}
	if unit := strings.TrimPrefix(d.indentAt(members[0].start), d.indentAt(d.root.StartOffset)); unit != "" {
		l.unit = unit
	}
	return l
}

func (d *Doc) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// eol is the line end that most lines have.
func (d *Doc) eol() string {
	if 2*strings.Count(d.text, "\r\n") > strings.Count(d.text, "\n") {
		return "\r\n"
	}
	return "\n"
}
