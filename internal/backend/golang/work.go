package golang

import (
	"context"
	"io"

	"graphside/internal/backend/golang/index"
	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/worker"
	"graphside/internal/graph"
)

// Work is the build process. It reads its job and its requests from in, and writes the facts to out.
func Work(in io.Reader, out io.Writer) error {
	return worker.Serve(in, out, func(ctx context.Context, j job, to graph.Receiver) (graph.Summary, *worker.Resident, error) {
		ix, err := index.Build(ctx, j.Tree, j.Toolchain, to)
		if err != nil {
			return graph.Summary{}, nil, err
		}
		update := func(ctx context.Context, changed []string, to graph.Receiver) (graph.Summary, error) {
			err := ix.Update(ctx, changed, to)
			return summarize(ix, j.Toolchain), err
		}
		// Go's reviews are always whole.
		review := func(ctx context.Context, edits []graph.Edit, _ bool) (graph.Review, error) {
			return ix.Review(ctx, edits)
		}
		return summarize(ix, j.Toolchain), &worker.Resident{Update: update, Review: review}, nil
	})
}

func summarize(ix *index.Index, toolchain modules.Toolchain) graph.Summary {
	tree, inputs := ix.Tree(), ix.Inputs()
	return graph.Summary{
		Generation: index.Generation(tree.Shape, toolchain, inputs), Exact: true, LeftOut: tree.LeftOut, Memo: inputs.Memo(), Pending: ix.Pending(),
	}
}
