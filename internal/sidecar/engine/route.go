package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// One answer draws on no more of a backend's projects than this, those of its hits first.
const maxRouted = 12

// A route is the projects that answer one lookup.
type route struct {
	place
	// projects are in order of preference: by backend, and the outer before the inner.
	projects []routed
	// cut says that further projects were left out.
	cut bool
}

type routed struct {
	graph.Project
	backend graph.Backend
}

// A place is where a lookup went on disk, with the links resolved.
type place struct {
	graph.Area
	// hits are the result's files.
	hits []string
	// named are the Area's Paths as the lookup spells them.
	named []string
	// realDirs holds the directories outside those that have been resolved.
	realDirs map[string]string
	// wholeCheckout is for a question about a directory, which any project beside it can answer.
	wholeCheckout bool
}

func placeOf(q Request) place {
	p := place{named: q.Bases(), realDirs: map[string]string{}, wholeCheckout: q.Kind == ""}
	p.Checkouts = &checkout.Finder{}
	for _, base := range p.named {
		p.Paths = append(p.Paths, checkout.Real(base))
	}
	if p.WorkDir = p.Paths[0]; q.WorkDir != "" && q.WorkDir != p.named[0] {
		p.WorkDir = checkout.Real(q.WorkDir)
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

// real resolves the links in a path of the lookup or its result. Below a path that the lookup
// names, it takes the search to have followed none.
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

// route asks each backend for its projects at a place. With none, the error says why, unless
// the place is not worth a graph.
func (e *Engine) route(ctx context.Context, at place) (r route, err error) {
	r.place = at
	var found []routed
	passedOver := false
	for _, b := range e.opts.Backends {
		if len(at.concerning(found)) > 0 {
			ctx = ended() // an answer is at hand, and is not held up for more
		}
		projects, why := b.Cover(ctx, at.Area)
		for _, p := range projects {
			found = append(found, routed{p, b})
		}
		// The later backend covers more, so its advice is the better, unless the earlier only needs time.
		if why != nil && (err == nil || graph.AsProblem(err).Reason != graph.Starting) {
			err = why
		}
		passedOver = passedOver || why == nil && len(projects) == 0
	}
	if r.projects = at.concerning(found); len(r.projects) == 0 && at.wholeCheckout {
		r.projects = found
	}
	switch {
	case len(r.projects) > 0:
		r.order(e.opts.Backends)
		return r, nil
	case passedOver:
		return r, nil
	case len(found) > 0 && len(at.Trees) > 0:
		at.Trees = nil // each backend will now say why it has nothing here
		return e.route(ctx, at)
	}
	return r, err
}

func ended() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

// concerning keeps the projects that hold a hit or overlap a searched path, and those that take
// a language's files from one of them.
func (p place) concerning(found []routed) []routed {
	overlaps := func(project routed) bool {
		return slices.ContainsFunc(p.HitDirs, func(dir string) bool { return checkout.Holds(project.Root, dir) }) ||
			slices.ContainsFunc(p.Paths, func(path string) bool {
				return checkout.Holds(project.Root, path) || checkout.Holds(path, project.Root)
			})
	}
	return slices.DeleteFunc(slices.Clone(found), func(project routed) bool {
		return !overlaps(project) && !slices.ContainsFunc(found, func(other routed) bool { return other.StandsInFor(project.Project) && overlaps(other) })
	})
}

// order bounds each backend's projects, and puts the outer before the inner.
func (r *route) order(backends []graph.Backend) {
	var ordered []routed
	for _, b := range backends {
		own := slices.DeleteFunc(slices.Clone(r.projects), func(p routed) bool { return p.backend != b })
		if len(own) > maxRouted {
			own, r.cut = own[:maxRouted], true
		}
		slices.SortStableFunc(own, func(x, y routed) int { return len(x.Root) - len(y.Root) })
		ordered = append(ordered, own...)
	}
	r.projects = ordered
}

// root returns the directory that an answer's paths start from: the project's root if that
// holds the whole search, and otherwise the checkout.
func (r route) root() string {
	root := r.projects[0].Root
	for _, p := range r.projects {
		root = checkout.Common(root, p.Root)
	}
	for _, path := range r.Paths {
		root = checkout.Common(root, path)
	}
	if slices.ContainsFunc(r.projects, func(p routed) bool { return p.Root != root }) {
		return cmp.Or(r.Checkouts.Of(root).Root, root)
	}
	return root
}
