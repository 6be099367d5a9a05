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
	// resolved holds the searched paths and the directories seen, each with its real path.
	resolved map[string]string
	// wholeCheckout is for a question about a directory, which any project beside it can answer.
	wholeCheckout bool
	forCallers    bool
}

func placeOf(q Request) place {
	p := place{resolved: map[string]string{}, wholeCheckout: q.Kind == "", forCallers: q.Name != ""}
	p.Checkouts = &checkout.Finder{}
	for _, base := range q.Bases() {
		p.resolved[base] = checkout.Real(base)
		p.Paths = append(p.Paths, p.resolved[base])
	}
	if p.WorkDir = p.Paths[0]; q.WorkDir != "" {
		p.WorkDir = p.realDir(filepath.Clean(q.WorkDir))
	}
	if q.Kind == lookup.Read {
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
	}
	return p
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
		dir := filepath.Dir(file)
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

// real resolves the links in the directories of a path, at the cost of one look at each new directory.
func (p *place) real(abs string) string {
	if resolved, known := p.resolved[abs]; known {
		return resolved
	}
	return filepath.Join(p.realDir(filepath.Dir(abs)), filepath.Base(abs))
}

func (p *place) realDir(dir string) string {
	resolved, known := p.resolved[dir]
	if known || dir == filepath.Dir(dir) {
		return cmp.Or(resolved, dir)
	}
	resolved = p.real(dir)
	if info, err := os.Lstat(resolved); err == nil && !info.IsDir() {
		resolved = checkout.Real(resolved)
	}
	p.resolved[dir] = resolved
	return resolved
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
