package answer

import (
	"context"
	"slices"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/graph/mention"
)

// An audit adds to the unresolved mentions those that no graph can have recorded, by reading the files.
type audit struct {
	*Findings
	src       Graphs
	text      func(file string) []byte
	name      string
	namesakes []graph.Symbol
	// doubted holds the files whose references may no longer mean what they did.
	doubted map[string]bool
}

func (f *Findings) mayBeUsedIn(file string) bool {
	return len(f.Symbols) == 0 || slices.ContainsFunc(f.Symbols, func(s graph.Symbol) bool { return s.Audience.Admits(file, s.File) })
}

// run takes the files that hold the name, and their gaps.
func (a audit) run(ctx context.Context, files []string, gaps []graph.Gap) error {
	byFile := map[string][]graph.Gap{}
	for _, g := range gaps {
		byFile[g.File] = append(byFile[g.File], g)
	}
	var found []graph.Place
	changed := map[string]bool{}
	for _, file := range files {
		// Until an edit is resolved, a changed type or import may have made any line mean a namesake.
		if i := slices.IndexFunc(byFile[file], func(g graph.Gap) bool { return g.Checked }); i >= 0 && len(a.namesakes) > 1 {
			byFile[file][i].Ranges = nil
			a.doubted[file], changed[file] = true, true
		}
		found = append(found, a.unaccounted(ctx, file, byFile[file])...)
	}
	a.doubt(changed)
	for _, s := range a.Symbols {
		for _, g := range s.Unseen {
			for _, r := range g.Ranges {
				if slices.Contains(files, g.File) {
					found = append(found, graph.Place{File: g.File, Line: r[0]})
				}
			}
		}
	}
	elsewhere, err := a.boundElsewhere(ctx, found)
	if err != nil {
		return err
	}
	listed := make(map[graph.Place]bool, len(a.References))
	for _, r := range a.References {
		listed[r.Place] = !r.Stale
	}
	all := slices.Concat(a.Unresolved, slices.DeleteFunc(found, func(p graph.Place) bool { return elsewhere[p] }))
	slices.SortFunc(all, graph.ComparePlaces)
	a.Unresolved = slices.DeleteFunc(slices.Compact(all), func(p graph.Place) bool { return listed[p] })
	for i := range a.Symbols {
		a.Symbols[i].UnresolvedCount = len(a.Unresolved)
	}
	return nil
}

// doubt makes all the references in some files unsure.
func (a audit) doubt(files map[string]bool) {
	for i := range a.References {
		a.References[i].Sure = a.References[i].Sure && !files[a.References[i].File]
	}
	for i := range a.Symbols {
		s := &a.Symbols[i]
		for j := range s.Callers {
			if c := &s.Callers[j]; files[c.File] && c.Sure {
				if c.Sure, c.UnsureLines = false, nil; c.Hop == 1 {
					s.UnsureCount++
				}
			}
		}
	}
}

// unaccounted returns the lines of a file that hold the name where the symbol's graph has not read it.
// Dependencies and build products are left to their gaps, since nobody edits them, unless the definition may be there.
func (a audit) unaccounted(ctx context.Context, file string, gaps []graph.Gap) (places []graph.Place) {
	defined := len(a.Symbols) > 0
	whole := !defined || !language.IsSource(file) || !a.src.Accounts(ctx, a.Symbols[0].File, file)
	var ranges [][2]int
	for _, g := range gaps {
		if !g.Scanned {
			whole, ranges = whole || len(g.Ranges) == 0, append(ranges, g.Ranges...)
		}
	}
	if !whole && len(ranges) == 0 {
		return nil
	}
	text := a.text(file)
	isCopy := slices.ContainsFunc(gaps, graph.Gap.IsBuilt) || len(gaps) > 0 && language.IsVendored(file) || language.IsMinified(file, string(text))
	if isCopy && defined {
		return nil
	}
	lines := mention.Of(file, text, a.name)
	declared := a.declarations(file, lines)
	for _, line := range lines {
		if (whole || graph.InRanges(ranges, line)) && !declared[line] {
			places = append(places, graph.Place{File: file, Line: line})
		}
	}
	return places
}

// declarations picks from the lines that hold the name the first of each definition.
func (a audit) declarations(file string, lines []int) map[int]bool {
	declared := map[int]bool{}
	for _, s := range a.namesakes {
		if i, _ := slices.BinarySearch(lines, s.Start); s.File == file && !s.Stale && i < len(lines) && lines[i] <= max(s.End, s.Start) {
			declared[lines[i]] = true
		}
	}
	return declared
}

// boundElsewhere returns the lines that surely refer to a namesake, if any of some places could.
// A graph that has lost the definition may have given its references to a namesake, so then none counts.
func (a audit) boundElsewhere(ctx context.Context, places []graph.Place) (map[graph.Place]bool, error) {
	bound := map[graph.Place]bool{}
	files := slices.CompactFunc(slices.Clone(places), func(x, y graph.Place) bool { return x.File == y.File })
	for _, s := range a.namesakes {
		inItsGraph := func(p graph.Place) bool { return a.src.Accounts(ctx, s.File, p.File) }
		if len(a.Symbols) == 0 || !slices.ContainsFunc(files, inItsGraph) {
			continue
		}
		refs, err := a.src.References(ctx, s)
		if err != nil {
			return nil, err
		}
		for _, r := range refs {
			bound[r.Place] = bound[r.Place] || r.Sure && !r.Stale && !a.doubted[r.File]
		}
	}
	return bound, nil
}
