package engine

import (
	"context"
	"slices"
	"time"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/graph/history"
	"graphside/internal/graph/impact"
	"graphside/internal/graph/merge"
	"graphside/internal/graph/suite"
	"graphside/internal/lookup"
)

// The tests of a change are sought for no longer than this.
const testsLimit = 30 * time.Second

const unmirrored = "some changed files are in no mirrored graph, so they were not checked; augment status says why"

// Assess finds the impact of some edits below the request's Dir, where their paths and those of the result start.
func (e *Engine) Assess(ctx context.Context, req Request, edits []graph.Edit, progress func(string)) (a impact.Assessment, err error) {
	if len(edits) == 0 {
		return a, nil
	}
	// The files stand in for a search's hits, so that their projects come first.
	req.Result, req.Name = &lookup.Result{}, "*"
	for _, edit := range edits {
		req.Result.Hits = append(req.Result.Hits, lookup.Hit{File: edit.Path})
	}
	q, err := e.wait(ctx, req, ForMirror, progress)
	if q == nil || err != nil {
		return impact.WithoutGraph(edits, err), ctx.Err()
	}
	q.root = req.Dir
	claims, files := map[*tracker][]history.Claim{}, make([]string, len(edits))
	for i, edit := range edits {
		if t, rel := q.judgeOf(checkout.Join(q.root, edit.Path)); t != nil && t.files.Covers(rel) {
			claims[t] = append(claims[t], history.Claim{Edit: graph.Edit{Path: rel, Before: edit.Before, After: edit.After}})
		} else if t == nil && !slices.Contains(a.Notes, unmirrored) {
			a.Notes = append(a.Notes, unmirrored)
		}
		files[i] = edit.Path
	}
	allowed := q.allowed(q.root, req.Include, req.Exclude)
	for _, t := range q.trackers {
		progress("checking the changes with the " + t.project.Describe())
		j, err := t.judge(ctx, claims[t], true)
		if a.Add(j.Impact, t.pathsFrom(q.root), allowed.Contains); err != nil {
			a.Notes = append(a.Notes, "the changes in the "+t.project.Describe()+" were not checked: "+graph.AsProblem(err).Cause)
		} else if t.live != nil && len(claims[t]) > 0 {
			a.Notes = append(a.Notes, "in the files of the "+t.project.Describe()+", only removed and renamed definitions are checked")
		}
		for _, c := range j.waiting {
			a.Notes = append(a.Notes, t.pathsFrom(q.root)(c.Path)+" does not parse, so its changes were not checked")
		}
	}
	if a.Partial {
		a.Notes = append(a.Notes, "so much code depends on the change indirectly that not all of it was checked")
	}
	if q.cut {
		a.Notes = append(a.Notes, "there are too many projects here to look into all")
	}

	ctx, cancel := context.WithTimeout(ctx, testsLimit)
	defer cancel()
	progress("looking for tests")
	q.catchUp(ctx)
	src := merge.New(q.root, q.parts(), q.Checkouts)
	if a.Gaps, err = src.Gaps(ctx, slices.DeleteFunc(files, func(file string) bool { return !allowed.Contains(file) })); err != nil {
		return a, err
	}
	// That a file is gone is the change, and that a line is broken is the finding.
	a.Gaps = slices.DeleteFunc(a.Gaps, func(g graph.Gap) bool { return g.IsDeleted() || a.Explains(g) })
	err = a.FindTests(ctx, src, q.text)
	a.Tests = slices.DeleteFunc(a.Tests, func(t suite.Test) bool { return !allowed.Contains(t.File) })
	return a, err
}
