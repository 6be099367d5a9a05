// Package keeper decides when a directory is indexed again: after its files have changed, one
// directory at a time, and within a tenth of a core. It does nothing while nothing changes.
package keeper

import (
	"context"
	"maps"
	"runtime"
	"sync"
	"time"

	"graphside/internal/graph"
)

// Index does one run. Another process's run that began after since makes it needless. It returns
// how long the work took, without any wait for its turn.
type Index func(ctx context.Context, root string, since time.Time) (took time.Duration, err error)

// A Keeper is safe for concurrent use.
type Keeper struct {
	index Index
	wake  chan struct{}

	mu     sync.Mutex
	jobs   map[string]*job
	budget budget
}

// A job is what is known of one directory.
type job struct {
	// seen holds the state in which each file last caused a run. It never causes another in that
	// state, whatever came of the first.
	seen map[string]graph.Stamp
	// changed is when the last change was noticed. due is zero unless a run is wanted, and no
	// further change puts that off beyond latest.
	changed, due, latest time.Time
	running, retried     bool
	failure              Failure
}

// A Failure is why a directory's last run failed, and when.
type Failure struct {
	Err error
	At  time.Time
}

// New returns a Keeper that is not running yet.
func New(index Index) *Keeper {
	return &Keeper{index: index, wake: make(chan struct{}, 1), jobs: map[string]*job{}}
}

// Note takes the present state of files that the index may lack, and plans a run if any is news.
func (k *Keeper) Note(root string, files map[string]graph.Stamp) {
	k.mu.Lock()
	defer k.mu.Unlock()
	j := k.jobs[root]
	for file, stamp := range files {
		if j == nil {
			j = k.add(root)
		}
		if seen, ok := j.seen[file]; !ok || seen != stamp {
			maps.Copy(j.seen, files)
			k.plan(j, quiet)
			return
		}
	}
}

// Begin plans the first run of a directory that has no index. Only its first call counts.
func (k *Keeper) Begin(root string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.jobs[root] == nil {
		k.plan(k.add(root), 0)
	}
}

// Forget drops all that is known of a directory, with any run that has not begun.
func (k *Keeper) Forget(root string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.jobs, root)
}

func (k *Keeper) add(root string) *job {
	k.jobs[root] = &job{seen: map[string]graph.Stamp{}}
	return k.jobs[root]
}

func (k *Keeper) plan(j *job, delay time.Duration) {
	now := time.Now()
	if j.due.IsZero() || j.retried {
		j.latest = now.Add(patience)
	}
	j.changed, j.due, j.retried = now, now.Add(min(delay, j.latest.Sub(now))), false
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

// Pending reports whether a run is planned or under way, and whether it is one to wait for:
// no retry, and not held back by a long rest.
func (k *Keeper) Pending(root string) (pending, prompt bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	j := k.jobs[root]
	if j == nil || !j.running && j.due.IsZero() {
		return false, false
	}
	return true, j.running || !j.retried && time.Until(k.budget.next()) < shortRest
}

// Failures returns those of the directories whose last run failed.
func (k *Keeper) Failures() map[string]Failure {
	k.mu.Lock()
	defer k.mu.Unlock()
	failures := map[string]Failure{}
	for root, j := range k.jobs {
		if j.failure.Err != nil {
			failures[root] = j.failure
		}
	}
	return failures
}

// Run does the planned runs until ctx ends.
func (k *Keeper) Run(ctx context.Context) {
	for ctx.Err() == nil {
		var timer <-chan time.Time
		if root, at := k.next(); root != "" && !at.After(time.Now()) {
			k.run(ctx, root)
			continue
		} else if root != "" {
			timer = time.After(time.Until(at))
		}
		select {
		case <-timer:
		case <-k.wake:
		case <-ctx.Done():
		}
	}
}

// next returns the directory that has been due longest, and when its run may begin.
func (k *Keeper) next() (root string, at time.Time) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for other, j := range k.jobs {
		if !j.due.IsZero() && (root == "" || j.due.Before(at)) {
			root, at = other, j.due
		}
	}
	return root, later(at, k.budget.next())
}

func (k *Keeper) run(ctx context.Context, root string) {
	k.mu.Lock()
	j := k.jobs[root]
	if j == nil {
		k.mu.Unlock()
		return
	}
	since := j.changed
	j.due, j.running = time.Time{}, true
	k.mu.Unlock()

	took, err := k.index(ctx, root, since)

	k.mu.Lock()
	defer k.mu.Unlock()
	now := time.Now()
	k.budget.spend(now.Add(-took), costOf(took, runtime.NumCPU()))
	j.running, j.failure = false, Failure{err, now}
	if err != nil && j.due.IsZero() && !j.retried {
		j.due, j.retried = now.Add(retryAfter), true
	}
}
