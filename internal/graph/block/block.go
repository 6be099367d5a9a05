// Package block writes findings as the bounded text that is appended to a tool's result.
package block

import (
	"slices"
	"strings"

	"graphside/internal/graph"
	"graphside/internal/graph/answer"
)

const maxGaps = 8

// CallerRows is how many of the first rows name callers, and CallersPerRow how many each.
const (
	CallerRows    = 3
	CallersPerRow = 2
)

// Options says how to write a block.
type Options struct {
	// Graph names the graphs that answered.
	Graph string
	Paths Paths
	// Live says that degrees are the server's raw ones, and that reach is unknown.
	Live bool
	// Budget bounds the text, in bytes.
	Budget int
	// Given reports whether the reader already has the row or gap with this key.
	// Those are left out, and their room is not filled with lesser ones.
	Given func(key string) bool
	// Edited reports whether the reader has itself changed a file, and so need not be told of that.
	Edited func(file string) bool
}

// A Block is the text and exactly what it lists. It is empty when there is nothing to say.
type Block struct {
	Symbols []graph.Symbol
	Gaps    []graph.Gap
	Text    string
	// Keys identify the rows and gaps, and change when those do. Where the agent works makes no difference.
	Keys []string
	// Repeats counts the rows and gaps that were left out as already given.
	Repeats int
}

// Write renders as much of the findings as the budget holds, the most useful first.
func Write(f answer.Findings, o Options) Block {
	f.Gaps = slices.DeleteFunc(slices.Clone(f.Gaps), func(g graph.Gap) bool {
		return (g.Kind == graph.Stale || g.Kind == graph.Unindexed) && o.Edited != nil && o.Edited(g.File)
	})
	rows, gaps := fit(f, o)
	var b Block
	fresh := func(key string) bool {
		if o.Given != nil && o.Given(key) {
			b.Repeats++
			return false
		}
		b.Keys = append(b.Keys, key)
		return true
	}
	var body strings.Builder
	for i, r := range rows {
		if r.line != "" && fresh(symbolKey(f.Symbols[i], o)) {
			b.Symbols = append(b.Symbols, f.Symbols[i])
			body.WriteString(r.line + r.callers)
		}
	}
	earlier := b.Repeats
	for _, g := range gaps {
		if fresh(gapKey(g, o.Paths)) {
			b.Gaps = append(b.Gaps, g)
		}
	}
	if len(b.Keys) > 0 {
		b.Text = heading(f, o, len(b.Symbols), earlier) + body.String() + gapLines(b.Gaps, len(f.Gaps)-len(gaps), o.Paths)
	}
	return b
}

// A row is a symbol's lines. One that did not fit has none.
type row struct{ line, callers string }

// fit spends the budget in order of worth: the exact name, the best row, the first gap,
// the best row's callers, the other rows, the other gaps, the other callers.
func fit(f answer.Findings, o Options) ([]row, []graph.Gap) {
	rows := make([]row, len(f.Symbols))
	room := o.Budget - len(heading(f, o, len(rows), 0))
	if o.Given != nil {
		room -= len(givenEarlier(len(rows)))
	}
	spend := func(slot *string, text string) bool {
		if len(text) > room {
			return false
		}
		*slot, room = text, room-len(text)
		return true
	}
	addRow := func(i int) bool { return rows[i].line != "" || spend(&rows[i].line, symbolLine(f.Symbols[i], o)) }
	addCallers := func(i int) {
		if i < len(rows) && rows[i].line != "" {
			spend(&rows[i].callers, callersLine(f.Symbols[i], o))
		}
	}
	gaps, gapBytes := 0, 0
	addGaps := func(most int) {
		for n := min(most, len(f.Gaps)); n > gaps; n-- {
			if size := len(gapLines(f.Gaps[:n], len(f.Gaps)-n, o.Paths)); size-gapBytes <= room {
				room, gaps, gapBytes = room-(size-gapBytes), n, size
			}
		}
	}

	ranked := len(rows) > 0 && addRow(f.Pinned) && addRow(0)
	addGaps(1)
	addCallers(0)
	for i := 1; ranked && i < len(rows); i++ {
		ranked = addRow(i)
	}
	addGaps(maxGaps)
	for i := 1; i < CallerRows; i++ {
		addCallers(i)
	}
	return rows, slices.Clone(f.Gaps[:gaps])
}
