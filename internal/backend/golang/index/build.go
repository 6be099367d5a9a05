package index

import (
	"context"
	"fmt"
	"go/token"
	"go/types"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/golang/survey"
)

// Build indexes a tree, and reports its progress in words, from any goroutine.
// Whatever is wrong with the source becomes a gap. It fails only when ctx ends, or
// with survey.ErrTooLarge when the live heap passes maxHeap bytes.
func Build(ctx context.Context, tree *survey.Tree, toolchain modules.Toolchain, maxHeap uint64, progress func(string)) (*Graph, error) {
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	progress(fmt.Sprintf("reading the imports of %d Go files", len(tree.Files)))
	p := newPlanner(tree, toolchain)
	units := p.plan(ctx)

	c := &checker{fset: token.NewFileSet(), sizes: types.SizesFor("gc", toolchain.GOARCH)}
	var done atomic.Int32
	inOrder(ctx, units, func(u *unit) {
		c.check(u)
		// The size of the tree says nothing of the size of its dependencies.
		if liveHeap() > maxHeap {
			abandon(fmt.Errorf("%w: its types and those of its dependencies take over %d MiB", survey.ErrTooLarge, maxHeap>>20))
		}
		progress(fmt.Sprintf("type-checked %d of %d packages", done.Add(1), len(units)))
	})
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	progress("linking definitions")
	g := assemble(tree, c.facts, p.gaps)
	g.Inputs = p.inputs
	return g, nil
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// inOrder runs do on each unit after its imports, on all cores. The types of a
// unit are released once its last importer is done.
func inOrder(ctx context.Context, units []*unit, do func(*unit)) {
	for _, u := range units {
		u.done = make(chan struct{})
		for _, dep := range u.imports {
			dep.importers.Add(1)
		}
	}
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var wg sync.WaitGroup
	for _, u := range units {
		wg.Go(func() {
			defer close(u.done)
			for _, dep := range u.imports {
				<-dep.done
			}
			cores <- struct{}{}
			defer func() { <-cores }()
			if ctx.Err() == nil {
				do(u)
			}
			if u.importers.Load() == 0 {
				u.types = nil
			}
			for _, dep := range u.imports {
				if dep.importers.Add(-1) == 0 {
					dep.types = nil
				}
			}
		})
	}
	wg.Wait()
}
