// Package carry takes a file's facts over to its changed text, for as long as no backend has
// resolved that. It knows no language. It drops what has gone, moves what has only shifted,
// doubts what it cannot tell, and lists the names in the new lines as unresolved.
package carry

import (
	"cmp"
	"slices"

	"graphside/internal/graph"
	"graphside/internal/graph/mention"
	"graphside/internal/lookup"
)

// A file's new lines yield no more mentions than this, in all and of one name.
const (
	maxMentions   = 2000
	maxOfEachName = 5
)

// Names are the definitions of the whole project.
type Names interface {
	// NameOf returns "" for an ID that is not known.
	NameOf(graph.ID) string
	CountNamed(name string) int
}

type carrier struct {
	*text
	names Names
	// blind says that the old text is not known, so that each line is new.
	blind bool
	// bound holds the mentions that a definition or a reference accounts for. Line 0 stands for all.
	bound map[graph.Mention]bool
	loose []int32
}

// Over returns what still holds of a file's facts, given its content. The result has no Stamp.
func Over(old *graph.Facts, content []byte, names Names) *graph.Facts {
	f := &graph.Facts{Path: old.Path, Text: graph.Text{Sum: graph.SumOf(content)}, Vias: old.Vias, Gap: old.Gap}
	if old.Gap != nil && old.Gap.Kind != graph.Partial && old.Gap.Kind != graph.Unindexed {
		// No edit brings a file into the graph.
		if old.Gap.Scanned {
			f.Unresolved = mention.All(old.Path, content, func(m graph.Mention) bool { return names.CountNamed(m.Name) > 0 })
		}
		return f
	}
	c := &carrier{text: match(old.Text.Lines, graph.SplitLines(content)), names: names, blind: len(old.Text.Lines) == 0, bound: map[graph.Mention]bool{}}
	defs, fates, places := slices.Clone(old.Defs), make([]fate, len(old.Defs)), make([]int32, len(old.Defs))
	for i := range defs {
		fates[i] = c.place(&defs[i])
	}
	doubtStrays(old.Defs, defs, fates)
	for i, d := range defs {
		if fates[i] != intact {
			d.Audience = graph.AllFiles // the edit may have exported it
		}
		if d.Doubted = fates[i] == doubted; fates[i] != gone {
			if places[i], f.Defs = int32(len(f.Defs)), append(f.Defs, d); c.blind {
				c.bound[graph.Mention{Name: lookup.Bare(d.Name)}] = true
			}
		}
	}
	for _, r := range old.Refs {
		if c.keeps(&r, &defs[r.From], fates[r.From]) {
			r.From = places[r.From]
			f.Refs = append(f.Refs, r)
		}
	}
	for _, m := range old.Unresolved {
		if m.Line = c.moved(m.Line); m.Line > 0 && !c.shut[m.Line] {
			f.Unresolved = append(f.Unresolved, m)
		}
	}
	f.Unseen, f.Gap = c.mentions(), c.gap(old)
	return f
}

// Unread returns the facts of a changed file that cannot be read: all that it had, in doubt.
func Unread(old *graph.Facts) *graph.Facts {
	f := &graph.Facts{Path: old.Path, Defs: slices.Clone(old.Defs), Refs: old.Refs, Vias: old.Vias, Unresolved: old.Unresolved, Gap: old.Gap}
	for i := range f.Defs {
		f.Defs[i].Doubted = true
	}
	if f.Gap == nil || f.Gap.Kind == graph.Partial {
		f.Gap = &graph.Gap{File: f.Path, Kind: graph.Stale, Checked: true}
	}
	return f
}

// keeps gives a reference its present line and certainty, and is false if it has gone.
func (c *carrier) keeps(r *graph.Ref, from *graph.Def, fate fate) bool {
	name, line := lookup.Bare(c.names.NameOf(r.To)), c.moved(r.Line)
	anywhere := func(n int32) bool { return c.was[n] > 0 || c.isNewCode(n) || c.murky[n] }
	if c.blind {
		line = c.find(name, r.Line, r.Line, anywhere)
	}
	switch {
	case fate == gone:
		c.unbind(line)
		return false
	case fate == intact:
		r.Line = line
		return true
	case r.Kind == graph.Implements: // its line need not hold the name
		r.Line, r.Certainty = cmp.Or(line, from.Start), min(r.Certainty, graph.Likely)
		return true
	case fate == doubted:
		c.bound[graph.Mention{Name: name, Line: line}] = true
		return line > 0 || c.find(name, 1, c.last(), anywhere) > 0
	case line > 0 && from.Start <= line && line <= from.End:
		// An edit nearby may have made the name mean one of its namesakes.
		if r.Line = line; c.names.CountNamed(name) > 1 {
			r.Certainty = min(r.Certainty, graph.Likely)
		}
	case r.Line == 0:
		return c.find(name, from.Start, from.End, anywhere) > 0
	default:
		// A line that was rewritten and still holds the name has probably kept its meaning.
		c.unbind(line)
		r.Certainty = min(r.Certainty, graph.Likely)
		r.Line = c.find(name, from.Start, from.End, func(n int32) bool { return (c.isNewCode(n) || c.murky[n]) && (name != from.Name || n != from.Start) })
	}
	if r.Line > 0 {
		c.bound[graph.Mention{Name: name, Line: r.Line}] = true
	}
	return r.Line > 0
}

// unbind has the names on an old line listed, since the code around it is no longer known.
func (c *carrier) unbind(line int32) {
	if line > 0 {
		c.loose = append(c.loose, line)
	}
}

func (c *carrier) mentions() (all []graph.Mention) {
	counts := map[string]int{}
	slices.Sort(c.loose)
	for n := int32(1); n <= c.last() && len(all) < maxMentions; n++ {
		if _, loose := slices.BinarySearch(c.loose, n); !loose && !c.isNewCode(n) {
			continue
		}
		for word := range mention.Words(c.line(n)) {
			m := graph.Mention{Name: string(word), Line: n}
			if !c.bound[m] && !c.bound[graph.Mention{Name: m.Name}] && counts[m.Name] < maxOfEachName && c.names.CountNamed(m.Name) > 0 {
				all, c.bound[m] = append(all, m), true
				counts[m.Name]++
			}
		}
	}
	return all
}

// gap names the new lines, which may hold definitions. With none, an old gap only moves.
func (c *carrier) gap(old *graph.Facts) *graph.Gap {
	stale := &graph.Gap{File: old.Path, Kind: graph.Stale, Checked: true}
	switch {
	case old.Gap != nil && old.Gap.Kind == graph.Unindexed:
		return old.Gap
	case c.blind:
		return stale
	}
	if stale.Ranges = c.newRanges(); len(stale.Ranges) > 0 {
		return stale
	} else if old.Gap == nil {
		return nil
	}
	moved := *old.Gap
	moved.Ranges = nil
	for _, r := range old.Gap.Ranges {
		from, to := c.moved(int32(r[0])), c.moved(int32(r[1]))
		if from == 0 || to < from {
			return stale
		}
		moved.Ranges = append(moved.Ranges, [2]int{int(from), int(to)})
	}
	return &moved
}
