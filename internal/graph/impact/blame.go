package impact

import (
	"slices"

	"graphside/internal/graph"
)

// blame gives each diagnostic to the change that explains it. It returns a finding for each change, and one for none.
func (q Question) blame(caused []Caused, changes []Change) []Finding {
	findings := make([]Finding, len(changes)+1)
	var suspects []int
	for i, c := range changes {
		if findings[i].Cause = c; c.mayBreak() || len(changes) == 1 && c.Kind == Body {
			suspects = append(suspects, i)
		}
	}
	var file string
	var lines [][]byte
	for _, c := range caused {
		i := named(c, changes)
		if i < 0 {
			i = slices.IndexFunc(changes, c.isAt)
		}
		// An error in new code is work in progress, unless it stumbles over what the edit took away.
		isOwn := c.Written && (i < 0 || !changes[i].mayBreak() && !c.isAt(changes[i]))
		if isOwn && (!q.Finished || c.Unsure) {
			continue
		}
		if c.File != file {
			file, lines = c.File, graph.SplitLines(q.Text(c.File))
		}
		holds := func(change Change) bool {
			return change.mayBreak() && c.Line >= 1 && c.Line <= len(lines) && graph.IndexWord(lines[c.Line-1], change.Name) >= 0
		}
		if i < 0 {
			i = slices.IndexFunc(changes, holds)
		}
		switch {
		case i >= 0 && !isOwn:
		case len(suspects) == 1 && !isOwn && (c.Name == "" || changes[suspects[0]].mayBreak() && changes[suspects[0]].Kind != Moved):
			i = suspects[0]
		default:
			if i = len(changes); c.Name != "" && graph.IndexWord([]byte(c.Why), c.Name) < 0 {
				c.Why = c.Name + ": " + c.Why
			}
		}
		// Unless the name itself has to change, mending the import mends its uses.
		if c.Follows && !findings[i].Cause.LostItsName() {
			continue
		}
		findings[i].take(c.Diagnostic, findings[i].Cause.LostItsName() && holds(findings[i].Cause))
	}
	return findings
}

// named returns the change that a diagnostic's own words point at, or -1.
func named(c Caused, changes []Change) int {
	best, top := -1, 0
	says := func(name string) bool { return graph.IndexWord([]byte(c.Why), name) >= 0 }
	for i, change := range changes {
		score := 0
		switch {
		case c.Name == change.Name:
			score = 8
		case c.Name != "" && (c.Name == change.Owner || c.Name == change.NewName):
			score = 4 // as the call of a constructor names its class
		case change.Kind != Body && (says(change.Name) || says(change.NewName)):
			score = 1
		default:
			continue
		}
		if change.mayBreak() {
			score += 6
		}
		if says(change.Owner) {
			score++
		}
		if score > top {
			best, top = i, score
		}
	}
	return best
}

// isAt reports whether the error is that a new method or signature does not fit what it is declared as.
func (c Caused) isAt(change Change) bool {
	if change.Kind == Signature {
		return c.Name == "" && c.Place == graph.Place{File: change.File, Line: change.Line}
	}
	return change.Kind == Added && change.Label == graph.LabelMethod && c.Name == change.Name && c.In == graph.Qualify(change.Owner, change.Name)
}

// take keeps one diagnostic of each line, and a sure one if there is any. They come in order.
func (f *Finding) take(d graph.Diagnostic, usesOldName bool) {
	site := Site{Name: f.Cause.Name, Place: d.Place, In: d.In, Why: d.Why, UsesOldName: usesOldName}
	endsHere := func(sites []Site) bool { return len(sites) > 0 && sites[len(sites)-1].Place == d.Place }
	switch {
	case endsHere(f.Broken), d.Unsure && endsHere(f.Unsure):
	case d.Unsure:
		f.Unsure = append(f.Unsure, site)
	default:
		if f.Broken = append(f.Broken, site); endsHere(f.Unsure) {
			f.Unsure = f.Unsure[:len(f.Unsure)-1]
		}
	}
}
