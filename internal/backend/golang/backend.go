// Package golang is the built-in backend for Go. The sidecar only surveys trees here: each build
// runs in a process of its own, which hands over its facts and then stays to follow edits.
package golang

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"graphside/internal/backend/golang/index"
	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/survey"
	"graphside/internal/backend/worker"
	"graphside/internal/graph"
)

// Worker is the name under which the augment executable runs Work.
const Worker = "go"

// A build takes about this much memory: the first for the standard library and the other
// dependencies, and the second for each byte of the tree's own source.
const (
	baseMemory    = 250_000_000
	memoryPerByte = 14
)

// A Backend implements graph.Backend.
type Backend struct {
	pool  *worker.Pool
	scans *survey.Scans

	mu         sync.Mutex
	toolchains map[string]modules.Toolchain // by root

	// oversized holds the roots that were refused for their size, with their bytes of source then.
	oversized map[string]int64
}

var _ graph.Backend = (*Backend)(nil)

// New returns a backend whose builds run in pool.
func New(pool *worker.Pool) *Backend {
	return &Backend{pool: pool, toolchains: map[string]modules.Toolchain{}, scans: survey.NewScans(findModules), oversized: map[string]int64{}}
}

// A job is what a build process is given.
type job struct {
	Tree      *survey.Tree
	Toolchain modules.Toolchain
}

// prepare surveys a project as it is now.
func (b *Backend) prepare(ctx context.Context, root string) (j job, err error) {
	b.mu.Lock()
	toolchain, known := b.toolchains[root]
	b.mu.Unlock()
	if !known {
		if toolchain, err = modules.FindToolchain(ctx, root); err != nil {
			return j, Refusal(err)
		}
		b.mu.Lock()
		b.toolchains[root] = toolchain
		b.mu.Unlock()
	}
	tree, err := survey.Walk(modules.Filter(root), modules.Limits)
	if err != nil {
		return j, b.noteSize(root, math.MaxInt64, Refusal(err))
	}
	b.forgiveIfShrunk(root, tree.Bytes)
	return job{tree, toolchain}, nil
}

func (j job) forPool() worker.Job {
	return worker.Job{Worker: Worker, Root: j.Tree.Root, Input: j, Memory: baseMemory + memoryPerByte*j.Tree.Bytes}
}

// Check tells whether the tree has other files, manifests or dependencies than the last build saw.
// What is in its files is for the caller to compare, and a Load would take each as it is.
func (b *Backend) Check(ctx context.Context, p graph.Project, memo []byte, suspects []string) (graph.Version, error) {
	began := time.Now()
	j, err := b.prepare(ctx, p.Root)
	if err != nil {
		return graph.Version{}, err
	}
	return graph.Version{
		Generation: index.Generation(j.Tree.Shape, j.Toolchain, survey.InputsOf(memo).Restamp()),
		Current:    slices.DeleteFunc(slices.Clone(suspects), func(file string) bool { return !j.Tree.Stamps[file].Exists() }),
		Resident:   b.pool.HasRoom(j.forPool()), Cost: time.Since(began),
	}, nil
}

// Load type-checks the whole project.
func (b *Backend) Load(ctx context.Context, p graph.Project, _ []byte, to graph.Receiver) (graph.Summary, error) {
	j, err := b.prepare(ctx, p.Root)
	if err != nil {
		return graph.Summary{}, err
	}
	s, err := b.pool.Build(ctx, j.forPool(), to)
	return s, b.noteSize(p.Root, j.Tree.Bytes, err)
}

// Live returns nil, since nothing is known before a build.
func (*Backend) Live(graph.Project) graph.Source { return nil }

// Close has nothing to end, since a build ends with its Load or its Session.
func (*Backend) Close() {}

// Refusal explains why a tree cannot be surveyed.
func Refusal(err error) *graph.Problem {
	p := survey.Refusal(err)
	if errors.Is(err, modules.ErrNoGo) {
		p.Fix = "put Go on PATH, outside the repository, and run `augment stop`; or " + survey.UseCBM
	}
	return p
}
