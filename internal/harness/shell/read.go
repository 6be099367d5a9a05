package shell

import (
	"slices"
	"strings"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/lookup"
)

// A span is a range of lines. Zero leaves an end open.
type span struct{ from, to int }

func readFile(c call) (step, bool) {
	v, ok := readView(c)
	if len(v.files) == 0 {
		v.files = c.input
	}
	operands, local := patterns(v.files)
	if !ok || !local || len(v.files) == 0 || len(operands) < len(v.files) {
		return step{}, false
	}
	s := step{Lookup: lookup.Lookup{Kind: lookup.Read}, spans: []span{{}}, format: hits.Format{Operands: operands}}
	// The files of a glob are not known, so they can be searched but give no read.
	if !slices.ContainsFunc(v.files, func(w word) bool { return w.glob != "" }) {
		for _, file := range v.files {
			s.Paths = append(s.Paths, file.text)
		}
	}
	// head and tail count the lines of each file, and the others count across files.
	several := len(s.Paths) != 1
	s.format.Origin.Unknown = several && c.name != "head" && c.name != "tail"
	ok = s.narrow(v)
	s.format.Origin.Unknown = s.format.Origin.Unknown || several
	return s, ok
}

// readByGrep returns the read that a grep for every line of one file is.
func readByGrep(a arguments) (step, bool) {
	if len(a.operands) != 2 || a.operands[0].text != "" && a.operands[0].text != "^" || !hits.HasExtension(a.operands[1].text) ||
		slices.ContainsFunc(a.flags, func(f flag) bool { return f.role != numbered }) {
		return step{}, false
	}
	s, ok := readFile(call{name: "cat", input: a.operands[1:]})
	s.format.Partial = len(a.flags) > 0
	return s, ok
}

// pipeRead changes a read into what the command c makes of its lines.
func (s *step) pipeRead(c call) (status, bool) {
	switch c.name {
	case "less", "more":
		return visibleError, true
	case "cut":
		s.Inexact, s.format.Partial = true, true
		return visibleError, true
	case "grep", "egrep", "fgrep", "rg":
		if s.searchShown(c) {
			return noMatch, true
		}
		f, ok := readFilter(c)
		s.Inexact = true
		s.format.Partial = s.format.Partial || !f.keepsLines()
		return noMatch, ok && !f.opaque && f.format.Mode == hits.Matches
	}
	v, ok := readView(c)
	return visibleError, ok && len(v.files) == 0 && s.narrow(v)
}

// origin returns where in its file the text of a read starts.
func (s *step) origin() hits.Origin {
	if s.Inexact || s.format.Origin.Unknown || len(s.spans) > 1 {
		return hits.Origin{Unknown: true}
	}
	return hits.Origin{Skipped: max(s.spans[0].from-1, 0)}
}

// narrow leaves of a read what v lets through. It fails if that is nothing.
func (s *step) narrow(v view) bool {
	outer, origin, f := s.spans[0], s.origin(), &s.format
	f.Partial = f.Partial || v.altered || v.bytes > 0 || v.gutter && f.Gutter
	if v.gutter {
		f.Gutter = true
		f.GutterOrigin = hits.Origin{Skipped: origin.Skipped + v.numbers.Skipped, Unknown: origin.Unknown || v.numbers.Unknown}
	}
	switch {
	case v.showsAll():
	case origin.Unknown, v.last > 0 && outer.to == 0:
		s.Inexact = true
	case v.last > 0:
		// If the file ends before the span does, earlier lines are shown too.
		s.spans[0].from, f.Origin.Unknown = max(outer.to-v.last+1, outer.from, 1), true
	default:
		s.spans, s.Inexact = outer.parts(v.spans), v.inexact
	}
	return len(s.spans) > 0
}

// parts returns the lines of the file that spans, which count from the start of s, stand for.
func (s span) parts(spans []span) []span {
	kept, skipped := spans[:0], max(s.from-1, 0)
	for _, inner := range spans {
		part := s
		if inner.from > 0 {
			part.from = skipped + inner.from
		}
		if inner.to > 0 && (s.to == 0 || skipped+inner.to < s.to) {
			part.to = skipped + inner.to
		}
		if part.to == 0 || part.from <= part.to {
			kept = append(kept, part)
		}
	}
	return kept
}

// searchShown turns s, a read, into the search c of the lines that it shows.
func (s *step) searchShown(c call) bool {
	c.input, c.piped = globWords(s.format.Operands), true
	found, ok := tool(c.name)(c)
	if !ok || found.Kind != lookup.Grep {
		return false
	}
	found.Dir, found.guarded, found.muted = s.Dir, s.guarded, s.muted
	found.Include, found.Exclude, found.narrowed = nil, nil, false
	f := &found.format
	found.opaque = found.opaque || s.format.Partial || f.Naming == hits.Named || f.Mode == hits.Files
	f.Origin, f.Gutter, f.GutterOrigin = s.origin(), s.format.Gutter, s.format.GutterOrigin
	f.Scattered = f.Scattered || f.Origin.Unknown
	// A line may match outside the span, or match ^ only without its number.
	found.filtered = s.Inexact || len(s.spans) > 1 || s.spans[0] != span{} ||
		f.Gutter && slices.ContainsFunc(found.Patterns, func(p string) bool { return strings.Contains(p, "^") })
	*s = found
	return true
}
