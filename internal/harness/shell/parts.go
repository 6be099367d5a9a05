package shell

import (
	"cmp"
	"slices"
	"strings"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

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

// withoutDirs takes each pwd off the start of a part, with its line.
func (p part) withoutDirs() part {
	for len(p.steps) > 0 && p.steps[0].printsDir && !p.steps[0].guarded && scope.IsAbs(p.text) {
		_, p.text, _ = strings.Cut(p.text, "\n")
		p.steps = p.steps[1:]
	}
	return p
}

// shares returns the result of each search in a part that several steps printed, as far as the
// layout of the lines and the patterns tell whose they are. It is nil if they do not.
func (p part) shares() []*lookup.Result {
	if len(p.steps) > MaxLookups {
		return nil
	}
	var first *step
	alike, numbered, piped := true, true, false
	for i := range p.steps {
		st := &p.steps[i]
		if !st.printsPlainly() {
			return nil
		}
		if !st.showsMatches() {
			alike = false
			continue
		}
		if first = cmp.Or(first, st); st.Dir != first.Dir || st.format.Numbered != first.format.Numbered {
			return nil
		}
		alike = alike && sameLayout(&st.format, &first.format)
		numbered, piped = st.format.Numbered, piped || st.format.Gutter || st.format.Origin != hits.Origin{}
	}
	if first == nil {
		return nil
	}
	results := make([]*lookup.Result, len(p.steps))
	for i := range p.steps {
		if st := &p.steps[i]; st.showsMatches() {
			list, ok := st.format.ParseShared(st.Lookup, p.text, alike || numbered && !piped)
			if !ok {
				return nil
			}
			results[i] = list.Result(false)
		}
	}
	if alike {
		return results
	}
	return p.undisputed(results)
}

// undisputed leaves out the results that share a line which names no file, if they searched different files.
func (p part) undisputed(results []*lookup.Result) []*lookup.Result {
	kept, owners := slices.Clone(results), map[int][]int{}
	for i, r := range results {
		if r == nil || r.Hits[0].File != "" {
			continue
		}
		for _, hit := range r.Hits {
			for _, other := range owners[hit.Line] {
				if !slices.Equal(p.steps[i].format.Operands, p.steps[other].format.Operands) {
					kept[i], kept[other] = nil, nil
				}
			}
			if !slices.Contains(owners[hit.Line], i) {
				owners[hit.Line] = append(owners[hit.Line], i)
			}
		}
	}
	return kept
}

func (s *step) showsMatches() bool { return s.Kind == lookup.Grep && s.format.Mode == hits.Matches }

// printsPlainly reports whether none of a step's lines could pass for a match that it is not.
func (s *step) printsPlainly() bool {
	if s.Kind == "" {
		return s.tame || s.marker != ""
	}
	f := &s.format
	return !s.opaque && s.ownParser == nil && !s.hasHeadings && s.bytes == 0 && !f.Partial && !f.Column && !f.Null
}

func sameLayout(a, b *hits.Format) bool {
	return a.Naming == b.Naming && a.Origin == b.Origin && a.Gutter == b.Gutter && a.GutterOrigin == b.GutterOrigin &&
		slices.Equal(a.Operands, b.Operands)
}
