package tree

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"graphside/internal/backend/survey"
	"graphside/internal/backend/worker"
	"graphside/internal/graph"
)

// A build is begun again for no more files than this that it could not get through.
const maxCulprits = 8

// A Backend implements graph.Backend. The sidecar only surveys trees: each build runs in a
// process of its own, which hands over its facts and then stays to follow edits.
type Backend struct {
	language *Language
	pool     *worker.Pool
	scans    *survey.Scans

	mu sync.Mutex
	// program is where the Language's Program was last found.
	program string
	// culprits holds the files that builds leave out, by root and path.
	culprits map[string]map[string]culprit
}

var _ graph.Backend = (*Backend)(nil)

// A culprit is a file that a build could not get through. It is tried again once it has changed.
type culprit struct {
	Stamp  graph.Stamp
	Reason string
}

// New returns the backend of a language, whose builds run in pool.
func New(l *Language, pool *worker.Pool) *Backend {
	return &Backend{language: l, pool: pool, scans: survey.NewScans(l.findRoots), culprits: map[string]map[string]culprit{}}
}

// A job is what a build process is given.
type job struct {
	Tree     *survey.Tree
	Culprits map[string]culprit
}

// prepare surveys a project as it is now.
func (b *Backend) prepare(root string) (*survey.Tree, worker.Job, error) {
	program, err := b.findProgram(true)
	if err != nil {
		return nil, worker.Job{}, err
	}
	l := b.language
	tree, err := l.survey(root)
	if err != nil {
		return nil, worker.Job{}, survey.Refusal(err)
	}
	j := worker.Job{Worker: l.Worker, Root: root, Program: program}
	j.Memory, j.Least = l.Memory(tree)
	return tree, j, nil
}

// findProgram returns "" for a language that augment itself builds.
func (b *Backend) findProgram(anew bool) (path string, err error) {
	if b.language.Program == "" {
		return "", nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if anew || b.program == "" {
		if b.program, err = b.pool.Find(b.language.Program); err != nil {
			return "", &graph.Problem{
				Reason: graph.NoGraph, Cause: fmt.Sprintf("the built-in %s graph needs %s, which is neither beside augment nor on PATH", b.language.Name, b.language.Program),
				Fix: fmt.Sprintf("put %[1]s from the release archive beside augment, or run `go install ./cmd/%[1]s` in a clone of graphside", b.language.Program),
			}
		}
	}
	return b.program, nil
}

// Check tells whether the tree has other files, manifests or dependencies than the last build saw.
func (b *Backend) Check(_ context.Context, p graph.Project, memo []byte, suspects []string) (graph.Version, error) {
	began := time.Now()
	tree, j, err := b.prepare(p.Root)
	if err != nil {
		return graph.Version{}, err
	}
	return graph.Version{
		Generation: survey.InputsOf(memo).Restamp().Generation(tree.Shape),
		Current:    slices.DeleteFunc(slices.Clone(suspects), func(file string) bool { return !tree.Stamps[file].Exists() }),
		Resident:   b.pool.HasRoom(j), Cost: time.Since(began),
	}, nil
}

// Load resolves the whole project. A file that the build cannot get through becomes a gap.
func (b *Backend) Load(ctx context.Context, p graph.Project, _ []byte, to graph.Receiver) (graph.Summary, error) {
	tree, j, err := b.prepare(p.Root)
	if err != nil {
		return graph.Summary{}, err
	}
	b.mu.Lock()
	culprits := maps.Collect(maps.All(b.culprits[p.Root]))
	b.mu.Unlock()
	maps.DeleteFunc(culprits, func(file string, c culprit) bool { return tree.Stamps[file] != c.Stamp })
	for tries := 0; ; tries++ {
		j.Input = job{tree, culprits}
		s, err := b.pool.Build(ctx, j, to)
		blame, blamed := errors.AsType[*worker.FileError](err)
		if !blamed {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.culprits[p.Root] = culprits
			return s, err
		}
		if _, repeat := culprits[blame.File]; repeat || tries == maxCulprits {
			return s, survey.Refusal(fmt.Errorf("%w: %w", survey.ErrTooLarge, err))
		}
		culprits[blame.File] = culprit{tree.Stamps[blame.File], blame.Reason}
		to.Restart()
	}
}

// Has reports whether the project's directory is still there.
func (b *Backend) Has(p graph.Project) bool {
	if graph.StampOf(p.Root).Exists() {
		return true
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.culprits, p.Root)
	return false
}

// Live returns nil, since nothing is known before a build.
func (*Backend) Live(graph.Project) graph.Source { return nil }

// Health has nothing to tell that no project's own state shows.
func (*Backend) Health(context.Context) graph.Health { return graph.Health{} }

// Close has nothing to end, since a build ends with its Load or its Session.
func (*Backend) Close() {}
