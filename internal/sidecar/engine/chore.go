package engine

import (
	"context"
	"fmt"
	"sync"
	"time"

	"graphside/internal/hook/journal"
)

// A chore is background work that runs once at its start and then only when wanted, so
// that an idle engine does nothing.
type chore struct {
	wanted, rushed chan struct{}

	mu   sync.Mutex
	next chan struct{} // closed when the run that starts next has ended
}

func newChore() *chore {
	return &chore{wanted: make(chan struct{}, 1), rushed: make(chan struct{}, 1), next: make(chan struct{})}
}

// run does the work until ctx ends. The work says how long to rest before the next run.
// If it panics, fail is told.
func (c *chore) run(ctx context.Context, work func(context.Context) (rest time.Duration), fail func(error)) {
	defer func() { close(c.next) }()
	for ctx.Err() == nil {
		c.mu.Lock()
		done := c.next
		c.next = make(chan struct{})
		drain(c.wanted)
		drain(c.rushed)
		c.mu.Unlock()

		rest := guarded(ctx, work, fail)
		close(done)
		select {
		case <-c.rushed:
			continue
		case <-time.After(rest):
		case <-ctx.Done():
		}
		select {
		case <-c.rushed:
		case <-c.wanted:
		case <-ctx.Done():
		}
	}
}

// guarded makes a panic cost one run, where it would cost the process.
func guarded(ctx context.Context, work func(context.Context) time.Duration, fail func(error)) (rest time.Duration) {
	defer func() {
		if p := recover(); p != nil {
			fail(&Problem{journal.Panicked, fmt.Sprint("a fault in graphside: ", p), "it is tried again in a minute; if it goes on, report it"})
			rest = time.Minute
		}
	}()
	return work(ctx)
}

// want asks for another run, after the rest.
func (c *chore) want() { signal(c.wanted) }

// rush asks for another run at once, and waits for its end or that of ctx.
func (c *chore) rush(ctx context.Context) {
	c.mu.Lock()
	done := c.next
	signal(c.rushed)
	c.mu.Unlock()
	select {
	case <-done:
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
