package server

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"graphside/internal/backend/golang/index"
	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/golang/view"
	"graphside/internal/backend/survey"
	"graphside/internal/backend/worker"
	"graphside/internal/graph"
)

// limits adds what a survey cannot foresee: the bytes in use during a build.
type limits struct {
	survey.Limits
	heap uint64
}

var defaultLimits = limits{modules.Limits, 3 << 30}

// A snapshot is the graph of one moment.
type snapshot struct {
	*view.Graph
	// leftOut holds the gaps of directories, by path.
	leftOut    map[string]graph.Gap
	inputs     survey.Inputs
	root       string
	generation string
	built      time.Time
	// pending says that a newer one is due or being built.
	pending bool
}

// index builds the snapshot of a tree.
func (k *follower) index(ctx context.Context, tree *survey.Tree) (snapshot, error) {
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	var files []graph.Facts
	ix, err := index.Build(ctx, tree, k.toolchain, graph.Receiver{
		Progress: func(step string) {
			// The size of the tree says nothing of the size of its dependencies.
			if worker.LiveHeap() > k.limits.heap {
				abandon(fmt.Errorf("%w: its types and those of its dependencies take over %d MiB", survey.ErrTooLarge, k.limits.heap>>20))
			}
			k.progress(step)
		},
		Add: func(f graph.Facts) error {
			files = append(files, f)
			return nil
		},
	})
	if err != nil {
		return snapshot{}, err
	}
	for _, file := range tree.Foreign {
		gap := graph.Foreign(file)
		files = append(files, graph.Facts{Path: file, Gap: &gap})
	}
	slices.SortFunc(files, func(a, b graph.Facts) int { return cmp.Compare(a.Path, b.Path) })
	snap := snapshot{
		Graph: view.New(filepath.Base(k.root), files, ix.ExternalTests()), leftOut: map[string]graph.Gap{}, inputs: ix.Inputs(),
		root: k.root, generation: index.Generation(tree.Digest, k.toolchain, ix.Inputs()), built: time.Now(),
	}
	for _, gap := range tree.LeftOut {
		snap.leftOut[gap.File] = gap
	}
	return snap, nil
}
