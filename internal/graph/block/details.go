package block

import (
	"slices"
	"strconv"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// A row names no more of its hits than this, and from no more files.
const (
	hitsPerRow  = 8
	filesPerRow = 3
)

// hitsLine says which of the result's lines mean a symbol, and not one of its namesakes.
func hitsLine(s graph.Symbol, o Options) string {
	if s.Trace == nil || len(s.Trace.Hits) == 0 {
		return ""
	}
	var parts []string
	rest := s.Trace.Hits
	for room := hitsPerRow; len(rest) > 0 && room > 0 && len(parts) < filesPerRow; {
		first := rest[0]
		text := o.place(first.File, first.Line, 0, false)
		for rest, room = rest[1:], room-1; len(rest) > 0 && room > 0 && rest[0].File == first.File && rest[0].Sure == first.Sure; room-- {
			text, rest = text+","+strconv.Itoa(rest[0].Line), rest[1:]
		}
		parts = append(parts, text+doubt(first.Sure, "", ""))
	}
	if len(rest) > 0 {
		parts = append(parts, strconv.Itoa(len(rest))+" more")
	}
	return "\n  meant at " + strings.Join(parts, ", ")
}

// callersLine names the first of the callers that the result does not show, and counts the others.
func callersLine(s graph.Symbol, o Options) string {
	lead, named := "called by ", s.Callers[:min(len(s.Callers), CallersPerRow)]
	sure, unsure := s.CallerCount-s.UnsureCount, s.UnsureCount
	var parts []string
	if t := s.Trace; t != nil && t.SureShown+t.UnsureShown > 0 {
		lead, sure, unsure = "also called by ", sure-t.SureShown, unsure-t.UnsureShown
		// Tests must not outweigh the callers that the result shows.
		if t.OnlyTestsLeft && slices.ContainsFunc(t.Hits, func(hit graph.Site) bool { return !language.IsTest(hit.File) }) {
			parts, named, sure, unsure = []string{strconv.Itoa(sure+unsure) + " in tests" + doubt(unsure == 0, "", "")}, nil, 0, 0
		}
	}
	if o.Brief && len(named) > 1 && language.IsTest(named[1].File) {
		named = named[:1] // one test shows where the others are
	}
	for _, c := range named {
		if parts = append(parts, caller(c, o)); c.Sure {
			sure--
		} else {
			unsure--
		}
	}
	if len(named) == 0 && sure+unsure > 0 {
		return "" // the user does not want to hear of them
	}
	if sure > 0 {
		parts = append(parts, strconv.Itoa(sure)+" more")
	}
	if unsure > 0 {
		parts = append(parts, strconv.Itoa(unsure)+" more unsure")
	}
	var clauses []string
	if len(parts) > 0 {
		clauses = append(clauses, lead+strings.Join(parts, ", "))
	}
	if s.UnresolvedCount > 0 {
		clauses = append(clauses, countUnresolved(s.UnresolvedCount))
	}
	if clauses == nil {
		return ""
	}
	return "\n  " + strings.Join(clauses, "; ")
}

func countUnresolved(n int) string { return count(n, "unresolved mention") }

func caller(c graph.Caller, o Options) string {
	return name(c.Owner, c.Name) + " " + o.place(c.File, c.Line, c.Line, c.Stale) + doubt(c.Sure, c.Via, "")
}
