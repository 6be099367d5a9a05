package engine

import (
	"path/filepath"
	"slices"

	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
	"graphside/internal/lookup"
)

// allowed returns the files below root that the user's globs let a block speak of. A glob may
// start at the root of a project, of a module or of the checkout, so that it means the same
// wherever a search began and whichever backend answers.
func (r route) allowed(root string, include, exclude []string) *lookup.Scope {
	if len(include)+len(exclude) == 0 {
		return nil
	}
	included, notExcluded := lookup.NewScope(include, nil), lookup.NewScope(nil, exclude)
	known := map[string][]string{}
	var starts func(dir string) []string
	starts = func(dir string) []string {
		found, ok := known[dir]
		if ok {
			return found
		}
		top := r.Checkouts.Of(dir).Root
		if above := filepath.Dir(dir); above != dir && (checkout.Holds(root, above) || top != "" && top != dir) {
			found = starts(above)
		}
		if language.IsModule(dir) || dir == top || dir == root || slices.ContainsFunc(r.projects, func(p routed) bool { return p.Root == dir }) {
			found = append(slices.Clip(found), dir)
		}
		known[dir] = found
		return found
	}
	return lookup.NewScope(nil, nil).Where(func(file string) bool {
		abs, wanted := filepath.Join(root, filepath.FromSlash(file)), false
		for _, start := range starts(filepath.Dir(abs)) {
			rel, _ := checkout.Rel(start, abs)
			if !notExcluded.Contains(rel) {
				return false
			}
			wanted = wanted || included.Contains(rel)
		}
		return wanted
	})
}
