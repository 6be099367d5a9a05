package block

import (
	"fmt"
	"strconv"
	"strings"

	"graphside/internal/base/plain"
	"graphside/internal/graph"
)

const (
	maxRanges = 4
	caveat    = "; the graph may have other gaps"
)

// writeGaps adds the caveat for a reader that has not had it.
func (d *draft) writeGaps(b *Block, text *strings.Builder) {
	for i, g := range d.f.Gaps[:d.gaps] {
		if !d.knownGaps[i] {
			b.Gaps, b.Keys = append(b.Gaps, g), append(b.Keys, d.gapKeys[i])
		}
	}
	if text.WriteString(gapLines(b.Gaps, len(d.f.Gaps)-d.gaps, d.o.Paths)); len(b.Gaps) > 0 && (!d.fitted || !d.o.Known.Has(caveat)) {
		text.WriteString(caveat)
		b.Keys = append(b.Keys, caveat)
	}
}

// gapsWithCaveat is for a list that was asked for.
func gapsWithCaveat(gaps []graph.Gap, shown int, paths Paths) string {
	if shown == 0 {
		return ""
	}
	return gapLines(gaps[:shown], len(gaps)-shown, paths) + caveat
}

// gapLines writes one line for each cause, with the files that share it.
func gapLines(gaps []graph.Gap, more int, paths Paths) string {
	if len(gaps) == 0 {
		return ""
	}
	var causes []string
	places := map[string][]string{}
	for _, g := range gaps {
		g = g.Moved(paths.shown)
		c := cause(g)
		if places[c] == nil {
			causes = append(causes, c)
		}
		places[c] = append(places[c], gapPlace(g))
	}
	var text strings.Builder
	for _, c := range causes {
		text.WriteString("\ngap: " + strings.Join(places[c], ", ") + " " + c)
	}
	if more > 0 {
		text.WriteString("; " + strconv.Itoa(more) + " more")
	}
	return text.String()
}

func gapKey(g graph.Gap, o Options) string {
	g = g.Moved(o.Known.Path)
	return fmt.Sprintln(g.File, g.Ranges, cause(g))
}

func gapPlace(g graph.Gap) string {
	text, separator := plain.Cut(g.File, maxPath), ":"
	for i, r := range g.Ranges {
		if i == maxRanges {
			return text + ",…"
		}
		text, separator = text+separator+span(r[0], r[1]), ","
	}
	return text
}

func cause(g graph.Gap) string {
	var text string
	switch g.Kind {
	case graph.Partial:
		text = "only partly understood, so the graph may miss what is there"
	case graph.Unresolved:
		return "has " + plain.Cut(g.Detail, maxName) + " in new text, which the graph has not resolved or counted"
	case graph.Stale:
		text = "stale: changed since indexing"
	case graph.Unindexed:
		text = "not indexed"
	case graph.Uncovered:
		text = "in no graph"
	case graph.Separate:
		text = "in another graph, so calls from there are not seen"
	default:
		text = plain.Cut(g.Kind, maxWord) + ", so not in the graph"
	}
	if g.Detail != "" {
		text += " (" + plain.Cut(g.Detail, maxDetail) + ")"
	}
	return text
}
