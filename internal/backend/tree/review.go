package tree

import (
	"context"
	"maps"
	"slices"

	"graphside/internal/backend/review"
	"graphside/internal/graph"
)

// A reviewer implements review.Checker.
type reviewer struct {
	WithDiagnostics
	held func(path string) graph.Content
	// assumed holds the files that the resolver has been told are otherwise.
	assumed map[string]graph.Content
}

// Review has a resolver review some edits, and returns nothing if it has no diagnostics. held gives
// the content that the resolver has of a file.
func Review(ctx context.Context, r Resolver, held func(path string) graph.Content, edits []graph.Edit) (graph.Review, error) {
	diagnostics, ok := r.(WithDiagnostics)
	if !ok {
		return graph.Review{}, nil
	}
	return review.Of(ctx, &reviewer{WithDiagnostics: diagnostics, held: held}, edits)
}

func (ix *index) review(ctx context.Context, edits []graph.Edit, thorough bool) (r graph.Review, err error) {
	if budget, ok := ix.resolver.(WithBudget); ok {
		budget.Allow(thorough)
		defer func() { r.Partial = budget.GaveUp() }()
	}
	filter := ix.language.filter(ix.tree.Root)
	edits = slices.DeleteFunc(edits, func(e graph.Edit) bool {
		_, known := ix.texts[e.Path]
		_, blamed := ix.culprits[e.Path]
		return blamed || !known && !filter.Admits(e.Path) || int64(max(len(e.Before.Text), len(e.After.Text))) > ix.language.Limits.FileBytes
	})
	return Review(ctx, ix.resolver, func(path string) graph.Content {
		t, known := ix.texts[path]
		return graph.Content{Text: t.content, Exists: known}
	}, edits)
}

func (r *reviewer) Assume(ctx context.Context, contents map[string]graph.Content) ([]string, error) {
	var sources []Source
	paths := slices.AppendSeq(slices.Collect(maps.Keys(contents)), maps.Keys(r.assumed))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if next := r.contentIn(contents, path); next != r.contentIn(r.assumed, path) {
			sources = append(sources, Source{Path: path, Text: next.Text, Gone: !next.Exists})
		}
	}
	if r.assumed = contents; len(sources) == 0 {
		return nil, nil
	}
	return r.WithDiagnostics.Assume(ctx, sources)
}

func (r *reviewer) contentIn(assumed map[string]graph.Content, path string) graph.Content {
	if c, ok := assumed[path]; ok {
		return c
	}
	return r.held(path)
}
