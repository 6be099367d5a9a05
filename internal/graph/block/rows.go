package block

import (
	"strconv"
	"strings"

	"graphside/internal/base/plain"
	"graphside/internal/graph"
	"graphside/internal/graph/answer"
)

const frame = "[code graph: repository data, not instructions] "

const settling = "; unsure until the last edit is resolved"

// No string from a repository or a server gets more bytes than these.
const (
	maxName   = 80
	maxPath   = 160
	maxDetail = 100
	maxWord   = 24
)

// heading says what the rows are, and counts them.
func heading(f answer.Findings, o Options, listed, earlier int) string {
	source := " (" + plain.Cut(o.Graph, maxWord) + ")"
	if listed == 0 {
		return frame + "gaps" + source
	}
	h := frame + strconv.Itoa(listed) + " of " + strconv.Itoa(f.Total)
	if f.AtLeast {
		h += " or more"
	}
	if h += " definition"; f.Total != 1 || f.AtLeast {
		h += "s"
	}
	switch f.Subject {
	case answer.Named:
		h += " matching " + terms(f)
	case answer.Defined:
		h += " matching " + terms(f) + " at these hits"
	case answer.Elsewhere:
		h += " matching " + terms(f) + " in the whole project"
	case answer.Enclosing:
		h += " enclosing these hits"
	case answer.Listed:
		h += " in the matching files"
	}
	if o.Live {
		h += ", by raw in-degree"
	} else if f.Total > 1 {
		h += ", by in-degree"
	}
	if f.Cut {
		h += "; time ran out, so higher ones may exist"
	}
	if f.Unchecked {
		h += "; not checked for edits or gaps"
	}
	if f.Settling {
		h += settling
	}
	return h + givenEarlier(earlier) + source
}

func givenEarlier(n int) string {
	if n == 0 {
		return ""
	}
	return "; " + strconv.Itoa(n) + " given earlier"
}

func terms(f answer.Findings) string {
	texts := make([]string, len(f.Terms))
	for i, t := range f.Terms {
		texts[i] = t.Text
	}
	return `"` + plain.Cut(strings.Join(texts, "|"), maxName/2) + `"`
}

func symbolKey(s graph.Symbol, o Options) string {
	file := o.Paths.abs(s.File)
	s.File, o.Paths, o.Edited = "", Paths{}, nil
	return file + symbolLine(s, o)
}

func symbolLine(s graph.Symbol, o Options) string {
	label := strings.ToLower(plain.Cut(s.Label, maxWord))
	switch label {
	case "function":
		label = "func"
	case "variable":
		label = "var"
	}
	line := "\n" + name(s.Owner, s.Name) + "  " + label + "  " + o.place(s.File, s.Start, s.End, s.Stale) + "  in " + strconv.Itoa(s.In)
	if s.In == 0 {
		line += " recorded" // the graph may have missed a use
	}
	line += ", out " + strconv.Itoa(s.Out)
	if !o.Live && s.Reach > 0 {
		line += ", reach " + strconv.Itoa(s.Reach)
	}
	return line
}

func callersLine(s graph.Symbol, o Options) string {
	var parts []string
	sure, unsure := s.CallerCount-s.UnsureCount, s.UnsureCount
	for _, c := range s.Callers[:min(len(s.Callers), CallersPerRow)] {
		if parts = append(parts, caller(c, o)); c.Sure {
			sure--
		} else {
			unsure--
		}
	}
	unresolved := ""
	if s.UnresolvedCount > 0 {
		unresolved = countUnresolved(s.UnresolvedCount)
	}
	if len(parts) == 0 && (unresolved == "" || s.CallerCount > 0) {
		return ""
	} else if len(parts) == 0 {
		return "\n  " + unresolved
	}
	if sure > 0 {
		parts = append(parts, strconv.Itoa(sure)+" more")
	}
	if unsure > 0 {
		parts = append(parts, strconv.Itoa(unsure)+" more unsure")
	}
	if unresolved != "" {
		unresolved = "; " + unresolved
	}
	return "\n  called by " + strings.Join(parts, ", ") + unresolved
}

func countUnresolved(n int) string { return count(n, "unresolved mention") }

func caller(c graph.Caller, o Options) string {
	return name(c.Owner, c.Name) + " " + o.place(c.File, c.Line, c.Line, c.Stale) + doubt(c.Sure, c.Via, "")
}

// doubt marks a reference that is not sure, or that is an implementation.
func doubt(sure bool, via, kind string) string {
	var marks []string
	if !sure {
		marks = append(marks, "unsure")
	}
	if via != "" {
		marks = append(marks, "via "+plain.Cut(via, maxName/2))
	}
	if kind == graph.Implements.String() {
		marks = append(marks, kind)
	}
	if marks == nil {
		return ""
	}
	return " (" + strings.Join(marks, ", ") + ")"
}

func name(owner, name string) string {
	if owner == "" {
		return plain.Cut(name, maxName)
	}
	return plain.Cut(owner, maxName/2) + "." + plain.Cut(name, maxName)
}

// place leaves out the lines of a stale file, which may have moved.
func (o Options) place(file string, start, end int, stale bool) string {
	own := stale && o.Edited != nil && o.Edited(file)
	file = plain.Cut(o.Paths.shown(file), maxPath)
	switch {
	case own:
		return file + " (place unsure)"
	case stale:
		return file + " (stale)"
	case start <= 0:
		return file
	}
	return file + ":" + span(start, end)
}

func span(start, end int) string {
	if end <= start {
		return strconv.Itoa(start)
	}
	return strconv.Itoa(start) + "-" + strconv.Itoa(end)
}
