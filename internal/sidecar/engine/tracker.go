package engine

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"graphside/internal/base/poller"
	"graphside/internal/graph"
	"graphside/internal/graph/merge"
	"graphside/internal/graph/mirror"
	"graphside/internal/hook/journal"
)

const (
	// A check and a load are each followed by a rest of this many times their cost. Projects that
	// are edited together multiply the rest of a load, so that all of it takes a tenth of a core.
	checkRest = 50
	loadRest  = 12
	// A load that failed is not tried again sooner than this.
	retryAfter = 10 * time.Second
	loadLimit  = 14 * time.Minute
	// How often a backend is asked about a project in use: as a rule, and while files are stale.
	checkEvery = 5 * time.Second
	stalePoll  = time.Second
)

// A tracker holds one project's mirror, and keeps it in step with the backend.
type tracker struct {
	engine  *Engine
	backend graph.Backend
	project graph.Project
	// live is nil if the backend has no live answers.
	live   graph.Source
	ctx    context.Context
	stop   context.CancelFunc
	poller *poller.Poller
	opened chan struct{} // closed once the cache has been read
	// used and reloaded are guarded by the engine's lock.
	used, reloaded time.Time

	mu  sync.Mutex
	now state
}

type state struct {
	mirror *mirror.Mirror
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

	suspects []string // files that the mirror has lately called stale or unindexed
	nextLoad time.Time
	lastLoad time.Duration
}

func (s state) bytes() int {
	if s.mirror == nil {
		return 0
	}
	return s.mirror.Bytes()
}

func (s state) memo() []byte {
	if s.mirror == nil {
		return nil
	}
	return s.mirror.Memo()
}

func newTracker(e *Engine, p routed) *tracker {
	t := &tracker{engine: e, backend: p.backend, project: p.Project, live: p.backend.Live(p.Project), poller: poller.New(), opened: make(chan struct{})}
	t.ctx, t.stop = context.WithCancel(e.ctx)
	return t
}

func (t *tracker) state() state {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.now
}

func (t *tracker) update(change func(*state)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.now)
}

// part returns the best way in which the project can answer now, or why it cannot.
func (t *tracker) part() merge.Part {
	switch s := t.state(); {
	case s.mirror != nil:
		return merge.Part{Project: t.project, Source: s.mirror, Holds: s.mirror.Holds}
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

// suspect notes a file that newer facts may have caught up with.
func (t *tracker) suspect(file string) {
	const most = 16
	t.update(func(s *state) {
		if len(s.suspects) < most && !slices.Contains(s.suspects, file) {
			s.suspects = append(s.suspects, file)
		}
	})
}

func (t *tracker) run() {
	if cache := t.engine.opts.Cache; cache.Dir != "" {
		if m, err := cache.Open(t.project); err == nil { // a damaged one is loaded anew
			t.update(func(s *state) { s.mirror = m })
		}
	}
	close(t.opened)
	t.poller.Run(t.ctx, t.refresh, func() {
		journal.Panic("the refresh of a graph")
		t.update(func(s *state) { s.checkErr = graph.Fault("the refresh of the graph") })
	})
}

// refresh asks the backend how it stands, and loads the mirror if that is due.
func (t *tracker) refresh(ctx context.Context) (rest time.Duration) {
	if t.engine.opts.Offline {
		return time.Hour
	}
	var suspects []string
	t.update(func(s *state) { suspects, s.suspects = s.suspects, nil })
	old := t.state()
	v, err := t.backend.Check(ctx, t.project, old.memo(), suspects)
	if t.update(func(s *state) { s.checkErr = err }); errors.Is(err, graph.ErrTooLarge) {
		t.update(func(s *state) { s.mirror = nil })
		return time.Minute
	} else if err != nil {
		return stalePoll
	}

	behind := old.mirror == nil || old.mirror.Generation() != v.Generation ||
		old.behind && old.generation == v.Generation || lacksAny(ctx, old.mirror, v.Current)
	hopeless := errors.Is(old.loadErr, graph.ErrTooLarge) && old.generation == v.Generation
	wanted := t.engine.opts.Mirror || t.live == nil
	t.update(func(s *state) { s.generation, s.checked, s.behind = v.Generation, true, behind })
	if behind && wanted && !hopeless && !time.Now().Before(t.state().nextLoad) {
		t.load(ctx, old)
	}
	if rest = checkEvery; len(suspects) > 0 {
		rest = stalePoll
	}
	return max(rest, checkRest*v.Cost)
}

// lacksAny reports whether the mirror is out of date for one of the files.
func lacksAny(ctx context.Context, m *mirror.Mirror, files []string) bool {
	gaps, _ := m.Gaps(ctx, files) // it fails only with ctx
	return slices.ContainsFunc(gaps, isOutdated)
}

func isOutdated(g graph.Gap) bool { return g.Kind == graph.Stale || g.Kind == graph.Unindexed }

func (t *tracker) load(ctx context.Context, old state) {
	t.update(func(s *state) { s.load = queued })
	defer t.update(func(s *state) { s.load = settled })
	m, took, cost, err := t.build(ctx, old.memo())

	// The first load earns no rest, so that the first edit shows soon.
	var rest time.Duration
	if old.mirror != nil || err != nil {
		rest = loadRest * cost * time.Duration(t.engine.reloadedLately(t))
	}
	if err != nil && !errors.Is(err, graph.ErrChanged) {
		rest += retryAfter
	}
	t.update(func(s *state) {
		s.loadErr, s.lastLoad, s.nextLoad = err, took, time.Now().Add(rest)
		if err == nil {
			s.mirror, s.generation, s.behind = m, m.Generation(), false
		} else if errors.Is(err, graph.ErrTooLarge) {
			s.mirror = nil
		}
	})
	if cache := t.engine.opts.Cache; err == nil && cache.Dir != "" {
		err := cache.Save(m)
		t.update(func(s *state) { s.saveErr = err })
	}
	t.engine.Trim()
	debug.FreeOSMemory() // a load leaves far more garbage than mirror
}

// build makes a mirror of the backend's facts. Neither took, which is by the clock, nor cost,
// which is the time of a core, counts the wait for a turn.
func (t *tracker) build(ctx context.Context, memo []byte) (m *mirror.Mirror, took, cost time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, loadLimit)
	defer cancel()
	began := time.Now()
	progress := func(step string) {
		t.update(func(s *state) {
			if s.load == queued {
				began = time.Now()
			}
			s.load, s.step = loading, step
		})
	}
	var summary graph.Summary
	m, err = mirror.Build(ctx, t.project, progress, func(to graph.Receiver) (_ graph.Summary, err error) {
		summary, err = t.backend.Load(ctx, t.project, memo, to)
		return summary, err
	})
	took = time.Since(began)
	return m, took, max(took, summary.Cost), err
}
