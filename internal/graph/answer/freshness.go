package answer

import (
	"context"
	"slices"
	"strings"

	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// Only a result's first files are checked for gaps, so that one call to a server covers them.
const maxResultFiles = 100

// checkFiles finds the gaps in the result's files, and checks the symbols and callers whose
// files have changed unbeknown to the source. A mark cannot mend a row whose file is gone, or that
// was chosen by its old lines: if there is one, it returns the files that yield such rows.
func (f *Findings) checkFiles(ctx context.Context, src graph.Source, q Question, h hits) (untrue []string, err error) {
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
	f.sift(stale, q.Text)
	f.dropOldLines(stale, h)
	if f.Subject != Listed && f.Subject != Enclosing && f.Subject != Used {
		f.addUnseen(q.Allowed)
	}
	return nil, nil
}

// staleFiles returns the files that have changed, and whose rows the source has not checked.
func staleFiles(gaps []graph.Gap) map[string]bool {
	stale := map[string]bool{}
	for _, g := range gaps {
		if g.Kind == graph.Stale && !g.Checked {
			stale[g.File] = true
		}
	}
	return stale
}

// sift drops the rows and callers of stale files that no longer hold their names, and marks the others.
func (f *Findings) sift(stale map[string]bool, read func(file string) []byte) {
	texts := map[string][]byte{}
	for file := range stale {
		texts[file] = read(file)
		f.Surprises = append(f.Surprises, file)
	}
	lacks := func(file, name string) bool {
		return stale[file] && graph.IndexWord(texts[file], lookup.Bare(name)) < 0
	}
	for i := len(f.Symbols) - 1; i >= 0; i-- {
		s := &f.Symbols[i]
		if s.Stale = s.Stale || stale[s.File]; lacks(s.File, s.Name) {
			if f.Symbols, f.Total = slices.Delete(f.Symbols, i, i+1), f.Total-1; i <= f.Pinned {
				f.Pinned = max(f.Pinned-1, 0)
			}
			continue
		}
		kept := s.Callers[:0]
		for _, c := range s.Callers {
			// A file's top level is named after the file.
			isGone := lacks(c.File, c.Name) && !strings.HasSuffix(c.File, c.Name) || c.Hop == 1 && lacks(c.File, s.Name)
			if c.Stale = c.Stale || stale[c.File]; !isGone {
				kept = append(kept, c)
			} else if c.Hop == 1 && s.CallerCount > 0 {
				if s.CallerCount--; !c.Sure {
					s.UnsureCount--
				}
			}
		}
		s.Callers = kept
		f.References = slices.DeleteFunc(f.References, func(r graph.Reference) bool { return lacks(r.File, s.Name) })
	}
	for i := range f.References {
		f.References[i].Stale = f.References[i].Stale || stale[f.References[i].File]
	}
}

// dropOldLines takes out what rests on the lines of a stale file, and is not worth a mark.
func (f *Findings) dropOldLines(stale map[string]bool, h hits) {
	isOld := func(s graph.Symbol) bool { return s.Stale || stale[s.File] }
	f.Around.Remove(isOld)
	if f.Used.Remove(isOld); f.CutOff != nil && isOld(*f.CutOff) {
		f.CutOff = nil
	}
	for _, s := range f.Symbols {
		if s.Trace != nil {
			s.Trace.Hits = slices.DeleteFunc(s.Trace.Hits, func(hit graph.Site) bool { return stale[hit.File] })
		}
	}
	if f.Subject == Used && len(f.Symbols) > 0 {
		used := graph.Matches{Top: f.Symbols, Total: f.Total}
		used.Remove(func(s graph.Symbol) bool { return isOld(s) || stale[h.files[0]] })
		f.Symbols, f.Total = used.Top, used.Total
	}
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
func (q Question) concerns(g *graph.Gap, h hits) bool {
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
