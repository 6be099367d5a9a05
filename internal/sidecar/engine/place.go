package engine

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// A place is where a lookup went on disk, with the links resolved.
type place struct {
	graph.Area
	// hits are the result's files.
	hits []string
	// named are the Area's Paths as the lookup spells them.
	named []string
	// realDirs holds the real paths of the other directories seen.
	realDirs map[string]string
	// wholeCheckout is for a question about a directory, which any project beside it can answer.
	wholeCheckout bool
	forUses       bool
}

func placeOf(q Request) place {
	p := place{named: q.Bases(), realDirs: map[string]string{}, wholeCheckout: q.Kind == "", forUses: q.Name != ""}
	p.Checkouts = &checkout.Finder{}
	for _, base := range p.named {
		p.Paths = append(p.Paths, checkout.Real(base))
	}
	p.WorkDir, p.Dir = cmp.Or(q.WorkDir, p.Paths[0]), cmp.Or(q.WorkDir, q.Dir)
	if q.Kind == lookup.Read {
		p.Sources = sourcesAmong(p.Paths)
		return p
	}
	for _, path := range p.Paths {
		tree := p.Checkouts.Of(path).Root
		if tree == "" && isDirectory(path) {
			tree = path
		}
		if tree != "" && !slices.Contains(p.Trees, tree) {
			p.Trees = append(p.Trees, tree)
		}
	}
	if q.Result != nil {
		p.addHits(q.Lookup)
		p.Sources = sourcesAmong(p.hits)
	}
	return p
}

func sourcesAmong(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !language.IsSource(file) })
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// addHits leaves out the hits in a worktree that a search only passed through, since they
// repeat the others, unless there are no others.
func (p *place) addHits(l lookup.Lookup) {
	var inWorktrees []string
	seen := map[string]bool{}
	for i, hit := range l.Result.Hits {
		if i > 0 && hit.File == l.Result.Hits[i-1].File {
			continue
		}
		file := p.Paths[0] // a search of one file does not name it
		if hit.File != "" {
			file = p.real(l.Abs(hit.File))
		}
		p.hits = append(p.hits, file)
		dir := checkout.Parent(file)
		if seen[dir] || hit.File == "" {
			continue
		}
		seen[dir] = true
		passedThrough := p.Checkouts.Of(dir).Worktree && !slices.ContainsFunc(p.Paths, func(path string) bool { return p.Checkouts.Reaches(path, dir) })
		if passedThrough {
			inWorktrees = append(inWorktrees, dir)
		} else {
			p.HitDirs = append(p.HitDirs, dir)
		}
	}
	if len(p.HitDirs) == 0 {
		p.HitDirs = inWorktrees
	}
}

// real resolves the links in a clean path. Below a searched path it takes the search to have
// followed none, which spares a look at each directory.
func (p *place) real(abs string) string {
	for i, base := range p.named {
		if rest, inside := checkout.Rel(base, abs); inside && base == p.Paths[i] {
			return abs
		} else if inside {
			return filepath.Join(p.Paths[i], rest)
		}
	}
	dir := filepath.Dir(abs)
	if p.realDirs[dir] == "" {
		p.realDirs[dir] = checkout.Real(dir)
	}
	return filepath.Join(p.realDirs[dir], filepath.Base(abs))
}

// module returns the nearest module around the first searched path, from root, or "".
func (p *place) module(root string) string {
	for dir := p.Paths[0]; len(dir) > len(root); dir = filepath.Dir(dir) {
		if language.IsModule(dir) {
			rel, _ := checkout.Rel(root, dir)
			return rel
		}
	}
	return ""
}
