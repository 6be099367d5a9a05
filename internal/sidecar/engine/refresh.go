package engine

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"time"

	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

const (
	// A check and a load are each followed by a rest of this many times their cost. Projects that
	// are edited together multiply the rest of a load, so that all of it takes a tenth of a core.
	checkRest = 50
	loadRest  = 12
	// A backend with sessions loads seldom and in bursts, as when a manifest is edited. It may save up this much rest.
	savedRest = 2 * time.Minute
	// A load that failed is not tried again sooner than this.
	retryAfter = 10 * time.Second
	loadLimit  = 14 * time.Minute
	// How often a backend is asked about a project in use: as a rule, and while newer facts are on their way.
	checkEvery  = 5 * time.Second
	pendingPoll = time.Second
)

// refresh asks the backend how it stands, and loads the mirror if that is due.
func (t *tracker) refresh(ctx context.Context) (rest time.Duration) {
	defer t.markTried()
	began := time.Now()
	t.update(func(s *state) { s.nextCheck = began.Add(pendingPoll) })
	t.files.Doubt()
	if t.looker.Rush(ctx); t.engine.opts.Offline {
		return time.Hour
	}
	looking := time.Since(began)
	old, suspects := t.state(), t.suspects()
	v, err := t.backend.Check(ctx, t.project, old.memo(), suspects)
	if t.update(func(s *state) { s.checkErr = err }); errors.Is(err, graph.ErrTooLarge) {
		t.rebase(nil, nil)
		return time.Minute
	} else if err != nil {
		return pendingPoll
	}
	if v.Pending {
		defer t.refresher.Want()
	} else {
		t.update(func(s *state) {
			s.suspects = slices.DeleteFunc(s.suspects, func(file string) bool { return slices.Contains(suspects, file) })
		})
	}
	if rest = checkEvery; v.Pending || len(suspects) > 0 {
		rest = pendingPoll
	}
	earned := checkRest * (v.Cost + looking)
	rest = max(rest, earned)
	t.update(func(s *state) { s.nextCheck = time.Now().Add(earned) })

	if !t.leaveToSession(ctx, v) {
		if wait := t.loadIfDue(ctx, t.state(), v); wait > 0 && len(suspects) > 0 {
			defer t.refresher.Want() // an edit is not left waiting for a search
			return wait
		}
	}
	t.foldIfDue(ctx)
	return rest
}

// suspects returns the files that the backend's facts may be out of date for.
func (t *tracker) suspects() []string {
	s := t.state()
	if s.view != nil {
		return s.view.Changed
	}
	return slices.Sorted(slices.Values(s.suspects))
}

// leaveToSession has a session catch up with the backend, and is false if there is none or it fails.
func (t *tracker) leaveToSession(ctx context.Context, v graph.Version) bool {
	s := t.state()
	if s.session == nil || s.view == nil {
		return false
	}
	t.resolver.Rush(ctx)
	// Confirming an edit's reach is costly and seldom finds anything, so it waits for a pause or a command.
	if s = t.state(); s.view.Generation != v.Generation && (!s.view.Unconfirmed || s.awaited || !t.paused.isWaiting()) {
		t.update(func(now *state) { now.reshaped = now.session != nil })
		t.resolver.Rush(ctx)
	}
	if s = t.state(); s.session == nil {
		return false
	}
	t.update(func(now *state) {
		now.generation, now.checked, now.behind, now.fix = s.view.Generation, true, false, v.Fix
		now.awaited = now.awaited && s.view.Unconfirmed
	})
	return true
}

