package cbm

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"graphside/graphclient"
	"graphside/internal/base/checkout"
	"graphside/internal/base/paths"
	"graphside/internal/graph"
)

const getCBM = "augment cbm install"

// Cover returns the indexed projects of an area. It waits for a listing, but never for a handshake.
func (b *Backend) Cover(ctx context.Context, area graph.Area) ([]graph.Project, error) {
	projects, err := b.listed(ctx, area)
	if root := b.visit(area); err != nil && checkout.Holds(root, area.Paths[0]) {
		return nil, &graph.Problem{Reason: graph.Starting, Cause: root + " is about to get its first index", Fix: "wait for it, or run: augment index -C " + shellWord(root)}
	}
	return projects, err
}

func (b *Backend) listed(ctx context.Context, area graph.Area) ([]graph.Project, error) {
	b.catalog.poller.Want()
	known := b.catalog.latest.Load()
	if projects := covering(known.projects, area); len(projects) > 0 {
		return projects, nil
	}
	if b.session == nil {
		return nil, b.uncovered(area)
	}
	sessionErr := b.session.Info().Err
	if sessionErr == nil && ctx.Err() == nil && known.isOld() {
		b.catalog.poller.Rush(ctx)
		known = b.catalog.latest.Load()
		if projects := covering(known.projects, area); len(projects) > 0 {
			return projects, nil
		}
	}
	const unlisted = "CBM has not listed its projects"
	check := "check that it starts and answers: " + shellWord(b.path) + " cli list_projects"
	switch {
	case errors.Is(sessionErr, graphclient.ErrStarting):
		return nil, &graph.Problem{Reason: graph.Starting, Cause: "CBM has not finished its handshake", Fix: check}
	case sessionErr != nil:
		return nil, explain(sessionErr)
	case errors.Is(known.err, context.DeadlineExceeded):
		return nil, &graph.Problem{Reason: graph.Late, Cause: unlisted, Fix: check}
	case known.err != nil:
		return nil, explain(known.err)
	case known.at.IsZero():
		return nil, &graph.Problem{Reason: graph.Starting, Cause: unlisted, Fix: check}
	}
	return nil, b.uncovered(area)
}

// covering returns, for each of the area's paths, the innermost project and those around it in
// the same checkout. To these it adds the projects below the area's trees.
func covering(projects []graph.Project, area graph.Area) (found []graph.Project) {
	add := func(p graph.Project) {
		if !slices.Contains(found, p) {
			found = append(found, p)
		}
	}
	together := func(a, b string) bool { return area.Checkouts.Of(a) == area.Checkouts.Of(b) }
	places := slices.Concat(area.Paths, area.HitDirs)
	near := slices.DeleteFunc(slices.Clone(projects), func(p graph.Project) bool {
		return !slices.ContainsFunc(places, func(path string) bool { return checkout.Holds(p.Root, path) })
	})
	slices.SortStableFunc(near, func(a, b graph.Project) int { return len(b.Root) - len(a.Root) })
	for _, path := range places {
		innermost := ""
		for _, p := range near {
			if area.Checkouts.Reaches(p.Root, path) && (innermost == "" || together(p.Root, innermost) && !checkout.IsShared(p.Root)) {
				innermost = cmp.Or(innermost, p.Root)
				add(p)
			}
		}
	}
	for _, tree := range area.Trees {
		for _, p := range below(projects, tree, area.Checkouts) {
			add(p)
		}
	}
	return found
}

// below returns the projects in a checkout, or the few in a directory outside git.
func below(projects []graph.Project, tree string, checkouts *checkout.Finder) (found []graph.Project) {
	own := checkouts.Of(tree)
	for _, p := range projects {
		if checkouts.Reaches(tree, p.Root) && (own.Root == "" || checkouts.Of(p.Root) == own) && graph.StampOf(p.Root).Exists() {
			found = append(found, p)
		}
	}
	if own.Root == "" && (len(found) > graph.MaxLoose || checkout.IsShared(tree)) {
		return nil
	}
	return found
}

// Rescan has CBM list its projects again, and starts it at once if it had failed. It waits for the
// first index of a kept checkout.
func (b *Backend) Rescan(ctx context.Context, area graph.Area) {
	if b.session != nil && b.life.Err() == nil {
		b.session.Retry()
		b.catalog.poller.Rush(ctx)
		b.awaitFirstIndex(ctx, area)
	}
}

// Has is false once CBM no longer lists the project, or its directory has gone.
func (b *Backend) Has(p graph.Project) bool {
	return slices.Contains(b.catalog.latest.Load().projects, p) && graph.StampOf(p.Root).Exists()
}

func (b *Backend) uncovered(area graph.Area) *graph.Problem {
	if b.absent != nil {
		return absence(b.absent)
	}
	place := area.Place()
	return &graph.Problem{Reason: graph.NotIndexed, Cause: place + " is not indexed", Fix: b.indexAdvice(place, area.Checkouts)}
}

// indexAdvice says how to get a directory indexed. `augment index` takes only a repository.
func (b *Backend) indexAdvice(dir string, checkouts *checkout.Finder) string {
	if root := checkouts.Of(dir).Root; root != "" {
		return "run: augment index -C " + shellWord(root)
	}
	command := b.path
	if command == paths.OnPath(paths.CBMName) {
		command = paths.CBMName
	}
	return "run `augment index` in a git repository; for another directory, run in it: " + shellWord(command) + ` cli index_repository --repo-path "$PWD"`
}

// absence explains why no CBM was found.
func absence(err error) *graph.Problem {
	if errors.Is(err, paths.ErrNoCBM) {
		const others = ", and the built-in graphs hold only Go modules, TypeScript, JavaScript and Python"
		return &graph.Problem{Reason: graph.NoGraph, Cause: err.Error() + others, Fix: getCBM, Err: err}
	}
	return &graph.Problem{Reason: graph.NoGraph, Cause: err.Error(), Fix: "correct or unset AUGMENT_GRAPH"}
}

func shellWord(text string) string {
	word, err := syntax.Quote(text, syntax.LangBash)
	if err != nil {
		return text
	}
	return word
}
