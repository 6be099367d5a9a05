package engine

import (
	"cmp"
	"context"
	"sync"
	"time"

	"graphside/internal/base/poller"
	"graphside/internal/graph"
	"graphside/internal/graph/follow"
	"graphside/internal/graph/history"
	"graphside/internal/graph/merge"
	"graphside/internal/hook/journal"
)

// A tracker holds one project's mirror, and keeps it in step with the backend and the disk. Three
// pollers do that, so that none waits for a slower one: looker compares the files with their
// facts, resolver has a session resolve those that differ, and refresher checks and loads.
type tracker struct {
	engine  *Engine
	backend graph.Backend
	project graph.Project
	// live is nil if the backend has no live answers.
	live  graph.Source
	ctx   context.Context
	stop  context.CancelFunc
	files *follow.Follower
	// history stays empty unless the engine keeps one.
	history *history.Log

	looker, resolver, refresher *poller.Poller
	// stirred and paused run when the files have been still for a moment, and for a while.
	stirred, paused *debouncer
	// resolving keeps an update from crossing a review or a load.
	resolving sync.Mutex
	// turnstile is held by whoever is next to take that lock for an update or a review. It guards hurry, which cuts the last update short.
	turnstile sync.Mutex
	hurry     context.CancelFunc

	opened chan struct{} // closed once the cache has been read
	// tried ends once the first refresh, which began at born, has given a mirror or none.
	tried     context.Context
	markTried context.CancelFunc
	born      time.Time
	// hasGraph ends with the first mirror.
	hasGraph  context.Context
	markGraph context.CancelFunc
	// used and reloaded are guarded by the engine's lock.
	used, reloaded time.Time

	mu  sync.Mutex
	now state
}

type state struct {
	view *follow.View
	// generation is the backend's, once it has been checked. The mirror is behind when the
	// backend has moved on.
	generation      string
	checked, behind bool
	// checkErr is why the backend cannot answer, loadErr why it was not mirrored, and saveErr
	// why the mirror is not in the cache.
	checkErr, loadErr, saveErr error
	// load is queued or loading while one is under way, and step then says what it is doing.
	load phase
	step string

	// fix is the backend's advice on changed files.
	fix string

	suspects []string // without a mirror, the files that have lately been edited or found stale
	// loadedFor holds the stamps of the changed files as the last load began.
	loadedFor map[string]graph.Stamp
	// nextCheck is the soonest that a change may have the backend asked.
	nextCheck, nextLoad time.Time
	lastLoad            time.Duration

	session graph.Session
	// reshaped says that the session has yet to look at the whole tree.
	reshaped bool
	// awaited says that a command wants the session's best.
	awaited bool
	// resolvingSince is zero unless the session is at work.
	resolvingSince time.Time
	// agentAt is when an agent last worked in the project.
	agentAt time.Time
}

func (s state) bytes() int {
	if s.view == nil {
		return 0
	}
	return s.view.Mirror().Bytes()
}

func (s state) memo() []byte {
	if s.view == nil {
		return nil
	}
	return s.view.Memo
}

func newTracker(e *Engine, p routed) *tracker {
	t := &tracker{engine: e, backend: p.backend, project: p.Project, live: p.backend.Live(p.Project), opened: make(chan struct{})}
	t.looker, t.resolver, t.refresher = poller.New(), poller.New(), poller.New()
	t.stirred = newDebouncer(stillFor, stirredAtMost, t.looker.Want)
	t.paused = newDebouncer(pauseFor, forever, t.refresher.Want)
	t.files = follow.New(p.Project, e.opts.Watcher, t.stirred.touch)
	t.ctx, t.stop = context.WithCancel(e.ctx)
	t.born = time.Now()
	t.tried, t.markTried = context.WithCancel(t.ctx)
	t.hasGraph, t.markGraph = context.WithCancel(t.ctx)
	t.history, t.hurry = history.New(p.Project), func() {}
	return t
}

func (t *tracker) state() state {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.now
	s.view = t.files.View()
	return s
}

func (t *tracker) update(change func(*state)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.now)
}

// part returns the best way in which the project can answer now, or why it cannot.
func (t *tracker) part() merge.Part {
	switch s := t.state(); {
	case s.view != nil:
		return merge.Part{Project: t.project, Source: s.view, Holds: s.view.Holds}
	case t.live != nil:
		return merge.Part{Project: t.project, Source: t.live}
	default:
		return merge.Part{Project: t.project, Err: cmp.Or(s.checkErr, s.loadErr, error(graph.NotYet(s.doing())))}
	}
}

func (s state) doing() string {
	switch {
	case s.load == queued:
		return "waiting for its turn to load the graph"
	case s.load == loading:
		return s.step
	case s.checkErr != nil:
		return graph.AsProblem(s.checkErr).Cause
	}
	return "waiting for the graph"
}

func (t *tracker) run() {
	if cache := t.engine.opts.Cache; cache.Dir != "" {
		if m, err := cache.Open(t.project); err == nil { // a damaged one is loaded anew
			t.files.Rebase(m)
			t.markGraph()
		}
	}
	close(t.opened)
	panicked := func() {
		journal.Panic("the refresh of a graph")
		t.update(func(s *state) { s.checkErr = graph.Fault("the refresh of the graph") })
	}
	var pollers sync.WaitGroup
	pollers.Go(func() { t.looker.Run(t.ctx, t.look, panicked) })
	pollers.Go(func() { t.resolver.Run(t.ctx, t.resolve, panicked) })
	pollers.Go(t.fillHistory)
	t.refresher.Run(t.ctx, t.refresh, panicked)
	pollers.Wait()
	t.files.Close()
	t.stirred.stop()
	t.paused.stop()
	t.endSession()
}
