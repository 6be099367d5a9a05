package index

import (
	"maps"
	"slices"

	"graphside/internal/backend/golang/outline"
)

// reachBetween returns the files that two plans may find different errors in, by their paths in the
// tree, as reach does. Fewer files can get an error from a change than can get other facts.
func reachBetween(before, after *plan) map[string]names {
	n := narrowing{plan: after, methods: names{}, oneSided: names{}}
	reached := map[string]names{}
	for s, changed := range after.reach(changesBetween(before, after), n.differing, n.methods) {
		reached[s.rel] = changed
	}
	for s := range after.home {
		if changed, known := reached[s.rel]; (!known || changed != nil) && n.oneSided.holdAny(s.names) {
			reached[s.rel] = maps.Clone(n.oneSided)
			maps.Copy(reached[s.rel], changed)
		}
	}
	return reached
}

func changesBetween(before, after *plan) map[*source]change {
	was, is := before.bind(), after.bind()
	earlier, changes := map[string]*source{}, map[*source]change{}
	for s := range before.home {
		earlier[s.rel] = s
	}
	for s := range after.home {
		old := earlier[s.rel]
		if delete(earlier, s.rel); old != nil && old != s {
			changes[s] = change{new(old.outlined()), was[old], is[s]}
		} else if !slices.Equal(was[old], is[s]) {
			changes[s] = change{was: was[old], is: is[s]}
		}
	}
	for _, gone := range earlier {
		changes[gone] = change{was: was[gone]}
	}
	return changes
}

// A narrowing sets aside the changed names that matter only where they are spelled.
type narrowing struct {
	plan *plan
	// methods holds those that no interface asks for, so that the other users of their types are safe.
	methods names
	// oneSided holds the names that the project has gained or lost. What is declared in terms of a
	// missing one is invalid, and the compiler says nothing more about its uses.
	oneSided names
}

// differing is a comparison.
func (n narrowing) differing(was, is []outline.Piece) []outline.Name {
	free := map[string]bool{}
	for _, piece := range slices.Concat(was, is) {
		same := func(other outline.Piece) bool { return other.Text == piece.Text }
		if piece.Method != "" && (!slices.ContainsFunc(was, same) || !slices.ContainsFunc(is, same)) && !n.plan.demands(piece.Method) {
			free[piece.Method], n.methods[outline.NameOf(piece.Method)] = true, true
		}
	}
	isFree := func(piece outline.Piece) bool { return free[piece.Method] }
	was, is = slices.DeleteFunc(was, isFree), slices.DeleteFunc(is, isFree)
	return slices.DeleteFunc(outline.Differing(was, is), func(name outline.Name) bool {
		declares := func(piece outline.Piece) bool { return piece.Method == "" && slices.Contains(piece.Declares, name) }
		// A name that one file loses and another gains may have changed on the way.
		if slices.ContainsFunc(was, declares) == slices.ContainsFunc(is, declares) || n.oneSided[name] {
			return false
		}
		n.oneSided[name] = true
		return true
	})
}

// demands reports whether any interface has a method of some name.
func (p *plan) demands(method string) bool {
	for _, d := range p.dirs {
		for _, s := range slices.Concat(d.files, d.tests, d.external) {
			if outline.Demands(s.outlined(), method) {
				return true
			}
		}
	}
	return method == "Error" // that of the language's own error
}
