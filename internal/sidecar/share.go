package sidecar

import (
	"strings"

	"graphside/internal/graph/answer"
	"graphside/internal/graph/block"
	"graphside/internal/lookup"
)

// Searches in one command share the budget, but a block needs about this many bytes.
const leastShare = 300

// An allowance is what an event's blocks may still take. withQuotes is never less than bytes.
type allowance struct{ names, bytes, withQuotes int }

// spend counts the line feed that joins two blocks.
func (a *allowance) spend(names, bytes, quoted int) {
	a.names, a.withQuotes = a.names-names, a.withQuotes-bytes-quoted-1
	a.bytes = min(a.bytes-bytes-1, a.withQuotes)
}

// share sets the bounds of a block that some others with rows will follow.
func (a allowance) share(o *block.Options, others int) {
	o.Limit = max(a.names/(others+1), 1)
	o.Budget, o.QuoteBudget = max(a.bytes/(others+1), min(a.bytes, leastShare)), a.withQuotes-others*leastShare
}

// writeBlocks writes the findings in turn, and keeps room for the gaps of the later ones.
func writeBlocks(found []finding, agent *learner, left allowance) (text string, repeats int) {
	kept := roomForGaps(found, left.bytes/2)
	for _, bytes := range kept {
		left.bytes, left.withQuotes = left.bytes-bytes, left.withQuotes-bytes
	}
	var texts []string
	for i, f := range found {
		others := 0
		for _, later := range found[i+1:] {
			others += min(len(later.Symbols), 1)
		}
		left.share(&f.opts, others)
		f.opts.Budget, f.opts.Continued = f.opts.Budget+kept[i], len(texts) > 0
		left.bytes, left.withQuotes = left.bytes+kept[i], left.withQuotes+kept[i]
		if left.names == 0 {
			f.Findings = answer.Findings{Gaps: f.Gaps}
		}
		b := block.Write(f.Findings, f.opts)
		agent.learn(f.Lookup, f.Root, b)
		if repeats += b.Repeats; b.Text != "" {
			texts = append(texts, b.Text)
			left.spend(b.Named, min(len(b.Text), f.opts.Budget), max(len(b.Text)-f.opts.Budget, 0))
		}
	}
	return strings.Join(texts, "\n"), repeats
}

// roomForGaps divides some bytes among the findings after the first. Reads come first, since their gaps are in the agent's hands.
func roomForGaps(found []finding, bytes int) []int {
	kept := make([]int, len(found))
	for _, isRead := range [...]bool{true, false} {
		for i, f := range found {
			if i > 0 && len(f.Gaps) > 0 && (f.Kind == lookup.Read) == isRead {
				f.opts.Budget, f.opts.Continued = min(bytes-1, leastShare), true
				if text := block.Write(answer.Findings{Gaps: f.Gaps}, f.opts).Text; text != "" {
					kept[i] = len(text) + 1
					bytes -= kept[i]
				}
			}
		}
	}
	return kept
}
