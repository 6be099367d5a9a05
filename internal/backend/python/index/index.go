// Package index is the resolver for Python. It keeps the bound files of a project, turns what
// inference says of their names into facts, and knows which files an edit concerns.
package index

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/python/infer"
	"graphside/internal/backend/python/modules"
	"graphside/internal/backend/python/syntax"
	"graphside/internal/backend/tree"
)

type resolver struct {
	set    *modules.Set
	engine *infer.Engine
	// reads holds what each file's facts were made from, when it was last resolved.
	reads map[string]reads
}

// New returns the resolver for the Python files under a root. The manifests are the project's
// pyproject.toml, setup.cfg and setup.py files, which are searched for the roots of its imports.
func New(root string, manifests []tree.Source) tree.Resolver {
	texts := map[string]string{}
	for _, m := range manifests {
		texts[m.Path] = m.Text
	}
	set := modules.NewSet(filepath.Base(root), modules.Roots(texts))
	return &resolver{set: set, engine: infer.NewEngine(set), reads: map[string]reads{}}
}

// Change changes nothing if it fails.
func (r *resolver) Change(ctx context.Context, files []tree.Source) ([]string, error) {
	// The largest go first, so that no core is left with one of them at the end.
	order := make([]int, len(files))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(len(files[b].Text), len(files[a].Text)) })
	bound := make([]*bind.File, len(files))
	parsers := make([]syntax.Parser, runtime.GOMAXPROCS(0))
	err := inParallel(ctx, len(parsers), len(files), func(worker, i int) {
		if file := files[order[i]]; !file.Gone {
			bound[order[i]] = bind.Bind(&parsers[worker], file.Path, file.Text)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		delete(r.reads, file.Path)
	}
	var changed []bind.Key
	for i, file := range files {
		if keys := r.set.Put(file.Path, bound[i]); len(r.reads) > 0 {
			changed = append(changed, keys...)
		}
	}
	// The engine's answers point into the old files. Those that are needed again are soon found.
	r.engine = infer.NewEngine(r.set)
	return r.dependents(newReads(changed)), nil
}

// Resolve passes over the paths that are no files of the project.
func (r *resolver) Resolve(ctx context.Context, paths []string, yield func(tree.File)) error {
	read := make([]*reads, len(paths))
	err := inParallel(ctx, runtime.GOMAXPROCS(0), len(paths), func(_, i int) {
		if file := r.set.File(paths[i]); file != nil {
			reader := r.engine.Open(file)
			facts := extract(file, reader)
			read[i] = new(newReads(reader.Keys()))
			yield(facts)
		}
	})
	for i, keys := range read {
		if keys != nil {
			r.reads[paths[i]] = *keys
		}
	}
	return err
}

// inParallel does some numbered jobs, until the context ends.
func inParallel(ctx context.Context, workers, jobs int, do func(worker, job int)) error {
	var group errgroup.Group
	var next atomic.Int64
	for worker := range min(workers, jobs) {
		group.Go(func() error {
			for job := int(next.Add(1)) - 1; job < jobs; job = int(next.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				do(worker, job)
			}
			return nil
		})
	}
	return group.Wait()
}
