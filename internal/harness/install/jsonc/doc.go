// Package jsonc edits JSON settings as their owner saved them. Edits are
// spliced into the text, so that every other byte stays, and Remove is the
// exact inverse of Set and Append.
package jsonc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	bom    = "\ufeff"
	blanks = " \t\r\n"
	// maxDepth keeps the recursive parser far from the end of its stack.
	maxDepth = 10_000
)

// A Doc is a JSON object that may have a BOM, comments and trailing commas, or
// a text with no value at all. A path holds member names and decimal indexes.
type Doc struct {
	text string
	root *hujson.Value // nil when the text holds no value
	// Vacancies lets Remove undo the additions of an earlier run.
	Vacancies Vacancies
}

// Vacancies lists the places that existed, empty, before something was added to
// them, each with its closing white space. It holds nothing else of the text.
type Vacancies map[string]string

// wholeText is the vacancy of a text that held no value. Other keys start with a slash.
const wholeText = "text"

func vacancy(path []string) string { return "/" + strings.Join(path, "/") }

// Parse reads text. An error names the line and the cause.
func Parse(text []byte, known Vacancies) (*Doc, error) {
	if bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff}) {
		return nil, errors.New("line 1: the text is UTF-16; save it as UTF-8")
	}
	d := &Doc{Vacancies: Vacancies{}}
	maps.Copy(d.Vacancies, known)
	if err := d.load(string(text)); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Doc) load(text string) error {
	plain := mask(text)
	if line := tooDeep(plain); line > 0 {
		return fmt.Errorf("line %d: nested more than %d levels deep", line, maxDepth)
	}
	root, err := hujson.Parse(plain)
	if err != nil {
		// Only a text with no value still parses when one is appended.
		if v, blank := hujson.Parse(append(plain, "{}"...)); blank == nil && v.StartOffset == len(plain) {
			d.text, d.root = text, nil
			return nil
		}
		// The mask would misquote a character such as a curly quote, and ends a line later.
		if _, unmasked := hujson.Parse([]byte(strings.TrimPrefix(text, bom))); unmasked != nil &&
			(strings.Contains(err.Error(), "?") || errors.Is(err, io.ErrUnexpectedEOF) && errors.Is(unmasked, io.ErrUnexpectedEOF)) {
			err = unmasked
		}
		return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return fmt.Errorf("line %d: the top level is not an object", lineAt(text, root.StartOffset))
	}
	d.text, d.root = text, &root
	return nil
}

// mask hides what hujson refuses and editors write (a BOM, a comment in a legacy
// encoding, a last comment with no line end) without moving any offset.
func mask(text string) []byte {
	plain := []byte(text + "\n")
	for i, c := range plain {
		if c >= 0x80 {
			plain[i] = '?'
		}
	}
	if strings.HasPrefix(text, bom) {
		copy(plain, "   ")
	}
	return plain
}

// tooDeep returns the line at which brackets, wherever they stand, pass maxDepth, or 0.
func tooDeep(plain []byte) int {
	depth := 0
	for i, c := range plain {
		switch c {
		case '{', '[':
			if depth++; depth > maxDepth {
				return lineAt(string(plain), i)
			}
		case '}', ']':
			depth = max(depth-1, 0)
		}
	}
	return 0
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// Bytes returns the text.
func (d *Doc) Bytes() []byte { return []byte(d.text) }

// HasComments reports whether a strict parser would stumble on a comment.
func (d *Doc) HasComments() bool {
	return d.anywhere(func(v *hujson.Value) bool {
		return hasComment(v.BeforeExtra) || hasComment(v.AfterExtra) || hasComment(closingExtra(v))
	})
}

// HasTrailingCommas reports whether a strict parser would stumble on a comma.
func (d *Doc) HasTrailingCommas() bool {
	return d.anywhere(func(v *hujson.Value) bool {
		all := d.children(v)
		return len(all) > 0 && all[len(all)-1].comma >= 0
	})
}

// HasBOM reports whether the text starts with a byte order mark.
func (d *Doc) HasBOM() bool { return strings.HasPrefix(d.text, bom) }

func (d *Doc) anywhere(f func(*hujson.Value) bool) bool {
	if d.root == nil {
		return false
	}
	for v := range d.root.All() {
		if f(v) {
			return true
		}
	}
	return false
}

func hasComment(extra hujson.Extra) bool { return bytes.IndexByte(extra, '/') >= 0 }

func closingExtra(v *hujson.Value) hujson.Extra {
	switch c := v.Value.(type) {
	case *hujson.Object:
		return c.AfterExtra
	case *hujson.Array:
		return c.AfterExtra
	}
	return nil
}

// Has reports whether there is a value at path.
func (d *Doc) Has(path ...string) bool { return d.find(path) != nil }

// Raw returns the text of the value at path, or "".
func (d *Doc) Raw(path ...string) string { return d.source(d.find(path)) }

// Text returns the string at path, or "" if there is none.
func (d *Doc) Text(path ...string) string { return unquote(d.Raw(path...)) }

// Keys lists the member names or indexes below path.
func (d *Doc) Keys(path ...string) []string {
	var keys []string
	for _, c := range d.children(d.find(path)) {
		keys = append(keys, c.key)
	}
	return keys
}

func (d *Doc) source(v *hujson.Value) string {
	if v == nil {
		return ""
	}
	return d.text[v.StartOffset:v.EndOffset]
}

func unquote(raw string) string {
	var s string
	if json.Unmarshal([]byte(raw), &s) != nil {
		return ""
	}
	return s
}

// A child is an object's member or an array's element.
type child struct {
	key   string
	lead  int // where the comments and white space before it start
	start int
	value *hujson.Value
	comma int // the offset of the comma after it, or -1
}

func (d *Doc) children(v *hujson.Value) []child {
	if v == nil {
		return nil
	}
	var all []child
	add := func(key string, first, value *hujson.Value) {
		all = append(all, child{key, first.StartOffset - len(first.BeforeExtra), first.StartOffset, value, value.EndOffset + len(value.AfterExtra)})
	}
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			m := &c.Members[i]
			add(unquote(d.source(&m.Name)), &m.Name, &m.Value)
		}
	case *hujson.Array:
		for i := range c.Elements {
			add(strconv.Itoa(i), &c.Elements[i], &c.Elements[i])
		}
	}
	// hujson marks a trailing comma by an AfterExtra that is not nil.
	if n := len(all); n > 0 && all[n-1].value.AfterExtra == nil {
		all[n-1].comma = -1
	}
	return all
}

// index finds key among all. The last of two equal names counts, as in JavaScript.
func index(all []child, key string) int {
	for i := len(all) - 1; i >= 0; i-- {
		if all[i].key == key {
			return i
		}
	}
	return -1
}

// descend follows path as far as it exists and returns the steps that remain.
func (d *Doc) descend(path []string) (v *hujson.Value, rest []string) {
	v = d.root
	for n, key := range path {
		all := d.children(v)
		i := index(all, key)
		if i < 0 {
			return v, path[n:]
		}
		v = all[i].value
	}
	return v, nil
}

func (d *Doc) find(path []string) *hujson.Value {
	if v, rest := d.descend(path); len(rest) == 0 {
		return v
	}
	return nil
}
