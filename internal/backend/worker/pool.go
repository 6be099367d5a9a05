// Package worker runs the builds of the built-in backends as child processes, so that neither
// their memory nor a crash reaches the sidecar, and holds them all to the same bounds.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"graphside/internal/base/paths"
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
	maxSessions     = 8
)

// A Pool bounds the number and the memory of the builds that run at once, and of the processes
// that stay afterwards to follow edits.
type Pool struct {
	self  string
	limit int64

	mu      sync.Mutex
	running int
	granted int64
	// needs holds the projects that outgrew their estimate, with the memory of their next try.
	needs map[[2]string]int64
	// sessions are the processes that have stayed, the one used longest ago first. They give way to builds.
	sessions []*session
	// overdue counts the waiting builds that no other may overtake.
	overdue int
	changed chan struct{}
}

// NewPool returns a pool that runs the executable self, within limit bytes of memory.
func NewPool(self string, limit int64) *Pool {
	return &Pool{self: self, limit: limit, needs: map[[2]string]int64{}, changed: make(chan struct{})}
}

// Find returns the path of a program that belongs beside the pool's own.
func (p *Pool) Find(program string) (string, error) { return paths.SiblingOf(p.self, program) }

// A Job is one build.
type Job struct {
	// Worker names the code that the process runs, and Root the project.
	Worker, Root string
	// Program is the executable that holds that code, if it is not the pool's own.
	Program string
	// Input is what that code's Serve receives.
	Input any
	// Memory is an estimate, in bytes. A build that outgrows it is run again with more.
	Memory int64
	// Least is the memory below which the build is not even tried.
	Least int64
}

func (j Job) key() [2]string { return [2]string{j.Worker, j.Root} }

func (p *Pool) all() int64 { return p.limit * buildPercent / 100 }

func (p *Pool) grantFor(job Job) int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return max(min(job.Memory, p.all()*firstTryPercent/100), p.needs[job.key()])
}

// HasRoom reports whether a job could run now, and stay, without ending another's session.
func (p *Pool) HasRoom(job Job) bool {
	grant := p.grantFor(job)
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.granted+p.kept()+grant <= p.all() && p.running+len(p.sessions) < maxSessions
}

// Build waits for room, runs a job, and passes on what it yields. One that outgrows all the
// memory there is fails with graph.ErrTooLarge.
func (p *Pool) Build(ctx context.Context, job Job, to graph.Receiver) (graph.Summary, error) {
	all, grant := p.all(), p.grantFor(job)
	for job.Least <= all {
		s, err := p.try(ctx, job, grant, to)
		if !errors.Is(err, errOutgrown) {
			return s, err
		} else if grant == all {
			break
		}
		grant = min(3*grant, all)
		p.mu.Lock()
		p.needs[job.key()] = grant
		p.mu.Unlock()
		to.Restart()
	}
	return graph.Summary{}, &graph.Problem{
		Reason: graph.Refused, Cause: fmt.Sprintf("building the graph of %s takes more than the memory limit of %d MB", job.Root, p.limit/1_000_000),
		Fix: "raise memory in the settings and run `augment stop`, list what need not be indexed in .cbmignore, or index it with CBM", Err: graph.ErrTooLarge,
	}
}

func (p *Pool) try(ctx context.Context, job Job, grant int64, to graph.Receiver) (graph.Summary, error) {
	if err := p.acquire(ctx, grant); err != nil {
		return graph.Summary{}, err
	}
	defer p.release(grant)
	to.Progress("starting to build the graph")
	child, err := start(cmp.Or(job.Program, p.self), job)
	if err != nil {
		return graph.Summary{}, err
	}
	last, err := child.ask(ctx, to, opening{protocol, grant}, job.Input)
	switch {
	case err != nil:
		return graph.Summary{}, err
	case last.Keeps == 0:
		child.end()
	default:
		last.Summary.Session = p.admit(child, last.Keeps)
	}
	return *last.Summary, nil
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
		fits, changed := p.running < maxBuilds && p.granted+grant <= p.all() && (overdue || p.overdue == 0), p.changed
		if fits {
			p.running, p.granted = p.running+1, p.granted+grant
			evicted := p.evictLocked()
			p.mu.Unlock()
			for _, s := range evicted {
				s.child.end()
			}
			return nil
		}
		p.mu.Unlock()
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
