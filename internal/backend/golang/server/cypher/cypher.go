// Package cypher parses the part of Cypher that reads a graph in bulk:
//
//	MATCH (a[:Label]) [WHERE condition] RETURN columns
//	MATCH (a[:Label])-[r[:T|T...]]->(b[:Label]) [WHERE condition] RETURN columns
//
// A condition is x.property = "text" or x.property IN ["text", ...], and a column
// is id(x), type(r) or x.property. Anything else is an error, never a guess.
package cypher

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Part is one of the things that a pattern binds.
type Part int

// The parts of (Source)-[Edge]->(Target). A pattern of one node has only a Source.
const (
	Source Part = iota
	Edge
	Target
)

// The properties that stand for the functions id and type. No written property has such a name.
const (
	ID   = "id()"
	Type = "type()"
)

// A Query is a parsed statement.
type Query struct {
	// Edges says that the pattern has an edge, of one of Types if there are any.
	Edges bool
	Types []string
	// Labels holds the label that is demanded of the Source and of the Target, if any.
	Labels [Target + 1]string
	// Where, if set, demands that its value is one of Values.
	Where   *Column
	Values  []string
	Columns []Column
}

// A Column is a property of a part.
type Column struct {
	Heading  string
	Part     Part
	Property string
}

const maxColumns = 64

// Parse reads one statement.
func Parse(text string) (*Query, error) {
	p := &parser{text: text, rest: text, parts: map[string]Part{}}
	q := &Query{}
	p.expect("MATCH")
	q.Labels[Source] = p.node(Source)
	if q.Edges = p.accept("-"); q.Edges {
		q.Types = p.edge()
		q.Labels[Target] = p.node(Target)
	}
	if p.accept("WHERE") {
		where := p.column()
		q.Where, q.Values = &where, p.values()
	}
	p.expect("RETURN")
	for more := true; more; more = p.accept(",") {
		if q.Columns = append(q.Columns, p.column()); len(q.Columns) > maxColumns {
			p.fail(fmt.Sprintf("at most %d columns", maxColumns))
		}
	}
	if p.peek() != "" {
		p.fail("the end of the query")
	}
	if p.err != nil {
		return nil, p.err
	}
	return q, nil
}

// A parser keeps its first error, and then sees no more input.
type parser struct {
	text, rest string
	parts      map[string]Part
	err        error
}

func (p *parser) node(part Part) (label string) {
	p.expect("(")
	p.bind(part)
	if p.accept(":") {
		label = p.word()
	}
	p.expect(")")
	return label
}

func (p *parser) edge() (types []string) {
	p.expect("[")
	p.bind(Edge)
	for more := p.accept(":"); more; more = p.accept("|") {
		types = append(types, p.word())
	}
	p.expect("]")
	p.expect("-")
	p.expect(">")
	return types
}

func (p *parser) bind(part Part) {
	if name := p.peek(); isWord(name) {
		if _, taken := p.parts[name]; taken {
			p.fail("a new variable")
		}
		p.parts[p.word()] = part
	}
}

func (p *parser) variable() (string, Part) {
	part, ok := p.parts[p.peek()]
	if !ok {
		p.fail("a variable of the pattern")
	}
	return p.word(), part
}

func (p *parser) column() Column {
	start := p.rest
	for _, function := range []string{"id", "type"} {
		if p.accept(function) && p.accept("(") {
			name, part := p.variable()
			p.expect(")")
			return Column{function + "(" + name + ")", part, function + "()"}
		}
		if p.err == nil {
			p.rest = start
		}
	}
	name, part := p.variable()
	p.expect(".")
	property := p.word()
	return Column{name + "." + property, part, property}
}

func (p *parser) values() (values []string) {
	if p.accept("=") {
		return []string{p.literal()}
	}
	p.expect("IN")
	p.expect("[")
	for more := p.peek() != "]"; more; more = p.accept(",") {
		values = append(values, p.literal())
	}
	p.expect("]")
	return values
}

func (p *parser) literal() string {
	quote := p.peek()
	if quote != `"` && quote != "'" {
		p.fail("a string")
		return ""
	}
	var value []byte
	for i := 1; i < len(p.rest); i++ {
		c := p.rest[i]
		if c == quote[0] {
			p.rest = p.rest[i+1:]
			return string(value)
		}
		if c == '\\' && i+1 < len(p.rest) {
			i++
			if c = p.rest[i]; strings.IndexByte("nrt", c) >= 0 {
				c = "\n\r\t"[strings.IndexByte("nrt", c)]
			}
		}
		value = append(value, c)
	}
	p.fail("a string that ends")
	return ""
}

// peek returns the next word or other character, or "" at the end.
func (p *parser) peek() string {
	p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	size := len(p.rest) - len(strings.TrimLeftFunc(p.rest, inWord))
	if size == 0 {
		_, size = utf8.DecodeRuneInString(p.rest)
	}
	return p.rest[:size]
}

func (p *parser) accept(token string) bool {
	next := p.peek()
	if !strings.EqualFold(next, token) {
		return false
	}
	p.rest = p.rest[len(next):]
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail(token)
	}
}

func (p *parser) word() string {
	next := p.peek()
	if !isWord(next) {
		p.fail("a name")
		return ""
	}
	p.rest = p.rest[len(next):]
	return next
}

func (p *parser) fail(expected string) {
	if p.err == nil {
		p.err = fmt.Errorf("expected %s at byte %d, found %.20q", expected, len(p.text)-len(p.rest), p.rest)
	}
	p.rest = ""
}

func isWord(token string) bool { return strings.ContainsFunc(token, inWord) }

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
