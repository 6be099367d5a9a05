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

// checkFiles finds the gaps in the result's files, and checks the symbols and callers whose
// files have changed unbeknown to the source. A mark cannot mend a row whose file is gone, or that
// was chosen by its old lines: if there is one, it returns the files that yield such rows.
func (f *Findings) checkFiles(ctx context.Context, src graph.Source, q Question, h *hits) (untrue []string, err error) {
	var files []string
	reported := map[string]bool{}
	add := func(file string, report bool) {
		if _, known := reported[file]; !known {
			files = append(files, file)
			reported[file] = report
		}
	}
	for _, file := range h.files {
		if len(files) < maxResultFiles && language.IsSource(file) {
			add(file, true)
		}
	}
	for _, s := range f.Symbols {
		add(s.File, f.Subject != Used && !language.IsData(s.File))
	}
	for _, s := range slices.Concat(f.Around.Top, f.Used.Top) {
		add(s.File, false)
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

	stale := staleFiles(gaps)
	f.changed = map[string]bool{}
	for _, g := range gaps {
		f.changed[g.File] = f.changed[g.File] || g.Kind == graph.Stale
		// What was recorded about a file before it changed may no longer be so.
		if outdated := stale[g.File] && g.Kind != graph.Stale; reported[g.File] && !outdated && q.concerns(&g, h) {
			f.Gaps = append(f.Gaps, g)
		}
		if g.IsDeleted() || stale[g.File] && f.Subject == Enclosing {
			untrue = append(untrue, g.File)
		}
	}
	if slices.ContainsFunc(f.Symbols, func(s graph.Symbol) bool { return slices.Contains(untrue, s.File) }) {
		return untrue, nil
	}
	f.sift(stale, q.text)
	f.dropOldLines(stale, h)
	if f.Subject != Listed && f.Subject != Enclosing && f.Subject != Used {
		f.addUnseen(q.Allowed)
	}
	return nil, nil
}

// addUnseen puts first the lines that may refer to the best rows, and that their degrees do not count.
func (f *Findings) addUnseen(allowed *lookup.Scope) {
	const rows = 3
	var unresolved []graph.Gap
	for i, s := range f.Symbols {
		for _, g := range s.Unseen {
			repeat := slices.ContainsFunc(unresolved, func(known graph.Gap) bool { return known.File == g.File && known.Detail == g.Detail })
			if (i < rows || i == f.Pinned) && !repeat && allowed.Contains(g.File) {
				unresolved = append(unresolved, g)
			}
		}
	}
	f.Gaps = append(unresolved, f.Gaps...)
}

// concerns reports whether a gap bears on the lookup, and trims it to the lines read.
func (q Question) concerns(g *graph.Gap, h *hits) bool {
	switch {
	case g.Kind == graph.Stale && !g.Checked:
		return !g.IsDeleted()
	case g.Kind == graph.Stale && q.Kind != lookup.Read:
		// The rows are true, so all that can be amiss is a definition in a new line that the search hit.
		lines := h.shown[g.File]
		return slices.Contains(h.files, g.File) &&
			(len(lines) == 0 || len(g.Ranges) == 0 || slices.ContainsFunc(lines, func(hit lookup.Hit) bool { return graph.InRanges(g.Ranges, hit.Line) }))
	case q.Kind != lookup.Read || len(g.Ranges) == 0:
		return true
	}
	g.Ranges = slices.DeleteFunc(slices.Clone(g.Ranges), func(r [2]int) bool {
		return r[1] < q.From || q.To > 0 && r[0] > q.To
	})
	return len(g.Ranges) > 0
}
