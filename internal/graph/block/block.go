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
	// Budget bounds the text, in bytes. Quoted source may take it up to QuoteBudget.
	Budget, QuoteBudget int
	// Limit, if set, bounds the definitions that get their range.
	Limit int
	// Brief is for a block below a result, which leaves out the rows that would add little to it.
	Brief bool
	// Continued is for a block that follows another, and needs no frame.
	Continued bool
	// Escaped says that the harness rewrites angle brackets, so that source with those cannot be quoted.
	Escaped bool
	// What the reader knows is left out, and its room is not filled with lesser facts.
	Known answer.Knowledge
	// Edited reports whether the reader has itself changed a file, and so need not be told of that.
	Edited func(file string) bool
}

// A Block is the text and exactly what it lists. It is empty when there is nothing to say.
type Block struct {
	// Symbols are those that the findings are about, and Named counts all the definitions that got their range.
	Symbols []graph.Symbol
	Named   int
	Gaps    []graph.Gap
	Quotes  []answer.Quote
	Text    string
	// Keys identify the facts, and change when those do. Where the agent works makes no difference.
	Keys []string
	// Repeats counts the facts that were left out as known.
	Repeats int
}

// A draft is all that a block could say, and what has been chosen of it.
type draft struct {
	f answer.Findings
	o Options
	// Each of these is in the order of the text.
	rows                 []row
	around, used, cutOff list
	// gaps is how many of the findings' gaps have room, and knownGaps are those of them to leave out.
	gaps      int
	gapKeys   []string
	knownGaps []bool
	// broad is from isBroad, and fitted says that nothing more will be added.
	broad, fitted bool
}

// Write renders as much of the findings as the budget holds, the most useful first.
func Write(f answer.Findings, o Options) Block {
	f.Gaps = slices.DeleteFunc(slices.Clone(f.Gaps), func(g graph.Gap) bool {
		return (g.Kind == graph.Stale || g.Kind == graph.Unindexed) && o.Edited != nil && o.Edited(g.File)
	})
	d := &draft{f: f, o: o, broad: isBroad(&f), knownGaps: make([]bool, len(f.Gaps))}
	for _, g := range f.Gaps[:min(len(f.Gaps), maxGaps)] {
		d.gapKeys = append(d.gapKeys, gapKey(g, o))
	}
	d.addRows()
	d.addLists()
	d.fit()
	repeats := d.dropKnown()
	d.fitted = true
	b := d.block()
	b.Repeats = repeats
	return b
}

// dropKnown takes out what the reader has read or been told, and counts it.
func (d *draft) dropKnown() (repeats int) {
	repeats = d.dropKnownRows() + d.around.dropKnown() + d.used.dropKnown() + d.cutOff.dropKnown()
	for i, key := range d.gapKeys[:d.gaps] {
		if d.knownGaps[i] = d.o.Known.Has(key); d.knownGaps[i] {
			repeats++
		}
	}
	return repeats
}

// block renders what has been chosen.
func (d *draft) block() (b Block) {
	var rows, lists, gaps strings.Builder
	for _, r := range d.inTextOrder() {
		r.write(&b, &rows)
	}
	listed := len(b.Symbols)
	for _, l := range [...]*list{&d.around, &d.used, &d.cutOff} {
		l.write(&b, &lists, d.o)
	}
	d.writeGaps(&b, &gaps)
	if len(b.Keys) == 0 {
		return Block{}
	}
	if d.isUnranked() {
		slices.SortStableFunc(b.Symbols, graph.Compare)
	}
	text := d.heading(listed, b.Named) + rows.String() + lists.String() + gaps.String()
	switch rest, onNextLine := strings.CutPrefix(text, "\n"); {
	case d.o.Continued:
		b.Text = rest
	case onNextLine && (listed > 0 || lists.Len() == 0):
		b.Text = strings.TrimSuffix(frame, " ") + text
	default:
		b.Text = frame + rest
	}
	return b
}
