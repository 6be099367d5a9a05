package index

import (
	"errors"
	"go/ast"
	"go/types"
	"regexp"
	"strconv"
	"strings"

	"graphside/internal/backend/golang/outline"
	"graphside/internal/graph"
	"graphside/internal/hook/journal"
)

// diagnose returns the type errors of some of a unit's files. Where changed has names for a file,
// it passes over the functions that mention none of them.
func (c *checker) diagnose(u *unit, wanted []*source, text func(*source) []byte, changed map[string]names) (found []graph.Diagnostic) {
	defer func() {
		if recover() != nil {
			journal.Panic("the check of a Go package")
		}
	}()
	full, files := map[string]*graph.Facts{}, make([]*ast.File, len(u.files))
	for _, s := range wanted {
		full[s.rel] = &graph.Facts{Path: s.rel}
	}
	for i, s := range u.files {
		if facts := full[s.rel]; facts != nil {
			files[i] = parse(c.fset, s.rel, text(s), parseMode).syntax
			c.declare(facts, files[i])
			dropBodies(files[i], changed[s.rel])
		} else {
			files[i] = c.parseOutline(s)
		}
		defer c.remove(c.fset.File(files[i].FileStart))
	}
	config := c.config(u)
	config.Error = func(err error) {
		e, ok := errors.AsType[types.Error](err)
		at := c.fset.PositionFor(e.Pos, false)
		facts := full[at.Filename]
		if !ok || facts == nil || changed[at.Filename] != nil && lacksBodies.MatchString(e.Msg) {
			return
		}
		if !incidental.MatchString(e.Msg) || strings.HasPrefix(e.Msg, "could not import") {
			d := describeError(e.Msg)
			d.Place, d.In = graph.Place{File: at.Filename, Line: at.Line}, graph.Enclosing(facts.Defs, at.Line)
			found = append(found, d)
		}
	}
	_, _ = config.Check(u.path, c.fset, files, nil) // Each error has gone to config.Error.
	return found
}

func dropBodies(syntax *ast.File, changed names) {
	for _, decl := range syntax.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && changed != nil && !changed.holdAny(outline.NamesIn(f)) {
			f.Body = nil
		}
	}
}

// lacksBodies matches the errors that dropBodies causes.
var lacksBodies = regexp.MustCompile(`missing function body$|must have a body$|imported (as \S+ )?and not used$`)

// phrases are the common errors. A pattern's last group is the name, and why may use the others.
var phrases = []struct {
	code    string
	pattern *regexp.Regexp
	why     string
}{
	{"missing", regexp.MustCompile(`^undefined: (?:\S+\.)?(\S+)`), "is not defined"},
	{"missing", regexp.MustCompile(`^name (\S+) not exported`), "is not exported"},
	{"missing", regexp.MustCompile(`\.([^\s.]+) undefined \(`), "is no field or method"},
	{"missing", regexp.MustCompile(`^(?:unknown|cannot refer to unexported) field (\S+)`), "is no field"},
	{"unfit", regexp.MustCompile(`(\S+) does not (?:implement|satisfy) (\S+) \((?:missing |wrong type for |unexported )?method ([^\s)]+)`), "$1 does not implement $2"},
	{"arguments", regexp.MustCompile(`^(?:not enough|too many) arguments in call to (?:.*\.)?([\pL\pN_]+)`), ""},
	{"import", regexp.MustCompile(`^could not import (\S+)`), "cannot be imported"},
}

// describeError gives a Diagnostic without its place.
func describeError(message string) graph.Diagnostic {
	first, _, _ := strings.Cut(message, "\n")
	for _, p := range phrases {
		if at := p.pattern.FindStringSubmatchIndex(first); at != nil {
			d := graph.Diagnostic{Code: p.code, Name: first[at[len(at)-2]:at[len(at)-1]], Why: string(p.pattern.ExpandString(nil, p.why, first, at))}
			if d.Why == "" {
				d.Why = takes(message)
			}
			return d
		}
	}
	first = otherPlace.ReplaceAllString(first, "")
	return graph.Diagnostic{Code: kindOfError.FindString(first), Why: first}
}

// kindOfError takes the start of a message, before any type or number that a later edit could change.
var kindOfError = regexp.MustCompile(`^\S+( [a-z]+)?`)

// takes counts the parameters that a message wants.
func takes(message string) string {
	_, want, _ := strings.Cut(message, "\n\twant ")
	want = strings.TrimSuffix(strings.TrimPrefix(want, "("), ")")
	for bracketed.MatchString(want) {
		want = bracketed.ReplaceAllString(want, "")
	}
	n, least := len(strings.FieldsFunc(want, func(c rune) bool { return c == ',' })), ""
	if strings.Contains(want, "...") {
		n, least = n-1, "at least "
	}
	if n == 1 {
		return "takes " + least + "1 argument"
	}
	return "takes " + least + strconv.Itoa(n) + " arguments"
}

var bracketed = regexp.MustCompile(`[(\[{][^()\[\]{}]*[)\]}]`)
