// Package poller repeats background work only while somebody wants its result, so that an idle
// process does nothing.
package poller

import (
	"context"
	"sync"
	"time"
)

// After a panic the work rests for this long.
const panicRest = time.Minute

// A Poller runs its work once at the start, and then whenever that is wanted.
type Poller struct {
	wanted, rushed chan struct{}

	mu   sync.Mutex
	next chan struct{} // closed when the run that starts next has ended
}

// New returns a Poller that is not running yet.
func New() *Poller {
	return &Poller{wanted: make(chan struct{}, 1), rushed: make(chan struct{}, 1), next: make(chan struct{})}
}

// Run does the work until ctx ends. The work says how long to rest before the next run.
// A panic costs one run: panicked is called while its stack is still there.
func (p *Poller) Run(ctx context.Context, work func(context.Context) (rest time.Duration), panicked func()) {
	defer func() { close(p.next) }()
	for ctx.Err() == nil {
		p.mu.Lock()
		done := p.next
		p.next = make(chan struct{})
		drain(p.wanted)
		drain(p.rushed)
		p.mu.Unlock()

		rest := guarded(ctx, work, panicked)
		close(done)
		select {
		case <-p.rushed:
			continue
		case <-time.After(rest):
		case <-ctx.Done():
		}
		select {
		case <-p.rushed:
		case <-p.wanted:
		case <-ctx.Done():
		}
	}
}

func guarded(ctx context.Context, work func(context.Context) time.Duration, panicked func()) (rest time.Duration) {
	defer func() {
		if recover() != nil {
			panicked()
			rest = panicRest
		}
	}()
	return work(ctx)
}

// Want asks for another run, after the rest.
func (p *Poller) Want() { signal(p.wanted) }

// Now asks for another run without a rest. The channel is closed when that run has ended.
func (p *Poller) Now() <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	signal(p.rushed)
	return p.next
}

// Rush asks for another run without a rest, and waits for its end or that of ctx.
func (p *Poller) Rush(ctx context.Context) {
	select {
	case <-p.Now():
	case <-ctx.Done():
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func drain(c chan struct{}) {
	select {
	case <-c:
	default:
	}
}
