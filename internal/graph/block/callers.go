package block

import (
	"strconv"

	"graphside/internal/base/plain"
	"graphside/internal/graph"
	"graphside/internal/graph/answer"
)

// WriteCallers renders what answer.FindCallers found: one symbol and its callers by hop,
// or up to limit candidates for an ambiguous name.
func WriteCallers(f answer.Findings, o Options, limit int) Block {
	if len(f.Symbols) == 0 {
		return Write(f, o)
	}
	if len(f.Symbols) > 1 {
		s := f.Symbols[0]
		advice := "\nambiguous: name one as Owner.Name, FILE:Name or FILE:LINE:Name, such as " +
			plain.Cut(o.Paths.shown(s.File), maxPath) + ":" + strconv.Itoa(s.Start) + ":" + plain.Cut(s.Name, maxName)
		f.Symbols, f.Pinned, f.Gaps = f.Symbols[:min(len(f.Symbols), limit)], 0, nil
		o.Budget -= len(advice)
		b := Write(f, o)
		if b.Text != "" {
			b.Text += advice
		}
		return b
	}

	s := f.Symbols[0]
	b := Block{Symbols: f.Symbols, Gaps: f.Gaps[:min(len(f.Gaps), maxGaps, o.Budget/400)]}
	b.Text = frame + "callers (" + o.Graph + ")"
	if f.Settling {
		b.Text += settling
	}
	b.Text += symbolLine(s, o)
	tail := unresolvedLines(f.Unresolved, o) + gapLines(b.Gaps, len(f.Gaps)-len(b.Gaps), o.Paths)
	if f.AtLeast {
		b.Text += "\nsome projects here did not answer, so there may be more"
	}
	if len(s.Callers) == 0 {
		b.Text += "\nno call is recorded, which does not show that there is none"
	}
	rest := func(listed int) string { return "\n" + strconv.Itoa(len(s.Callers)-listed) + " more in --json" }
	for i, c := range s.Callers {
		line := "\n  " + caller(c, o)
		if i == 0 || c.Hop != s.Callers[i-1].Hop {
			line = "\nhop " + strconv.Itoa(c.Hop) + line
		}
		if len(b.Text)+len(line)+len(rest(0))+len(tail) > o.Budget {
			b.Text += rest(i)
			break
		}
		b.Text += line
	}
	if b.Text += tail; len(b.Text) > o.Budget {
		return Block{}
	}
	return b
}

// unresolvedLines lists places by file, in no more than a third of the budget.
func unresolvedLines(places []graph.Place, o Options) (text string) {
	if len(places) == 0 {
		return ""
	}
	text = "\n" + countUnresolved(len(places)) + ", where the name may mean this definition"
	for i, p := range places {
		next := "," + strconv.Itoa(p.Line)
		if i == 0 || p.File != places[i-1].File {
			next = "\n  " + o.place(p.File, p.Line, p.Line, false)
		}
		if len(text)+len(next) > o.Budget/3 {
			return text + "\n  " + strconv.Itoa(len(places)-i) + " more in --json"
		}
		text += next
	}
	return text
}
