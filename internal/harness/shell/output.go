package shell

import (
	"path"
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
}

// Lookups returns the script's lookups, each with its result where the output shows it.
// A command that failed has none, but to find no match is no failure.
func (s *Script) Lookups(out Output) []lookup.Lookup {
	if s.steps == nil || s.failed(out.Exit) {
		return nil
	}
	text, complaint := withoutComplaints(hits.Plain(out.Text))
	if complaint == fatal || complaint == warning && out.Exit != 0 {
		return nil
	}
	var lookups []lookup.Lookup
	for _, part := range s.parts(text) {
		blank := strings.TrimSpace(part.text) == ""
		if blank {
			part.text = "" // or each step would read through it again
		}
		for i, st := range part.steps {
			// A step after && may never have run, unless an echo or its output shows that it did.
			if st.guarded && (i > 0 || !part.marked) && (blank || out.Exit > 0 && st.Kind != lookup.Grep) {
				continue
			}
			var located bool
			if st.Dir, located = s.locate(st.Dir); !located || st.Kind == "" {
				continue
			}
			ownsOutput := blank || len(part.steps) == 1 && !part.mixed
			if st.Kind != lookup.Read {
				lookups = st.appendSearch(lookups, part.text, ownsOutput, complaint, out.Exit)
			} else if complaint < warning && !blank && (ownsOutput || !st.muted) {
				lookups = st.appendReads(lookups, ownsOutput)
			}
			if len(lookups) >= MaxLookups {
				return lookups[:MaxLookups]
			}
		}
	}
	return lookups
}

func (s *Script) failed(exit int) bool {
	return exit != 0 && exit != ExitUnknown && (s.status != noMatch || exit != 1 && exit != exitXargs)
}

// appendReads adds a lookup for each file and span. The result is left unknown when
// the output may be another step's.
func (s *step) appendReads(lookups []lookup.Lookup, ownsOutput bool) []lookup.Lookup {
	for _, file := range s.Paths {
		for _, part := range s.spans {
			if len(lookups) == MaxLookups {
				return lookups
			}
			l := hits.Read(s.Dir, file, part.from, part.to)
			if !ownsOutput {
				l.Result = nil
			}
			lookups = append(lookups, l)
		}
	}
	return lookups
}

// appendSearch adds the lookup of a search or a listing, unless the output casts doubt on it.
func (s *step) appendSearch(lookups []lookup.Lookup, text string, ownsOutput bool, complaint severity, exit int) []lookup.Lookup {
	if ownsOutput && !s.opaque {
		if s.bytes > 0 && len(text) >= s.bytes {
			text = text[:strings.LastIndexByte(text[:s.bytes], '\n')+1]
			s.filtered = true
		}
		s.Result = s.format.Parse(text)
	}
	if s.Result == nil || len(s.Result.Hits) == 0 {
		if complaint == warning {
			return lookups
		}
		if complaint == remark || s.filtered || s.muted && exit != 1 {
			s.Result = nil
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

// A part is a stretch of the output, with the steps that may have printed it.
type part struct {
	steps  []step
	text   string
	marked bool // an echo's line stands before it
	mixed  bool // echoes are in it too
}

// parts cuts the output at the lines that the script's echoes printed.
func (s *Script) parts(text string) []part {
	expected := map[string]int{}
	for i := range s.steps {
		if marker := s.steps[i].marker; marker != "" {
			expected[marker]++
		}
	}
	whole := []part{{steps: s.steps, text: text, mixed: len(expected) > 0}}
	if len(expected) == 0 {
		return whole
	}
	found, offset := map[string][]span{}, 0
	for line := range strings.Lines(text) {
		if marker := strings.TrimSpace(line); expected[marker] > 0 {
			if found[marker] = append(found[marker], span{offset, offset + len(line)}); len(found[marker]) > expected[marker] {
				return whole
			}
		}
		offset += len(line)
	}
	parts, start := []part{{}}, 0
	for _, st := range s.steps {
		last, at := &parts[len(parts)-1], found[st.marker]
		switch {
		case st.marker == "":
			last.steps = append(last.steps, st)
		case len(at) == 0: // it did not run
		case len(at) != expected[st.marker] || at[0].from < start:
			return whole
		default:
			last.text, start = text[start:at[0].from], at[0].to
			found[st.marker] = at[1:]
			expected[st.marker]--
			parts = append(parts, part{marked: true})
		}
	}
	parts[len(parts)-1].text = text[start:]
	return parts
}