// loadIfDue returns how long a load that is needed has yet to wait.
func (t *tracker) loadIfDue(ctx context.Context, old state, v graph.Version) (wait time.Duration) {
	isNew := func(file string) bool { return old.loadedFor[file] != graph.StampOf(t.project.Abs(file)) }
	behind := old.view == nil || old.view.Generation != v.Generation || old.view.Pending ||
		old.behind && old.generation == v.Generation || slices.ContainsFunc(v.Current, isNew)
	t.update(func(s *state) { s.generation, s.checked, s.behind, s.fix = v.Generation, true, behind, v.Fix })

	// An agent is likely to edit, and only a load leaves a session that follows edits at once.
	ahead := v.Resident && old.loadErr == nil && time.Since(old.agentAt) < sessionIdle/2
	hopeless := errors.Is(old.loadErr, graph.ErrTooLarge) && old.generation == v.Generation
	if wanted := t.engine.opts.Mirror || t.live == nil; !wanted || hopeless || !behind && !ahead {
		return 0
	}
	if wait = time.Until(old.nextLoad); wait <= 0 {
		t.load(ctx, old, v.Current)
	}
	if !behind || old.loadErr != nil {
		return 0
	}
	return wait
}

func (t *tracker) load(ctx context.Context, old state, changed []string) {
	stamps := make(map[string]graph.Stamp, len(changed))
	for _, file := range changed {
		stamps[file] = graph.StampOf(t.project.Abs(file))
	}
	t.update(func(s *state) { s.load = queued })
	defer t.update(func(s *state) { s.load = settled })
	m, summary, took, err := t.build(ctx, old.memo())

	// The first load earns no rest, so that the first edit shows soon.
	var rest time.Duration
	if old.view != nil && old.lastLoad > 0 || err != nil {
		rest = loadRest * max(took, summary.Cost) * time.Duration(t.engine.reloadedLately(t))
	}
	if summary.Session != nil {
		rest += max(time.Until(old.nextLoad), -savedRest)
	}
	if err != nil && !errors.Is(err, graph.ErrChanged) {
		rest += retryAfter
	}
	if err == nil || errors.Is(err, graph.ErrTooLarge) {
		t.rebase(m, summary.Session)
	}
	t.update(func(s *state) {
		if s.loadErr, s.lastLoad, s.nextLoad = err, max(took, 1), time.Now().Add(rest); err == nil {
			s.generation, s.behind, s.loadedFor = m.Generation(), false, stamps
		}
	})
	if err == nil {
		t.looker.Rush(ctx) // for what has changed meanwhile
	}
	t.markTried()
	t.keep(m)
}

// rebase puts a mirror, or none, in the place of all that was known.
func (t *tracker) rebase(m *mirror.Mirror, session graph.Session) {
	t.endSession()
	t.resolving.Lock()
	defer t.resolving.Unlock()
	if t.files.Rebase(m); m != nil {
		t.markGraph()
	}
	t.update(func(s *state) { s.session = session })
}

// build makes a mirror of the backend's facts. took does not count the wait for a turn.
func (t *tracker) build(ctx context.Context, memo []byte) (m *mirror.Mirror, summary graph.Summary, took time.Duration, err error) {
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
	m, err = mirror.Build(ctx, t.project, progress, func(to graph.Receiver) (_ graph.Summary, err error) {
		summary, err = t.backend.Load(ctx, t.project, memo, to)
		return summary, err
	})
	if err != nil && summary.Session != nil {
		summary.Session.Close()
		summary.Session = nil
	}
	return m, summary, time.Since(began), err
}

// foldIfDue puts what has been resolved into the mirror once work has paused or it is much, so that lookups
// are at their quickest again and the cache is current.
func (t *tracker) foldIfDue(ctx context.Context) {
	if v := t.files.View(); v != nil && !v.Folded && (v.Heavy || !t.paused.isWaiting()) {
		m, _ := t.files.Fold(ctx) // after a failure the overlay goes on serving
		t.keep(m)
	}
}

// keep caches a new mirror, if there is one.
func (t *tracker) keep(m *mirror.Mirror) {
	if cache := t.engine.opts.Cache; m != nil && cache.Dir != "" {
		err := cache.Save(m)
		t.update(func(s *state) { s.saveErr = err })
	}
	t.engine.Trim()
	debug.FreeOSMemory() // building one leaves far more garbage than mirror
}
