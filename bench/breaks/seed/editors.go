package seed

import (
	"regexp"
	"slices"
	"strings"

	"graphside/internal/base/language"
)

// A dialect holds the text that edits add in one language.
type dialect struct{ required, optional, comment, statement, function string }

var dialects = map[string]dialect{
	language.FamilyGo: {
		required: "seeded chan int", optional: "seeded ...int", comment: "// Seeded.", statement: "_ = len(\"seeded\")",
		function: "\nfunc seededFunction(n int) int {\n\treturn n + 1\n}\n",
	},
	language.FamilyJS: {
		required: "seeded: symbol", optional: "seeded?: symbol", comment: "// Seeded.", statement: "void \"seeded\".length;",
		function: "\nexport function seededFunction(n: number): number {\n  return n + 1;\n}\n",
	},
	language.FamilyPython: {
		required: "seeded", optional: "seeded=None", comment: "# Seeded.", statement: "len(\"seeded\")",
		function: "\n\ndef seeded_function(n):\n    return n + 1\n",
	},
}

// suffix makes a new name of an old one, and leaves it as public as it was.
const suffix = "Seeded"

// A target is a definition in the text of its file. Its editors return that file's new text, or "" if they do not apply.
type target struct {
	Definition
	dialect
	text string
	// pick chooses among the parameters.
	pick int
}

func splice(text string, start, end int, with string) string { return text[:start] + with + text[end:] }

func (t target) rename() string {
	if t.Kind == Constructor {
		return ""
	}
	return splice(t.text, t.NameAt, t.NameAt+len(t.Name), t.Name+suffix)
}

func (t target) remove() string {
	if t.Kind == Constructor {
		return ""
	}
	start, end := t.lines(t.text)
	return splice(t.text, start, end, "")
}

func (t target) addRequired() string {
	leading := slices.IndexFunc(t.Parameters, func(p Parameter) bool { return !p.Required })
	if leading < 0 {
		leading = len(t.Parameters)
	}
	return t.addParameter(leading, t.required)
}

func (t target) addOptional() string {
	if slices.ContainsFunc(t.Parameters, func(p Parameter) bool { return p.Variadic }) {
		return ""
	}
	return t.addParameter(len(t.Parameters), t.optional)
}

func (t target) addParameter(index int, parameter string) string {
	at := t.Open
	switch {
	case t.Open == 0:
		return ""
	case index > 0:
		at, parameter = t.Parameters[index-1].End, ", "+parameter
	case len(t.Parameters) > 0:
		parameter += ", "
	}
	return splice(t.text, at, at, parameter)
}

var (
	commaAfter  = regexp.MustCompile(`^\s*,\s*`)
	commaBefore = regexp.MustCompile(`,\s*$`)
	indentation = regexp.MustCompile(`^\n*([ \t]*)`)
)

// dropRequired turns a parameter into a local variable, so that the body stays sound and only its users break.
func (t target) dropRequired() string {
	droppable := slices.DeleteFunc(slices.Clone(t.Parameters), func(p Parameter) bool { return p.Local == "" })
	if t.Open == 0 || t.Body == 0 || len(droppable) == 0 {
		return ""
	}
	p := droppable[t.pick%len(droppable)]
	if comma := commaAfter.FindString(t.text[p.End:]); comma != "" {
		p.End += len(comma)
	} else {
		p.Start -= len(commaBefore.FindString(t.text[t.Open:p.Start]))
	}
	return splice(t.prepend(p.Local), p.Start, p.End, "")
}

// prepend makes a line the first of the body.
func (t target) prepend(line string) string {
	if t.Body == 0 {
		return ""
	}
	return splice(t.text, t.Body, t.Body, indentation.FindStringSubmatch(t.text[t.Body:])[1]+line+"\n")
}

func (t target) addComment() string   { return t.prepend(t.comment) }
func (t target) addStatement() string { return t.prepend(t.statement) }
func (t target) addPanic() string     { return t.prepend(`panic("seeded")`) }

func (t target) addFunction() string {
	if t.Kind != Function {
		return ""
	}
	_, end := t.lines(t.text)
	return splice(t.text, end, end, t.function)
}

// moveToEnd leaves members where they are, unless they stand at the top level as Go's do.
func (t target) moveToEnd() string {
	start, end := t.lines(t.text)
	if strings.TrimSpace(t.text[end:]) == "" || strings.ContainsAny(t.text[start:start+1], " \t") {
		return ""
	}
	return splice(t.text, start, end, "") + "\n" + t.text[start:end]
}
