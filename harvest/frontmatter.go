package harvest

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const bom = "\ufeff"

// document is a Markdown file. Its fields are nil when it has no frontmatter.
type document struct {
	fields map[string]any
	body   string
}

// parseDocument splits off the YAML frontmatter. Line ends become LF, so that
// every platform harvests the same bytes.
func parseDocument(text string) (document, error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, bom), "\r\n", "\n")
	first, rest, _ := strings.Cut(text, "\n")
	if !isFence(first) {
		return document{body: text}, nil
	}
	end := 0
	for line := range strings.Lines(rest) {
		if isFence(line) {
			doc := document{fields: map[string]any{}, body: rest[end+len(line):]}
			// The blank line stands for the fence, so that YAML's line numbers are the file's.
			if err := yaml.Unmarshal([]byte("\n"+rest[:end]), &doc.fields); err != nil {
				return document{}, fmt.Errorf("frontmatter: %w", err)
			}
			return doc, nil
		}
		end += len(line)
	}
	return document{}, errors.New("frontmatter is never closed with ---")
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

// text returns a field on one line, or "" unless it is a string.
func (d document) text(key string) string {
	s, _ := d.fields[key].(string)
	return strings.Join(strings.Fields(s), " ")
}

// has reports whether any key is a spelling of key, in whatever case and with
// whatever separators. key is lower case letters.
func (d document) has(key string) bool {
	plain := strings.NewReplacer("-", "", "_", "", " ", "")
	for k := range d.fields {
		if strings.EqualFold(plain.Replace(k), key) {
			return true
		}
	}
	return false
}

// header is all the frontmatter that an output can have. Nothing else of an
// input's is copied, which is why no spelling of alwaysApply can get through.
type header struct{ name, description, tools string }

func (h header) render(body string) ([]byte, error) {
	if h.description == "" {
		return nil, errors.New("it has no description")
	}
	if strings.TrimSpace(body) == "" {
		return nil, errors.New("it has no body")
	}
	text := "---\n"
	if h.name != "" {
		text += "name: " + h.name + "\n"
	}
	// Go's escapes are a subset of YAML's, and the result stays on one line.
	text += "description: " + strconv.Quote(strings.ToValidUTF8(h.description, "\ufffd")) + "\n"
	if h.tools != "" {
		text += "tools: " + h.tools + "\n"
	}
	return []byte(text + "---\n" + body), nil
}
