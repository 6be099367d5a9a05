package tree

import (
	"context"
	"io"

	"graphside/internal/backend/worker"
	"graphside/internal/graph"
)

// Work is the build process of a language. It reads its job and its requests from in, and writes
// the facts to out. open is given the tree's manifests, which hold for the Resolver's whole life.
func Work(in io.Reader, out io.Writer, l *Language, open func(root string, manifests []Source) Resolver) error {
	return worker.Serve(in, out, func(ctx context.Context, j job, to graph.Receiver) (graph.Summary, *worker.Resident, error) {
		ix := newIndex(l, j, open)
		if err := ix.build(ctx, to); err != nil {
			return graph.Summary{}, nil, err
		}
		update := func(ctx context.Context, changed []string, to graph.Receiver) (graph.Summary, error) {
			err := ix.update(ctx, changed, to)
			return ix.summary(), err
		}
		return ix.summary(), &worker.Resident{Update: update, Review: ix.review}, nil
	})
}
