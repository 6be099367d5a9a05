package answer

import (
	"context"
	"slices"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// Only a result's first files are checked for gaps, so that one call to a server covers them.
const maxResultFiles = 100

// checkFiles finds the gaps in the result's files, and marks the symbols and callers
// whose files changed since they were indexed. A mark cannot mend a row whose file is gone, or
// that was chosen by its old lines: if there is one, it returns the files that yield such rows.
func (f *Findings) checkFiles(ctx context.Context, src graph.Source, q Question, inResult []string) (untrue []string, err error) {
	var files []string
	reported := map[string]bool{}
	add := func(file string, report bool) {
		if _, known := reported[file]; !known {
			files = append(files, file)
			reported[file] = report
		}
	}
	for _, file := range inResult {
		if len(files) < maxResultFiles && (q.Kind == lookup.Read || !language.IsData(file)) {
			add(file, true)
		}
	}
	for _, s := range f.Symbols {
		add(s.File, true)
	}
	for _, s := range f.Symbols {
		for _, c := range s.Callers {
			add(c.File, false)
		}
	}
	if len(files) == 0 {
		return nil, nil
	}
	gaps, err := src.Gaps(ctx, files)
	if err != nil {
		return nil, err
	}

	stale := markStale(f.Symbols, gaps)
	for _, g := range gaps {
		// What was recorded about a file before it changed may no longer be so.
		if outdated := stale[g.File] && g.Kind != graph.Stale; reported[g.File] && !outdated && q.concerns(&g) {
			f.Gaps = append(f.Gaps, g)
		}
		if g.IsDeleted() || g.Kind == graph.Stale && f.Subject == Enclosing {
			untrue = append(untrue, g.File)
		}
	}
	if !slices.ContainsFunc(f.Symbols, func(s graph.Symbol) bool { return slices.Contains(untrue, s.File) }) {
		return nil, nil
	}
	return untrue, nil
}

func markStale(symbols []graph.Symbol, gaps []graph.Gap) map[string]bool {
	stale := map[string]bool{}
	for _, g := range gaps {
		if g.Kind == graph.Stale {
			stale[g.File] = true
		}
	}
	for i := range symbols {
		s := &symbols[i]
		s.Stale = stale[s.File]
		for j := range s.Callers {
			s.Callers[j].Stale = stale[s.Callers[j].File]
		}
	}
	return stale
}

// concerns reports whether a gap bears on the lookup, and trims it to the lines read.
func (q Question) concerns(g *graph.Gap) bool {
	switch {
	case g.Kind == graph.Stale:
		return !language.IsData(g.File) && !g.IsDeleted()
	case g.Kind == graph.Excluded:
		return q.Kind == lookup.Read || language.IsSource(g.File)
	case q.Kind != lookup.Read || len(g.Ranges) == 0:
		return true
	}
	g.Ranges = slices.DeleteFunc(slices.Clone(g.Ranges), func(r [2]int) bool {
		return r[1] < q.From || q.To > 0 && r[0] > q.To
	})
	return len(g.Ranges) > 0
}
