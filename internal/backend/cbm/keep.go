package cbm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"graphside/internal/backend/cbm/keeper"
	"graphside/internal/backend/cbm/kept"
	"graphside/internal/backend/cbm/lastrun"
	"graphside/internal/base/checkout"
	"graphside/internal/base/config"
	"graphside/internal/graph"
	"graphside/internal/hook/journal"
)

const (
	// A server that hangs in a run holds the lock for no longer than this.
	runLimit    = time.Hour
	indexFailed = "index-failed"
)

// keeps reports whether the sidecar is to keep a directory indexed.
func (b *Backend) keeps(dir string) bool {
	setting := b.setting()
	if setting == config.Never {
		return false
	}
	named, _ := kept.Read() // Health tells of a damaged list
	if setting != config.Always && len(named) == 0 {
		return false
	}
	c, err := kept.CheckoutOf(dir)
	if err != nil {
		return false
	}
	_, workedIn := b.workedIn.Load(c.Root)
	return setting == config.Always && workedIn || slices.Contains(named, c.Repository)
}

// visit notes the checkout that an agent works in, and has it indexed if it is kept and has no
// project. It returns its root while that is pending.
func (b *Backend) visit(area graph.Area) (indexing string) {
	dir := area.WorkDir
	if dir == "" || b.session == nil || b.life.Err() != nil {
		return ""
	} else if dir != area.Paths[0] {
		dir = checkout.Real(dir)
	}
	root := area.Checkouts.Of(dir).Root
	if root == "" {
		return ""
	}
	b.workedIn.LoadOrStore(root, true)
	known := b.catalog.latest.Load()
	if known.at.IsZero() || known.has(root) || !b.keeps(root) {
		return ""
	}
	b.keeper.Begin(root)
	if pending, _ := b.keeper.Pending(root); !pending {
		return ""
	}
	return root
}

// awaitFirstIndex waits for the index that a visit has begun, unless that must wait for a long rest.
func (b *Backend) awaitFirstIndex(ctx context.Context, area graph.Area) {
	const lookEvery = 100 * time.Millisecond
	for root := b.visit(area); ctx.Err() == nil; {
		if _, prompt := b.keeper.Pending(root); !prompt {
			return
		}
		select {
		case <-time.After(lookEvery):
		case <-ctx.Done():
		}
	}
}

// keep has a kept project indexed again for the files that CBM lacks. For another it returns the fix.
func (b *Backend) keep(p graph.Project, lacking []string) (fix string) {
	if !b.keeps(p.Root) {
		b.keeper.Forget(p.Root)
		return b.indexAdvice(p.Root, &checkout.Finder{})
	}
	states := make(map[string]graph.Stamp, len(lacking))
	for _, file := range lacking {
		// The directory tells one deletion of a file from the next.
		if states[file] = graph.StampOf(p.Abs(file)); !states[file].Exists() {
			states[file] = graph.StampOf(filepath.Dir(p.Abs(file)))
		}
	}
	b.keeper.Note(p.Root, states)
	if f, failed := b.keeper.Failures()[p.Root]; failed {
		return problemOf(p.Root, f).Fix
	}
	return ""
}

// reindex is the keeper's run.
func (b *Backend) reindex(ctx context.Context, root string, since time.Time) (took time.Duration, err error) {
	defer func() {
		if recover() != nil {
			journal.Panic("a reindex")
			err = graph.Fault("the reindex")
		}
	}()
	defer b.catalog.poller.Rush(ctx) // there may be a new project
	unlock, err := lockIndexing(ctx, func(string) {})
	if err != nil {
		return 0, err
	}
	defer unlock()
	if !b.keeps(root) || !graph.StampOf(root).Exists() || lastrun.Read(root).Began.After(since) {
		return 0, nil
	}
	limited, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	began := time.Now()
	_, err = index(limited, b.path, root, func(string) {})
	return time.Since(began), err
}

// indexProblems are those of the list of kept repositories, and of the last runs.
func (b *Backend) indexProblems() (problems []graph.Problem) {
	if _, err := kept.Read(); err != nil {
		problems = append(problems, graph.Problem{Reason: "kept-list", Cause: err.Error(), Fix: "until then, no repository that it names is kept fresh"})
	}
	failures := b.keeper.Failures()
	for _, root := range slices.Sorted(maps.Keys(failures)) {
		if p := problemOf(root, failures[root]); p.Cause != "" && b.keeps(root) {
			problems = append(problems, p)
		}
	}
	return problems
}

// problemOf returns the zero Problem if another process has indexed the directory since the failure.
func problemOf(root string, f keeper.Failure) graph.Problem {
	if lastrun.Read(root).Began.After(f.At) {
		return graph.Problem{}
	}
	p := graph.Problem{Reason: indexFailed, Cause: f.Err.Error(), Fix: "run: augment index -C " + shellWord(root)}
	if known, ok := errors.AsType[*graph.Problem](f.Err); ok {
		p.Cause, p.Fix = fmt.Sprintf("%s could not be indexed: %s", root, known.Cause), known.Fix
	}
	return p
}
