package jsonc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Set puts value at path, creating the objects on the way.
func (d *Doc) Set(value any, path ...string) error {
	v, rest := d.descend(path)
	if len(rest) == 0 {
		text, err := d.layoutAt(v.StartOffset).render(value)
		if err != nil {
			return err
		}
		return d.splice(cut{v.StartOffset, v.EndOffset, text})
	}
	for i := len(rest) - 1; i > 0; i-- {
		value = map[string]any{rest[i]: value}
	}
	if v == nil {
		return d.addRoot(map[string]any{rest[0]: value})
	}
	at := path[:len(path)-len(rest)]
	if v.Value.Kind() != '{' {
		return d.wrongKind(v, at, "an object")
	}
	return d.add(v, at, rest[0], value)
}

// Append adds value to the array at path, creating it if need be.
func (d *Doc) Append(value any, path ...string) error {
	v := d.find(path)
	if v == nil {
		return d.Set([]any{value}, path...)
	}
	if v.Value.Kind() != '[' {
		return d.wrongKind(v, path, "an array")
	}
	return d.add(v, path, "", value)
}

func (d *Doc) wrongKind(v *hujson.Value, path []string, want string) error {
	return fmt.Errorf("line %d: %q is not %s", lineAt(d.text, v.StartOffset), strings.Join(path, "."), want)
}

func (d *Doc) addRoot(value any) error {
	l := layout{eol: d.eol(), unit: defaultUnit}
	text, err := l.render(value)
	if err != nil {
		return err
	}
	d.Vacancies[wholeText] = trailingSpace(d.text)
	if body := strings.TrimPrefix(d.text, bom); body != "" && !strings.HasSuffix(body, "\n") {
		text = l.eol + text
	}
	return d.load(d.text + text + l.eol)
}

// add makes value the last child of parent, laid out like its neighbours.
func (d *Doc) add(parent *hujson.Value, path []string, name string, value any) error {
	all := d.children(parent)
	l := d.layoutIn(parent, all)
	text, err := l.render(value)
	if err != nil {
		return err
	}
	if parent.Value.Kind() == '{' {
		text = string(hujson.String(name)) + l.colon() + text
	}
	closer := parent.EndOffset - 1
	space := trailingSpace(d.text[:closer])
	// A new line goes below the closing comments, which stay with their own line.
	at := closer - len(space) + max(strings.IndexAny(space, "\r\n"), 0)

	if len(all) == 0 {
		d.Vacancies[vacancy(path)] = space
		switch {
		case l.inline():
			return d.splice(cut{closer, closer, text})
		case strings.Contains(space, "\n"):
			return d.splice(cut{at, at, l.newline() + text})
		}
		return d.splice(cut{closer - len(space), closer, l.newline() + text + l.eol + d.indentAt(parent.StartOffset)})
	}
	last := all[len(all)-1]
	if l.inline() {
		at = max(last.value.EndOffset, last.comma+1)
	}
	if last.comma >= 0 {
		return d.splice(cut{at, at, l.newline() + text + ","})
	}
	end := last.value.EndOffset
	return d.splice(cut{end, end, ","}, cut{at, at, l.newline() + text})
}

// Remove deletes the value at path, if any, and the containers that this leaves
// empty, unless they were there before or hold a comment.
func (d *Doc) Remove(path ...string) error {
	up := path[:len(path)-1]
	all := d.children(d.find(up))
	i := index(all, path[len(path)-1])
	if i < 0 {
		return nil
	}
	if err := d.splice(d.cutsFor(all, i)...); err != nil || len(all) > 1 {
		return err
	}

	parent := d.find(up)
	from, to := parent.StartOffset+1, parent.EndOffset-1
	kept := strings.TrimRight(d.text[from:to], blanks)
	if space, ok := d.Vacancies[vacancy(up)]; ok {
		delete(d.Vacancies, vacancy(up))
		if endsInLineComment(kept + space) {
			return nil
		}
		return d.splice(cut{from, to, kept + space})
	}
	if kept != "" {
		return nil
	}
	if len(up) > 0 {
		return d.Remove(up...)
	}
	if space, ok := d.Vacancies[wholeText]; ok {
		delete(d.Vacancies, wholeText)
		return d.load(strings.TrimRight(d.text[:from-1]+d.text[to+1:], blanks) + space)
	}
	return d.splice(cut{from, to, ""})
}

// cutsFor takes out all[i] with one comma and the line break that leads to it.
func (d *Doc) cutsFor(all []child, i int) []cut {
	c := all[i]
	after := d.text[c.value.EndOffset:]
	if c.comma == c.value.EndOffset {
		after = after[1:]
	}
	lead := strings.TrimRight(d.text[c.lead:c.start], " \t")
	if joined, ok := strings.CutSuffix(lead, "\n"); ok {
		// Joining the lines must not pull what follows into a comment.
		if !endsInLineComment(joined) || strings.HasPrefix(strings.TrimLeft(after, " \t\r"), "\n") {
			lead = strings.TrimSuffix(joined, "\r")
		}
	}
	self := cut{c.lead + len(lead), c.value.EndOffset, ""}
	switch {
	case c.comma >= 0:
		return []cut{self, {c.comma, c.comma + 1, ""}}
	case i > 0:
		return []cut{{all[i-1].comma, all[i-1].comma + 1, ""}, self}
	}
	return []cut{self}
}

// A cut replaces the text between two offsets.
type cut struct {
	from, to int
	with     string
}

// splice applies cuts, which are in the order of the text.
func (d *Doc) splice(cuts ...cut) error {
	text := d.text
	for _, c := range slices.Backward(cuts) {
		text = text[:c.from] + c.with + text[c.to:]
	}
	return d.load(text)
}

func trailingSpace(s string) string { return s[len(strings.TrimRight(s, blanks)):] }

// endsInLineComment takes text that holds only comments and white space.
func endsInLineComment(extra string) bool {
	for {
		extra = strings.TrimLeft(extra, blanks)
		if len(extra) < 2 {
			return false
		}
		end := "*/"
		if extra[1] == '/' {
			end = "\n"
		}
		var closed bool
		if _, extra, closed = strings.Cut(extra[2:], end); !closed {
			return true
		}
	}
}
