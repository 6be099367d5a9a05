package block

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"graphside/internal/base/plain"
	"graphside/internal/graph"
	"graphside/internal/graph/diagram"
	"graphside/internal/graph/impact"
)

const (
	maxNote = 300
	forAll  = "use --all or --json"
)

// A Survey is what `augment impact` has found.
type Survey struct {
	impact.Assessment
	// Base is the commit that was compared with.
	Base string
	// Others are the changed files that were not read.
	Others   []string
	Commands []string
}

// AllNotes returns what the graph could not see, apart from its gaps.
func (s Survey) AllNotes(o Options) []string {
	const named = 3
	notes := append([]string{}, s.Notes...)
	var files []string
	for _, file := range s.Others[:min(len(s.Others), named)] {
		files = append(files, o.Paths.shown(file))
	}
	if len(s.Others) > named {
		files = append(files, "…")
	}
	if len(files) > 0 {
		notes = append(notes, count(len(s.Others), "other file")+" changed that no graph reads: "+strings.Join(files, ", "))
	}
	return notes
}

// WriteSurvey keeps its lists within the budget. The commands and the notes are always whole.
func WriteSurvey(s Survey, o Options) string {
	const shortHash = 12
	text := frame + "the working tree against " + s.Base[:min(len(s.Base), shortHash)] + ": " + count(len(s.Changes), "changed definition")
	if len(s.Changes)+len(s.Findings)+len(s.Tests) > 0 {
		text += s.lists(o)
	}
	shown := min(len(s.Gaps), max(maxGaps, o.Budget/maxNote/4))
	text += gapsWithCaveat(s.Gaps, shown, o.Paths)
	for _, note := range s.AllNotes(o) {
		text += "\nnot seen: " + plain.Cut(note, maxNote)
	}
	return text
}

func (s Survey) lists(o Options) string {
	var changes, tests []string
	for _, c := range slices.SortedStableFunc(slices.Values(s.Changes), func(a, b impact.Change) int { return rank(a) - rank(b) }) {
		if changes = append(changes, "\n  "+o.describe(c)); c.Kind != impact.Moved {
			changes[len(changes)-1] += " " + o.place(c.File, c.Line, 0, false)
		}
	}
	for _, t := range s.Tests {
		tests = append(tests, "\n  "+plain.Cut(t.Name, maxName)+" "+o.place(t.File, t.Line, 0, false)+" hop "+strconv.Itoa(t.Hop))
	}
	text, broken := firstOf(changes, o.Budget/4), o
	if broken.Budget = o.Budget / 2; len(s.Findings) == 0 {
		text += "\nno broken line was found"
	} else {
		text += "\n" + fitBreaks(s.Findings, broken, breakStyle{first: "the working tree ", next: "and ", doubts: max(fewDoubts, o.Budget/maxNote), rest: forAll})
	}
	if len(tests) == 0 {
		return text + "\nno test is known to reach the change, which does not show that none does"
	}
	text += "\n" + count(len(tests), "test") + " may reach the change, nearest first; others may too" + firstOf(tests, o.Budget/4)
	for _, command := range s.Commands {
		text += "\nrun: " + command
	}
	return text
}

// rank puts first the changes that other code has to follow.
func rank(c impact.Change) int {
	return 1 + slices.Index([]impact.Kind{impact.Body, impact.Added}, c.Kind)
}

func firstOf(rows []string, room int) string {
	var text strings.Builder
	for i, row := range rows {
		if text.Len()+len(row) > room {
			return text.String() + "\n  " + strconv.Itoa(len(rows)-i) + " more; " + forAll
		}
		text.WriteString(row)
	}
	return text.String()
}

// DrawSurvey draws the changed definitions, with the broken code and the tests that lead to them.
func DrawSurvey(s Survey, o Options, format diagram.Format) string {
	for most := max(len(s.Changes), len(s.Tests), math.MaxInt16); ; most /= 2 {
		if text := format.Render(s.picture(o, most)); len(text) <= o.Budget || most == 1 {
			return text
		}
	}
}

// picture has at most some number of boxes of each kind.
func (s Survey) picture(o Options, most int) (d diagram.Diagram) {
	left := 0
	change := func(c impact.Change) string {
		key := graph.Qualify(c.Owner, cmp.Or(c.NewName, c.Name))
		d.Add(diagram.Node{Key: key, Lines: []string{o.describe(c), o.place(cmp.Or(c.NewFile, c.File), c.Line, 0, false)}, Subject: true})
		return key
	}
	// leadsTo holds the box of each name that a test may be nearest to.
	holders, leadsTo := map[string]bool{}, map[string]string{}
	for _, f := range s.Findings {
		cause := change(f.Cause)
		for i, site := range slices.Concat(f.Broken, f.Unsure) {
			key := fmt.Sprintln(site.File, site.In, cause)
			if holders[key] {
				continue
			} else if holders[key] = true; len(holders) > most {
				left++
				continue
			}
			leadsTo[cmp.Or(site.In, path.Base(site.File))] = key
			d.Add(diagram.Node{Key: key, Lines: []string{cmp.Or(site.In, "top level"), o.place(site.File, site.Line, 0, false)}})
			d.Edges = append(d.Edges, diagram.Edge{From: key, To: cause, Label: site.Why, Dashed: i >= len(f.Broken)})
		}
	}
	for _, c := range s.Changes[:min(len(s.Changes), most)] {
		key := change(c)
		leadsTo[key] = key
	}
	for _, t := range s.Tests[:min(len(s.Tests), most)] {
		key := fmt.Sprintln(t.File, t.Line, t.Name)
		d.Add(diagram.Node{Key: key, Lines: []string{t.Name, o.place(t.File, t.Line, 0, false)}})
		to := cmp.Or(leadsTo[t.Through], t.Through)
		d.Add(diagram.Node{Key: to, Lines: []string{cmp.Or(t.Through, "top level")}})
		d.Edges = append(d.Edges, diagram.Edge{From: key, To: to, Label: "tests, hop " + strconv.Itoa(t.Hop), Dashed: true})
	}
	if left += max(len(s.Changes)-most, 0) + max(len(s.Tests)-most, 0); left > 0 {
		d.Notes = append(d.Notes, strconv.Itoa(left)+" more not drawn; use --all")
	}
	if len(s.Gaps) > 0 {
		d.Notes = append(d.Notes, "gaps in "+count(len(s.Gaps), "file"))
	}
	d.Notes = append(append(d.Notes, s.AllNotes(o)...), "other tests may reach the change too")
	return d
}
