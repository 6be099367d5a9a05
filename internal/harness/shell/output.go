package shell

import (
	"path"
	"slices"
	"strings"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// ExitUnknown is the exit status of a command whose harness reports none.
const ExitUnknown = -1

// exitXargs is how xargs ends when the grep that it ran found nothing in some files.
const exitXargs = 123

// Output is what a command printed, on both streams, and how it ended.
type Output struct {
	Text string
	Exit int
	// Truncated says that the model was shown less than Text.
	Truncated bool
}

// An outcome is what the whole output says of how a command went.
type outcome struct {
	exit      int
	complaint severity
	failed    bool // by its status, where to find no match is no failure
	unseen    bool // the model was shown less than the text
	truncated bool // a note in the text says that lines are missing
}

// Lookups returns the script's lookups, each with its result where the output shows it.
// Of a command that failed, it returns only the searches and listings that still found something.
func (s *Script) Lookups(out Output) []lookup.Lookup {
	if s.steps == nil {
		return nil
	}
	o := outcome{exit: out.Exit, failed: s.failed(out.Exit), unseen: out.Truncated}
	text := hits.Plain(out.Text)
	if s.erred != nil && s.erred(text) {
		return nil
	}
	text, o.truncated = hits.CutHeader(text)
	if text, o.complaint = withoutComplaints(text); o.complaint == fatal || o.complaint == failure && out.Exit != 0 {
		return nil
	}
	if slices.ContainsFunc(s.steps, func(st step) bool { return st.Kind == lookup.Read }) {
		o.truncated = o.truncated || hits.SaysTruncated(text)
	}
	for i := range s.steps {
		s.steps[i].spellIn(s.style)
	}
	var lookups []lookup.Lookup
	for _, part := range s.parts(text) {
		if lookups = s.appendPart(lookups, part.withoutDirs(), o); len(lookups) >= MaxLookups {
			return lookups[:MaxLookups]
		}
	}
	return lookups
}

// spellIn has a step read the paths in its arguments and its output in this style.
func (s *step) spellIn(style scope.Style) {
	s.format.Style = style
	for i, p := range s.format.Operands {
		s.format.Operands[i] = style.Pattern(p)
	}
	for i, p := range s.Paths {
		if s.Paths[i] = style.Pattern(p); s.Kind == lookup.Read {
			s.Paths[i] = style.Slashed(p)
		}
	}
}

func (s *Script) failed(exit int) bool {
	return exit != 0 && exit != ExitUnknown && (s.status != noMatch || exit != 1 && exit != exitXargs)
}

func (s *Script) appendPart(lookups []lookup.Lookup, p part, o outcome) []lookup.Lookup {
	blank := strings.TrimSpace(p.text) == ""
	if blank {
		p.text = "" // or each step would read through it again
	}
	ownsOutput := blank || len(p.steps) == 1 && !p.mixed
	var shares []*lookup.Result
	if !ownsOutput {
		shares = p.shares()
	}
	foundHits := false // by the last search, so that what follows it after && has run
	for i := 0; i < len(p.steps) && len(lookups) < MaxLookups; i++ {
		st := p.steps[i]
		// A step after && may never have run, unless an echo or its output shows that it did.
		doubted := st.guarded && (i > 0 || !p.marked)
		if doubted && (blank || o.exit > 0 && st.Kind != lookup.Grep) {
			continue
		}
		var located bool
		if st.Dir, located = s.locate(st.Dir); !located || st.Kind == "" {
			foundHits = foundHits && st.tame
			continue
		}
		switch {
		case st.Kind != lookup.Read:
			if ownsOutput {
				st.parse(p.text)
			} else if shares != nil {
				st.Result = shares[i]
			}
			foundHits = st.Result != nil && len(st.Result.Hits) > 0
			lookups = st.appendSearch(lookups, foundHits, o)
		case o.failed || o.complaint >= warning || blank:
		case ownsOutput:
			lookups = st.appendReads(lookups, p.text, o)
		case !st.muted:
			st.Inexact = st.Inexact || doubted && o.exit != 0 && !foundHits || o.complaint == remark
			lookups = st.appendReads(lookups, "", o)
		}
	}
	return lookups
}

// appendReads adds a lookup for each file and span. text is empty if the output may be
// another step's, and the result is then left unknown.
func (s *step) appendReads(lookups []lookup.Lookup, text string, o outcome) []lookup.Lookup {
	spans, inexact := s.spans, s.Inexact || o.truncated || o.unseen
	if inexact && !o.unseen && s.format.Gutter && !s.format.Partial {
		var runs []span
		for from, to := range s.format.Runs(text) {
			runs = append(runs, span{from, to})
		}
		if len(runs) > 0 && len(runs) <= MaxLookups {
			spans, inexact = runs, false
		}
	}
	for _, file := range s.Paths {
		for _, part := range spans {
			if len(lookups) == MaxLookups {
				return lookups
			}
			l := hits.Read(s.Dir, file, part.from, part.to)
			if l.Inexact = inexact; text == "" {
				l.Result = nil
			}
			lookups = append(lookups, l)
		}
	}
	return lookups
}

// parse sets the result of a search or a listing that printed text.
func (s *step) parse(text string) {
	if s.opaque {
		return
	}
	if s.bytes > 0 && len(text) >= s.bytes {
		text = text[:strings.LastIndexByte(text[:s.bytes], '\n')+1]
		s.filtered = true
	}
	if s.ownParser != nil {
		s.Result = s.ownParser(s.Lookup, text)
	} else {
		s.Result = s.format.ParseSearch(s.Lookup, text)
	}
}

// appendSearch adds the lookup of a search or a listing, unless the output casts doubt on it.
func (s *step) appendSearch(lookups []lookup.Lookup, foundHits bool, o outcome) []lookup.Lookup {
	switch {
	case !foundHits && (o.failed || o.complaint >= warning):
		return lookups
	case o.failed && o.complaint != warning && !s.muted && !s.format.Numbered:
		return lookups // a message that we do not know may have been taken for a hit
	case !foundHits && (o.complaint == remark || o.truncated || s.filtered || s.muted && o.exit != 1):
		s.Result = nil
	case foundHits && o.unseen:
		s.Result.Unseen = true
		for i := range s.Result.Hits {
			s.Result.Hits[i].Before, s.Result.Hits[i].After = 0, 0
		}
	}
	if s.narrowed && !s.scopeToHits() {
		return lookups
	}
	return append(lookups, s.Lookup)
}

// scopeToHits replaces a scope that is too wide with the files that the output names.
func (s *step) scopeToHits() bool {
	if s.Result == nil {
		return false
	}
	s.Paths, s.Include, s.Exclude = nil, nil, nil
	seen := map[string]bool{"": true}
	for _, hit := range s.Result.Hits {
		// A listed name with no extension may be a directory, which would stand for all below it.
		if !seen[hit.File] && (s.Kind == lookup.Grep || strings.Contains(path.Base(hit.File)[1:], ".")) {
			seen[hit.File] = true
			s.Paths = append(s.Paths, scope.Literal(hit.File))
		}
	}
	return len(s.Paths) > 0 && len(s.Paths) <= maxPaths
}
