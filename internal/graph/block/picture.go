package block

import (
	"sort"
	"strings"

	"graphside/internal/graph"
	"graphside/internal/graph/answer"
	"graphside/internal/graph/diagram"
)

// DrawCallers renders the callers that answer.FindUses found as a diagram, the nearest first.
func DrawCallers(f answer.Findings, o Options, format diagram.Format) Block {
	var callers []graph.Caller
	for _, s := range f.Symbols {
		callers = append(callers, s.Callers...)
	}
	sort.SliceStable(callers, func(i, j int) bool { return callers[i].Hop < callers[j].Hop })
	draw := func(n int) string { return format.Render(picture(f, o, callers[:n], len(callers)-n)) }
	b := Block{Symbols: f.Symbols, Gaps: f.Gaps, Text: draw(len(callers))}
	if len(b.Text) > o.Budget {
		if fitting := sort.Search(len(callers), func(n int) bool { return len(draw(n)) > o.Budget }); fitting > 0 {
			b.Text = draw(fitting - 1)
		} else {
			b.Text = ""
		}
	}
	return b
}

func picture(f answer.Findings, o Options, callers []graph.Caller, cut int) (d diagram.Diagram) {
	for _, s := range f.Symbols {
		d.Add(diagram.Node{Key: s.Handle, Lines: []string{name(s.Owner, s.Name), o.place(s.File, s.Start, s.End, s.Stale)}, Subject: true})
	}
	for _, c := range callers {
		sites := o.entries("", c.File, c.Lines, c.Stale, "")
		place := strings.TrimSpace(sites[0].text)
		if len(sites) > 1 {
			place += ",…"
		}
		d.Add(diagram.Node{Key: c.Handle, Lines: []string{name(c.Owner, c.Name), place}})
		for _, call := range c.Calls {
			d.Edges = append(d.Edges, diagram.Edge{From: c.Handle, To: call.To, Dashed: !call.Sure, Label: strings.Trim(doubt(call.Sure, call.Via, c.Kind), " ()")})
		}
	}
	if cut > 0 {
		d.Notes = append(d.Notes, count(cut, "more caller")+" not drawn; use --all")
	}
	if len(f.Unresolved) > 0 {
		d.Notes = append(d.Notes, countUnresolved(len(f.Unresolved)))
	}
	if len(f.Gaps) > 0 {
		d.Notes = append(d.Notes, "gaps in "+count(len(f.Gaps), "file"))
	}
	if f.AtLeast || f.Cut || f.Settling {
		d.Notes = append(d.Notes, "there may be more callers")
	}
	return d
}
