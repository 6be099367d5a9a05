package impact

import (
	"cmp"
	"slices"

	"graphside/internal/graph"
	"graphside/internal/graph/carry"
)

// A Caused is a diagnostic that was not there before some edits.
type Caused struct {
	graph.Diagnostic
	// Written says that the edits wrote its line.
	Written bool
}

// CausedBy takes from a review's later diagnostics those that it had before, and returns the rest in order.
func CausedBy(edits []graph.Edit, r graph.Review) (caused []Caused) {
	moves := map[string]carry.Moves{}
	for _, e := range edits {
		if e.Before != e.After {
			moves[e.Path] = movesOf(e)
		}
	}
	// A diagnostic on a line that was rewritten or went to another file has no place to be known by.
	type identity struct {
		graph.Place
		code, name string
	}
	earlier := map[identity]int{}
	for _, d := range r.Before.Diagnostics {
		if m, edited := moves[d.File]; edited {
			if d.Line = m.Now(d.Line); d.Line == 0 {
				d.File = ""
			}
		}
		earlier[identity{d.Place, d.Code, d.Name}]++
	}
	for _, d := range r.After.Diagnostics {
		m, edited := moves[d.File]
		id, c := identity{d.Place, d.Code, d.Name}, Caused{d, edited && m.Was(d.Line) == 0}
		if c.Written {
			id.Place = graph.Place{}
		}
		if earlier[id]--; earlier[id] < 0 {
			caused = append(caused, c)
		}
	}
	slices.SortStableFunc(caused, func(a, b Caused) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return caused
}

func movesOf(e graph.Edit) carry.Moves {
	return carry.Match(graph.HashLines(graph.SplitLines([]byte(e.Before.Text))), []byte(e.After.Text))
}
