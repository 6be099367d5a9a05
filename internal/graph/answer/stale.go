package answer

import (
	"slices"
	"strings"

	"graphside/internal/graph"
	"graphside/internal/lookup"
)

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
func (f *Findings) dropOldLines(stale map[string]bool, h *hits) {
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
