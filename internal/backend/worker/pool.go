// Package worker runs the builds of the built-in backends as child processes, so that neither
// their memory nor a crash reaches the sidecar, and holds them all to the same bounds.
package worker

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"graphside/internal/graph"
)

const (
	// With two, one long build does not hold up the other projects. Each uses every core.
	maxBuilds = 2
	// Builds get this percentage of the memory limit. The rest is for the sidecar and its mirrors.
	buildPercent = 80
	// A build's first try gets at most this percentage of that, which leaves room for a small one.
	firstTryPercent = 80
	overtakeFor     = time.Minute
)

// A Pool bounds the number and the memory of the builds that run at once.
type Pool struct {
	self  string
	limit int64

	mu      sync.Mutex
	running int
	granted int64
	// needs holds the projects that outgrew their estimate, with the memory of their next try.
	needs map[[2]string]int64
	// overdue counts the waiting builds that no other may overtake.
	overdue int
	changed chan struct{}
}

// NewPool returns a pool that runs the executable self, within limit bytes of memory.
func NewPool(self string, limit int64) *Pool {
	return &Pool{self: self, limit: limit, needs: map[[2]string]int64{}, changed: make(chan struct{})}
}

// A Job is one build.
type Job struct {
	// Worker names the code that the process runs, and Root the project.
	Worker, Root string
	// Input is what that code's Serve receives.
	Input any
	// Memory is an estimate, in bytes. A build that outgrows it is run again with more.
	Memory int64
}

// Build waits for room, runs a job, and passes on what it yields. One that outgrows all the
// memory there is fails with graph.ErrTooLarge.
func (p *Pool) Build(ctx context.Context, job Job, to graph.Receiver) (graph.Summary, error) {
	all, key := p.limit*buildPercent/100, [2]string{job.Worker, job.Root}
	p.mu.Lock()
	grant := max(min(job.Memory, all*firstTryPercent/100), p.needs[key])
	p.mu.Unlock()
	for {
		s, err := p.try(ctx, job, grant, to)
		if !errors.Is(err, errOutgrown) {
			return s, err
		}
		if grant == all {
			return s, &graph.Problem{
				Reason: graph.Refused, Cause: fmt.Sprintf("building the graph of %s takes more than the memory limit of %d MB", job.Root, p.limit/1_000_000),
				Fix: "raise memory in the settings and run `augment stop`, list what need not be indexed in .cbmignore, or index it with CBM", Err: graph.ErrTooLarge,
			}
		}
		grant = min(3*grant, all)
		p.mu.Lock()
		p.needs[key] = grant
		p.mu.Unlock()
		to.Restart()
	}
}

func (p *Pool) try(ctx context.Context, job Job, grant int64, to graph.Receiver) (graph.Summary, error) {
	if err := p.acquire(ctx, grant); err != nil {
		return graph.Summary{}, err
	}
	defer p.release(grant)
	to.Progress("starting to build the graph")
	return run(ctx, p.self, job, grant, to)
}

// acquire waits until a build with this much memory may run. A small build need not queue behind
// a large one that does not fit yet, until that has waited for too long.
func (p *Pool) acquire(ctx context.Context, grant int64) error {
	overdue, patience := false, time.After(overtakeFor)
	defer func() {
		if overdue {
			p.change(func() { p.overdue-- })
		}
	}()
	for {
		p.mu.Lock()
		fits, changed := p.running < maxBuilds && p.granted+grant <= p.limit*buildPercent/100 && (overdue || p.overdue == 0), p.changed
		if fits {
			p.running, p.granted = p.running+1, p.granted+grant
		}
		p.mu.Unlock()
		if fits {
			return nil
		}
		select {
		case <-changed:
		case <-patience:
			overdue = true
			p.change(func() { p.overdue++ })
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (p *Pool) release(grant int64) {
	p.change(func() { p.running, p.granted = p.running-1, p.granted-grant })
}

// change makes a change under the lock, and has the waiting builds look again.
func (p *Pool) change(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
	close(p.changed)
	p.changed = make(chan struct{})
}
