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

	"github.com/cespare/xxhash/v2"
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
	// sums identifies the present text of each file.
	sums map[string]uint64
	// unresolved holds the files that have changed since they were resolved, with the sum that each had then.
	unresolved map[string]uint64
	// last is what the latest Change did, until the next Resolve.
	last  infer.Change
	spare spares
}

// New returns the resolver for the Python files under a root. The manifests are the project's
// pyproject.toml, setup.cfg and setup.py files, which are searched for the roots of its imports.
func New(root string, manifests []tree.Source) tree.Resolver {
	texts := map[string]string{}
	for _, m := range manifests {
		texts[m.Path] = m.Text
	}
	set := modules.NewSet(filepath.Base(root), modules.Roots(texts))
	return &resolver{
		set: set, engine: infer.NewEngine(set),
		reads: map[string]reads{}, sums: map[string]uint64{}, unresolved: map[string]uint64{},
	}
}

// Change changes nothing if it fails.
func (r *resolver) Change(ctx context.Context, files []tree.Source) ([]string, error) {
	// The largest go first, so that no core is left with one of them at the end.
	order := make([]int, len(files))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(len(files[b].Text), len(files[a].Text)) })
	bound, sums := make([]*bind.File, len(files)), make([]uint64, len(files))
	parsers := make([]syntax.Parser, runtime.GOMAXPROCS(0))
	err := inParallel(ctx, len(parsers), len(files), func(worker, job int) {
		if i := order[job]; !files[i].Gone {
			sums[i] = xxhash.Sum64String(files[i].Text)
			if bound[i] = r.spare.find(files[i].Path, sums[i]); bound[i] == nil {
				bound[i] = bind.Bind(&parsers[worker], files[i].Path, files[i].Text)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	isFirst := len(r.sums) == 0
	r.last = infer.Change{Before: map[string]*bind.File{}}
	for i, file := range files {
		if keys := r.put(file.Path, bound[i], sums[i]); !isFirst {
			r.last.Keys = append(r.last.Keys, keys...)
		}
	}
	slices.Sort(r.last.Keys)
	// The engine's answers point into the old files. Those that are needed again are soon found.
	r.engine = infer.NewEngine(r.set)
	return r.dependents(newReads(r.last.Keys)), nil
}

// put replaces a file, or removes it. It keeps the file's reads, since a review will put the old text back.
func (r *resolver) put(path string, file *bind.File, sum uint64) (changed []bind.Key) {
	if _, ok := r.unresolved[path]; !ok {
		r.unresolved[path] = r.sums[path]
	}
	if r.unresolved[path] == sum {
		delete(r.unresolved, path)
	}
	r.last.Before[path] = r.set.File(path)
	r.spare.keep(r.set.File(path), r.sums[path])
	if r.sums[path] = sum; file == nil {
		delete(r.sums, path)
		r.last.Gone = append(r.last.Gone, modules.Of(path))
	}
	return r.set.Put(path, file)
}

// Resolve passes over the paths that are no files of the project.
func (r *resolver) Resolve(ctx context.Context, paths []string, yield func(tree.File)) error {
	read := make([]*reads, len(paths))
	err := inParallel(ctx, runtime.GOMAXPROCS(0), len(paths), func(_, i int) {
		if file := r.set.File(paths[i]); file != nil {
			reader := r.engine.Open(file)
			facts := extract(file, reader)
			reader.Watch()
			read[i] = new(newReads(reader.Keys()))
			yield(facts)
		}
	})
	for i, keys := range read {
		if keys != nil {
			r.reads[paths[i]] = *keys
			delete(r.unresolved, paths[i])
		}
	}
	for path := range r.unresolved {
		if r.set.File(path) == nil {
			delete(r.reads, path)
			delete(r.unresolved, path)
		}
	}
	r.last = infer.Change{}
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
