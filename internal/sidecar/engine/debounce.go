package engine

import (
	"sync"
	"time"
)

// A debouncer calls a function once it has not been touched for a time, or has been put off for too long.
type debouncer struct {
	quiet, most time.Duration
	timer       *time.Timer

	mu sync.Mutex
	// first is the first touch that the function has not been called for, or zero.
	first time.Time
}

func newDebouncer(quiet, most time.Duration, do func()) *debouncer {
	d := &debouncer{quiet: quiet, most: most}
	d.timer = time.AfterFunc(forever, func() {
		d.mu.Lock()
		d.first = time.Time{}
		d.mu.Unlock()
		do()
	})
	return d
}

func (d *debouncer) touch() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.first.IsZero() {
		d.first = time.Now()
	}
	d.timer.Reset(min(d.quiet, d.most-time.Since(d.first)))
}

func (d *debouncer) isWaiting() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return !d.first.IsZero()
}

func (d *debouncer) stop() { d.timer.Stop() }
