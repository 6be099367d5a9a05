package engine

import (
	"context"
	"slices"
	"time"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
)

const (
	// Changes that nobody is waiting for are taken once the files have been still for a moment, so
	// that a checkout is one refresh. The work is followed by a rest of editRest times its length.
	stillFor      = 100 * time.Millisecond
	stirredAtMost = 2 * time.Second
	editRest      = 20
	// After a pause this long, the overlay is folded into the mirror.
	pauseFor = 20 * time.Second
	// A compiler's memory is given back when its project has not been used for this long.
	sessionIdle = 5 * time.Minute
	updateLimit = 5 * time.Minute
	// Work that has lasted this many times a caller's patience is not waited for, since that would slow each search in vain.
	hopeless = 4
)

// CatchUp returns once the graphs have taken the files that Claim was told of, or ctx has ended.
func (e *Engine) CatchUp(ctx context.Context) {
	for _, t := range e.held() {
		t.catchUp(ctx, forever)
	}
}

// suspect tells the trackers of a file, by its real path, that may have changed.
func (q *query) suspect(abs string) {
	const most = 256
	for _, t := range q.trackers {
		switch file, inside := checkout.Rel(t.project.Root, abs); {
		case !inside || file == ".":
		case t.files.View() != nil:
			t.files.Suspect(file)
		default:
			t.update(func(s *state) {
				if len(s.suspects) < most && !slices.Contains(s.suspects, file) {
					s.suspects = append(slices.Clip(s.suspects), file)
				}
			})
		}
	}
}

// catchUp brings the trackers up to date with the disk, and leaves a quarter of the time for the
// answer.
func (q *query) catchUp(ctx context.Context) {
	behind := slices.DeleteFunc(slices.Clone(q.trackers), (*tracker).isCurrent)
	if len(behind) == 0 && !slices.ContainsFunc(q.trackers, q.awaitsFirstBuild) {
		return
	}
	patience := forever
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		patience = time.Until(deadline) / 4 * 3
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	for _, t := range behind {
		t.looker.Now() // side by side
	}
	for _, t := range behind {
		t.catchUp(ctx, patience)
	}
	for _, t := range q.trackers {
		if patience != forever && q.awaitsFirstBuild(t) && time.Since(t.born)/hopeless < patience {
			select {
			case <-t.tried.Done():
			case <-ctx.Done():
			}
		}
	}
}

// awaitsFirstBuild reports whether the lookup is about files that nothing can answer for until
// then. A small project is built within the deadline, so that its first search gets a block.
func (q *query) awaitsFirstBuild(t *tracker) bool {
	return t.live == nil && t.files.View() == nil && t.tried.Err() == nil && standIn(q.trackers, t) == nil && slices.ContainsFunc(q.Sources, t.project.Speaks)
}

// lags reports whether a compiler has yet to see an edit, which may change what names mean in other files.
func (t *tracker) lags() bool {
	s := t.state()
	return s.isSettling() || s.view != nil && s.view.Mirror().Exact && (len(s.view.Due) > 0 || s.view.Pending)
}

func (t *tracker) isCurrent() bool { return t.files.Current() && !t.state().isSettling() }

func (s state) isSettling() bool {
	return s.session != nil && s.view != nil && (len(s.view.Due) > 0 || s.view.Pending || s.reshaped || !s.resolvingSince.IsZero())
}

// catchUp waits for a look at the files, and then for the session.
func (t *tracker) catchUp(ctx context.Context, patience time.Duration) {
	t.lookIfDue(ctx)
	if s := t.state(); s.isSettling() && (s.resolvingSince.IsZero() || time.Since(s.resolvingSince)/hopeless < patience) {
		t.resolver.Rush(ctx)
	}
}

// lookIfDue returns once the view and the history have the files as they are.
func (t *tracker) lookIfDue(ctx context.Context) {
	if !t.files.Current() {
		t.looker.Rush(ctx)
	}
	t.remember()
}

// look compares the files with their facts, and passes what differs on to the session or the backend.
func (t *tracker) look(context.Context) (rest time.Duration) {
	began := time.Now()
	t.remember()
	defer t.remember()
	t.files.Look(func(reshaped bool) {
		t.update(func(s *state) {
			switch {
			case s.session != nil:
				s.reshaped = s.reshaped || reshaped
				t.resolver.Want()
			case time.Now().After(s.nextCheck):
				t.refresher.Now()
			default:
				t.refresher.Want()
			}
		})
	})
	return editRest * time.Since(began)
}

// resolve has the session go on until it has caught up. If that fails, a load takes over.
func (t *tracker) resolve(ctx context.Context) (rest time.Duration) {
	if !t.state().isSettling() {
		return 0
	}
	t.update(func(s *state) { s.resolvingSince = time.Now() })
	defer t.update(func(s *state) { s.resolvingSince = time.Time{} })
	for more := true; more; {
		var cost time.Duration
		cost, more = t.resolveOnce(ctx)
		rest += editRest * cost
	}
	if v := t.files.View(); v != nil && v.Heavy {
		t.refresher.Now()
	}
	t.paused.touch()
	return rest
}

// resolveOnce is false if there was nothing to do. A review can come between two calls.
func (t *tracker) resolveOnce(ctx context.Context) (cost time.Duration, worked bool) {
	hurried, hurry := context.WithCancel(ctx)
	defer hurry()
	t.turnstile.Lock()
	t.resolving.Lock()
	defer t.resolving.Unlock()
	t.hurry = hurry
	t.turnstile.Unlock()
	s := t.state()
	if s.session == nil || s.view == nil || len(s.view.Due) == 0 && !s.view.Pending && !s.reshaped {
		return 0, false
	}
	ctx, cancel := context.WithTimeout(ctx, updateLimit)
	defer cancel()
	if len(s.view.Due) == 0 {
		t.update(func(s *state) { s.reshaped = false })
	}
	var files []graph.Facts
	summary, err := s.session.Update(ctx, s.view.Due, graph.Receiver{Progress: func(string) {}, Hurry: hurried.Done(), Add: func(f graph.Facts) error {
		files = append(files, f)
		return nil
	}})
	if err == nil {
		t.files.Resolve(s.view, files, summary)
	} else {
		t.endSession()
		t.refresher.Now()
	}
	return summary.Cost, true
}

func (t *tracker) endSession() {
	var session graph.Session
	if t.update(func(s *state) { session, s.session, s.reshaped = s.session, nil, false }); session != nil {
		session.Close()
	}
}

// markUsed keeps the project's session from being the next to give way, and notices if it has.
func (t *tracker) markUsed(byAgent bool) {
	t.update(func(s *state) {
		if byAgent {
			s.agentAt = time.Now()
		}
		if s.session != nil && !s.session.Keep() {
			s.session = nil
		}
	})
	t.refresher.Want()
}
