// Package review has a compiler check a project on both sides of some edits. The compiler only
// assumes the files' texts, so the edits need not be the last that were made, nor be known to it yet.
package review

import (
	"context"
	"errors"
	"maps"
	"slices"

	"graphside/internal/graph"
)

// A Checker is a language's compiler, with a project loaded.
type Checker interface {
	// Assume takes these for the contents of some files, and every other file as it was last resolved.
	// It returns the files that the difference from its last call may reach.
	Assume(ctx context.Context, contents map[string]graph.Content) (reached []string, err error)
	// Outline is false for a file that is no part of the project.
	Outline(path string) (graph.Outline, bool)
	// Diagnose returns what is wrong in some files. It may pass over code that the last Assume cannot bear on.
	Diagnose(ctx context.Context, paths []string) []graph.Diagnostic
}

// Of reviews some edits, and leaves the checker as it was.
func Of(ctx context.Context, c Checker, edits []graph.Edit) (r graph.Review, err error) {
	defer func() {
		_, restoreErr := c.Assume(ctx, nil)
		err = errors.Join(err, restoreErr)
	}()
	before, after := map[string]graph.Content{}, map[string]graph.Content{}
	var edited []string
	for _, e := range edits {
		if before[e.Path], after[e.Path] = e.Before, e.After; e.Before != e.After {
			edited = append(edited, e.Path)
		}
	}
	// What a compiler knows of dependents may be of yet another text, so the way from that counts too.
	onTheWay, err := c.Assume(ctx, before)
	if err != nil {
		return r, err
	}
	r.Before.Outlines = outlines(c, edited)
	reached, err := c.Assume(ctx, after)
	if err != nil {
		return r, err
	}
	r.After.Outlines = outlines(c, edited)
	if maps.EqualFunc(r.Before.Outlines, r.After.Outlines, func(a, b graph.Outline) bool { return a.Shape == b.Shape }) {
		return r, nil
	}
	r.After.Diagnostics = c.Diagnose(ctx, distinct(slices.Concat(onTheWay, reached, edited)))
	if len(r.After.Diagnostics) == 0 {
		return r, nil
	}
	if _, err := c.Assume(ctx, before); err != nil {
		return r, err
	}
	// An error may have moved here with its code, from another of the edited files.
	for _, d := range r.After.Diagnostics {
		edited = append(edited, d.File)
	}
	r.Before.Diagnostics = c.Diagnose(ctx, distinct(edited))
	return r, nil
}

func outlines(c Checker, paths []string) map[string]graph.Outline {
	all := map[string]graph.Outline{}
	for _, path := range paths {
		if o, ok := c.Outline(path); ok {
			all[path] = o
		}
	}
	return all
}

func distinct(paths []string) []string { return slices.Compact(slices.Sorted(slices.Values(paths))) }
