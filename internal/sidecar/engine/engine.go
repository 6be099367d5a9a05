// Package engine routes each lookup to the projects that hold its files, and keeps those
// projects' mirrors in step with their backends and the disk. Whatever is slow happens in the background,
// and only while a project is in use.
package engine

import (
	"context"
	"errors"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"graphside/internal/base/watch"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

// Past one of these bounds, the project that was used longest ago is released.
const (
	maxProjects = 32
	projectIdle = loadLimit + time.Minute
)

// Options configures an Engine.
type Options struct {
	// Backends are in order of preference. The engine closes them.
	Backends []graph.Backend
	// Cache holds mirrors between runs. With no Dir, none are kept.
	Cache mirror.Cache
	// MirrorBytes bounds the mirrors that are held together.
	MirrorBytes int
	// Mirror is false when every answer is to be live. A backend that has no live answers is
	// loaded all the same.
	Mirror bool
	// Watcher, which the engine closes, tells of changed files. With none, they are sought before each answer.
	Watcher *watch.Watcher
	// History keeps the text of the projects' files, without which no edit can be claimed.
	History bool
	// Offline answers from cached mirrors alone.
	Offline bool
}

// An Engine is safe for concurrent use.
type Engine struct {
	opts    Options
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu        sync.Mutex
	trackers  map[graph.Project]*tracker
	gcPercent int
}

// New returns an engine that holds no project yet.
func New(opts Options) *Engine {
	e := &Engine{opts: opts, trackers: map[graph.Project]*tracker{}}
	e.ctx, e.stop = context.WithCancel(context.Background())
	return e
}

// Close ends every process that the backends started, and waits until they are gone.
func (e *Engine) Close() {
	e.mu.Lock()
	e.stop()
	e.mu.Unlock()
	for _, b := range e.opts.Backends {
		b.Close()
	}
	e.running.Wait()
	e.opts.Watcher.Close()
}

// open returns the trackers of a route's projects, once they have read the cache or ctx has ended.
func (e *Engine) open(ctx context.Context, r route, byAgent bool) ([]*tracker, error) {
	trackers, err := e.track(r.projects)
	for _, t := range trackers {
		t.markUsed(byAgent)
		select {
		case <-t.opened:
		case <-ctx.Done():
		}
	}
	return trackers, err
}

// track marks projects as used, and starts a tracker for each that has none.
func (e *Engine) track(projects []routed) (trackers []*tracker, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ctx.Err() != nil {
		return nil, errors.New("the sidecar is stopping")
	}
	now, held := time.Now(), len(e.trackers)
	for _, p := range projects {
		t := e.trackers[p.Project]
		if t == nil {
			t = newTracker(e, p)
			e.trackers[p.Project] = t
			e.running.Go(t.run)
		}
		t.used, trackers = now, append(trackers, t)
	}
	if len(e.trackers) > held {
		e.evictLocked()
	}
	return trackers, nil
}

func (e *Engine) held() []*tracker {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Collect(maps.Values(e.trackers))
}

func (e *Engine) unusedFor(d time.Duration) []*tracker {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(e.trackers)), func(t *tracker) bool { return time.Since(t.used) < d })
}

// Trim releases the projects that are gone or idle and those past the bounds, and ends idle sessions.
func (e *Engine) Trim() {
	gone := slices.DeleteFunc(e.held(), func(t *tracker) bool { return t.backend.Has(t.project) })
	for _, t := range e.unusedFor(sessionIdle) {
		t.endSession()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, t := range gone {
		if e.releaseLocked(t); e.opts.Cache.Dir != "" {
			e.opts.Cache.Remove(t.project)
		}
	}
	e.evictLocked()
}

// evictLocked spares the projects of the last request, however large, since the next would load them again.
func (e *Engine) evictLocked() {
	all := slices.SortedFunc(maps.Values(e.trackers), func(a, b *tracker) int { return b.used.Compare(a.used) })
	bytes := 0
	for i, t := range all {
		size, latest := t.state().bytes()+t.history.Bytes(), t.used.Equal(all[0].used)
		if i >= maxProjects || !latest && bytes+size > e.opts.MirrorBytes || time.Since(t.used) > projectIdle {
			e.releaseLocked(t)
		} else {
			bytes += size
		}
	}
	e.paceCollector(bytes)
}

// paceCollector keeps large mirrors from doubling the process. By default the heap may grow by
// all that is live, which for them is wasted: they hold no pointers, so a collection is cheap.
func (e *Engine) paceCollector(mirrorBytes int) {
	const large = 16 << 20
	percent := 100
	if mirrorBytes > large {
		percent = 40
	}
	if percent != e.gcPercent {
		e.gcPercent = percent
		debug.SetGCPercent(percent)
	}
}

// releaseLocked ends a tracker, and with it any load that it has under way.
func (e *Engine) releaseLocked(t *tracker) {
	if t.stop(); e.trackers[t.project] == t {
		delete(e.trackers, t.project)
	}
}

// reloadedLately notes that t has loaded again, and counts the projects that have lately, t included.
func (e *Engine) reloadedLately(t *tracker) (n int) {
	const lately = 2 * time.Minute
	e.mu.Lock()
	defer e.mu.Unlock()
	t.reloaded = time.Now()
	for _, other := range e.trackers {
		if time.Since(other.reloaded) < lately {
			n++
		}
	}
	return max(n, 1)
}
