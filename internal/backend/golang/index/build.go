// Package index type-checks a tree of Go source and reduces it to the facts of each file.
// Dependencies are checked from source without function bodies, so that no compiler runs and
// no build cache is needed.
package index

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/golang/survey"
	"graphside/internal/graph"
)

// Version is part of each generation. Raise it when the same source gives other facts.
const Version = "2"

// A Result is what a build knows beyond the facts.
type Result struct {
	// Inputs are the files and directories outside the tree's own list whose change calls for a rebuild.
	Inputs map[string]graph.Stamp
	// ExternalTests holds the files that are in a _test package.
	ExternalTests map[string]bool
}

// Build indexes a tree, and hands over its files in order. It reports progress from any goroutine.
// Whatever is wrong with the source becomes a gap, so it fails only with ctx or with to.Add.
func Build(ctx context.Context, tree *survey.Tree, toolchain modules.Toolchain, to graph.Receiver) (Result, error) {
	to.Progress(fmt.Sprintf("reading the imports of %d Go files", len(tree.Files)))
	p := newPlanner(tree, toolchain)
	units := p.plan(ctx)

	c := &checker{fset: token.NewFileSet(), sizes: types.SizesFor("gc", toolchain.GOARCH)}
	var done atomic.Int32
	inOrder(ctx, units, func(u *unit) {
		c.check(u)
		to.Progress(fmt.Sprintf("type-checked %d of %d packages", done.Add(1), len(units)))
	})
	if err := context.Cause(ctx); err != nil {
		return Result{}, err
	}
	to.Progress("linking definitions")
	files := c.files
	for _, gap := range slices.Concat(tree.Gaps, p.gaps) {
		files = append(files, &file{Facts: graph.Facts{Path: gap.File, Gap: &gap}})
	}
	r := Result{Inputs: p.inputs, ExternalTests: map[string]bool{}}
	for _, f := range files {
		if f.Stamp = tree.Stamps[f.Path]; f.external {
			r.ExternalTests[f.Path] = true
		}
	}
	return r, link(files, to.Add)
}

// Generation is a digest of all that a build reads.
func Generation(tree *survey.Tree, toolchain modules.Toolchain, inputs map[string]graph.Stamp) string {
	digest := sha256.New()
	toolchain.Command = "" // Another link to the same installation changes nothing.
	fmt.Fprintln(digest, Version, tree.Digest, toolchain)
	for _, path := range slices.Sorted(maps.Keys(inputs)) {
		fmt.Fprintln(digest, path, inputs[path])
	}
	return hex.EncodeToString(digest.Sum(nil)[:12])
}

// Restamp returns the present stamps of a build's inputs.
func Restamp(inputs map[string]graph.Stamp) map[string]graph.Stamp {
	now := make(map[string]graph.Stamp, len(inputs))
	for path := range inputs {
		now[path] = graph.StampOf(path)
	}
	return now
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
