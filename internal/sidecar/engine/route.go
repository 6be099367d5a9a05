package engine

import (
	"cmp"
	"context"
	"slices"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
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
	// unserved is why the last backend, which covers most, has no project here.
	unserved error
	// obstacles are why earlier backends have no project here, though they may have found source.
	obstacles []*graph.Problem
}

type routed struct {
	graph.Project
	backend graph.Backend
}

// route asks each backend for its projects at a place. With none, the error says why, unless
// the place is not worth a graph.
func (e *Engine) route(ctx context.Context, at place) (r route, err error) {
	r.place = at
	var found []routed
	passedOver := false
	for i, b := range e.opts.Backends {
		if len(at.concerning(found)) > 0 {
			ctx = ended() // an answer is at hand, and is not held up for more
		}
		projects, why := b.Cover(ctx, at.Area)
		for _, p := range projects {
			found = append(found, routed{p, b})
		}
		// The later backend covers more, so its advice is the better, unless the earlier has found something.
		if r.unserved = why; why != nil && (err == nil || graph.AsProblem(err).Reason == graph.NotIndexed) {
			err = why
		}
		if why != nil && i < len(e.opts.Backends)-1 && graph.AsProblem(why).Reason != graph.NotIndexed {
			r.obstacles = append(r.obstacles, graph.AsProblem(why))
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

// unheard reports whether a backend has yet to say which projects it has.
func (r route) unheard() bool {
	return r.unserved != nil && graph.AsProblem(r.unserved).Reason == graph.Starting ||
		slices.ContainsFunc(r.obstacles, func(p *graph.Problem) bool { return p.Reason == graph.Starting })
}

func ended() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

// concerning keeps the projects that hold a hit or overlap a searched path, and those that take
// a language's files from one of them. Uses are sought in all of a language's projects.
func (p place) concerning(found []routed) []routed {
	overlaps := func(project routed) bool {
		return slices.ContainsFunc(p.HitDirs, func(dir string) bool { return checkout.Holds(project.Root, dir) }) ||
			slices.ContainsFunc(p.Paths, func(path string) bool {
				return checkout.Holds(project.Root, path) || checkout.Holds(path, project.Root)
			})
	}
	return slices.DeleteFunc(slices.Clone(found), func(project routed) bool {
		return !overlaps(project) && !slices.ContainsFunc(found, func(other routed) bool {
			return (other.StandsInFor(project.Project) || p.forUses && other.Language != "" && other.Language == project.Language) && overlaps(other)
		})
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
