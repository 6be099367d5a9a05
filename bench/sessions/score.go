package main

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"graphside/internal/harness"
	"graphside/internal/lookup"
)

// A count is one of the things that a replay counts.
type count int

const (
	sessions count = iota
	lookups
	withBlock
	answered
	blockBytes
	outputBytes
	searchesThatWorked
	recognised
	allRows
	rowsShown
	rowsRepeating
	counts
)

type tally [counts]int

func (t *tally) countIf(c count, so bool) {
	if so {
		t[c]++
	}
}

// A history is what an agent had been given before a turn.
type history struct {
	blocks, outputs strings.Builder
	// located holds the names whose line a block gave, shown those whose definition an output held, and edited files.
	located, shown, edited map[string]bool
}

// score counts a session. Steps of one turn are sent together, so none can answer another.
func score(s session, blocks []string, c *checkout) tally {
	t, h := tally{sessions: 1}, &history{located: map[string]bool{}, shown: map[string]bool{}, edited: map[string]bool{}}
	learned := 0
	for i, step := range s.Steps {
		for ; s.Steps[learned].Turn != step.Turn; learned++ {
			h.add(s.Steps[learned], blocks[learned], c)
		}
		if step.Kind == edit {
			continue
		}
		t[lookups]++
		t[blockBytes], t[outputBytes] = t[blockBytes]+len(blocks[i]), t[outputBytes]+len(step.Output)
		t.countIf(withBlock, blocks[i] != "")
		t.countIf(answered, h.answers(step, c))
		if step.Kind == search && hasWorked(step.Output) {
			t[searchesThatWorked]++
			t.countIf(recognised, isRecognised(step))
		}
		for _, r := range rowsOf(blocks[i]) {
			shown := r.isShownIn(step.Output, c)
			t[allRows]++
			t.countIf(rowsShown, shown)
			t.countIf(rowsRepeating, shown && !r.hasMore)
		}
	}
	return t
}

func (h *history) add(s step, block string, c *checkout) {
	h.blocks.WriteString(block)
	h.outputs.WriteString(s.Output)
	for _, file := range s.Files {
		h.edited[file] = true
	}
	for _, m := range definitionInText.FindAllStringSubmatch(s.Output, -1) {
		h.shown[m[1]] = true
	}
	for _, r := range rowsOf(block) {
		h.located[r.name] = h.located[r.name] || r.locates(c)
	}
}

// answers reports whether earlier blocks had made a step needless. The agent's edits are not applied, so
// nothing counts in the files that it has edited.
func (h *history) answers(s step, c *checkout) bool {
	all := func(set map[string]bool, keys []string) bool {
		return len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool { return !set[key] })
	}
	if len(s.Wants) > 0 {
		return all(h.located, s.Wants) && !all(h.shown, s.Wants) && !all(h.edited, s.Scope)
	}
	if s.Read == nil || h.edited[s.Read.file] {
		return false
	}
	// A shorter line, such as "else:", could be quoted from anywhere.
	const telling = 13
	fresh, quoted := 0, 0
	for _, line := range c.between(s.Read.file, s.Read.from, s.Read.to) {
		if line = strings.TrimSpace(line); utf8.RuneCountInString(line) >= telling && !strings.Contains(h.outputs.String(), line) {
			if fresh++; strings.Contains(h.blocks.String(), line) {
				quoted++
			}
		}
	}
	return fresh > 0 && 2*quoted >= fresh
}

var complaint = regexp.MustCompile(`^(rg|[ef]?grep|git|find|xargs|cat|nl|sed|(/\w+/)?(ba|z)?sh|fatal|error|[Uu]sage): `)

// hasWorked is false for an output that holds nothing but complaints.
func hasWorked(output string) bool {
	return output == "" || slices.ContainsFunc(strings.Split(strings.TrimSpace(output), "\n"), func(line string) bool { return !complaint.MatchString(line) })
}

func isRecognised(s step) bool {
	payload, err := s.payload("", path.Dir(recordedRoot))
	if err != nil {
		return false
	}
	ev, _ := harness.Parse(s.Host, payload) // one that fails has no lookups
	return slices.ContainsFunc(ev.Lookups, func(l lookup.Lookup) bool { return l.Kind == lookup.Grep })
}
