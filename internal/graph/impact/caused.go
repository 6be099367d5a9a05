package impact

import (
	"cmp"
	"path"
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
	moves, successors := map[string]carry.Moves{}, map[string]string{}
	for _, e := range edits {
		if e.Before != e.After && e.After.Exists {
			from := originOf(e, edits)
			e.Before = from.Before
			moves[e.Path], successors[from.Path] = movesOf(e), e.Path
		} else if _, moved := successors[e.Path]; e.Before != e.After && !moved {
			successors[e.Path] = ""
		}
	}
	// A diagnostic on a line that was rewritten or went to another file has no place to be known by.
	type identity struct {
		graph.Place
		code, name string
	}
	earlier := map[identity]int{}
	for _, d := range r.Before.Diagnostics {
		if file, edited := successors[d.File]; edited {
			if d.File = file; file != "" {
				d.Line = moves[file].Now(d.Line)
			}
			if file == "" || d.Line == 0 {
				d.Place = graph.Place{}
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

// originOf returns the deletion that makes a new file a moved one, or else the edit itself.
func originOf(e graph.Edit, edits []graph.Edit) graph.Edit {
	origin := e
	for _, gone := range edits {
		switch {
		case e.Before.Exists || gone.After.Exists:
		case gone.Before == e.After:
			return gone
		case path.Base(gone.Path) == path.Base(e.Path):
			origin = gone
		}
	}
	return origin
}

func movesOf(e graph.Edit) carry.Moves {
	return carry.Match(graph.HashLines(graph.SplitLines([]byte(e.Before.Text))), []byte(e.After.Text))
}
