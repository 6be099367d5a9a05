package engine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"graphside/internal/graph"
)

// Patience is how much a caller will wait for.
type Patience uint8

// Each waits for what the one before does, and more.
const (
	// ForAnswer waits until the projects can answer in some way.
	ForAnswer Patience = iota
	// ForAWhile gives a load some seconds too.
	ForAWhile
	// ForMirror waits for a first mirror, however long its own load takes.
	ForMirror
	// ForBest waits until each mirror holds all that its backend knows.
	ForBest
)

const (
	// With something else to answer from, a slow backend and a load are worth no more than these.
	backendWait = 2500 * time.Millisecond
	loadWait    = 10 * time.Second
	forever     = time.Duration(math.MaxInt64)
	// A load that is this quick is worth running for any command.
	cheapLoad = 2 * time.Second
	// A project that is reindexed in mid-load this often is not waited for any longer.
	maxRetries = 3
	lookEvery  = 100 * time.Millisecond
)

// A phase is how far a refresh has come. It goes through them in order, and skips the load
// when the mirror is current:
//
//	checking → queued → loading → settled
//
// A refresh that was cut short by a restart or a reindex is begun again.
type phase uint8

const (
	settled  phase = iota
	checking       // the backend is being asked how it stands
	queued         // a load waits for its turn
	loading
)

// A reserve is what a project could answer from if the wait ended now.
type reserve uint8

const (
	nothing   reserve = iota
	makeshift         // live answers, or another backend
	oldMirror
)

// limit returns how long a wait may last while a project is in a phase.
func (p Patience) limit(at phase, has reserve) time.Duration {
	switch {
	case at == settled:
		return 0
	case p == ForBest, has == nothing:
		return forever
	case at == checking && has == oldMirror:
		return backendWait
	case at == checking: // live answers need the backend too
		return forever
	case p == ForAnswer:
		return 0
	case p == ForMirror && at == loading && has != oldMirror:
		return forever
	}
	return loadWait
}

// skipsRest reports whether the caller is worth a load that is not due yet.
func (p Patience) skipsRest(s state) bool {
	return p == ForBest || s.loadErr == nil && (s.lastLoad < cheapLoad || p == ForMirror && s.lastLoad < loadWait)
}

// Wait returns once the projects of a request can answer, or it is known why none can.
// Meanwhile it tells progress, many times a second, what it is waiting for.
func (e *Engine) Wait(ctx context.Context, req Request, patience Patience, progress func(string)) error {
	_, err := e.wait(ctx, req, patience, progress)
	return err
}

func (e *Engine) wait(ctx context.Context, req Request, patience Patience, progress func(string)) (q *query, err error) {
	e.rescan(ctx, req, patience, progress)
	w := waiter{patience: patience, progress: progress, began: time.Now()}
	// A project that proves too large gives way to smaller ones, which are then waited for too.
	for waited := map[*tracker]bool{}; ; {
		next, err := e.begin(ctx, req)
		if next == nil || err != nil {
			if q == nil || ctx.Err() == nil {
				return nil, err
			}
			break
		}
		q, w.all = next, next.trackers
		news := slices.DeleteFunc(slices.Clone(q.trackers), func(t *tracker) bool { return waited[t] })
		if len(news) == 0 {
			break
		}
		for _, t := range news {
			waited[t] = true
		}
		w.await(ctx, news)
	}
	for _, t := range q.trackers {
		failure := t.failure(patience)
		if failure == nil {
			return q, nil
		}
		err = cmp.Or(err, failure)
	}
	return q, err
}

// rescan has the backends look for projects. A slow one is left behind if another has some.
func (e *Engine) rescan(ctx context.Context, req Request, patience Patience, progress func(string)) {
	ctx, cancel := context.WithCancel(ctx)
	var scans sync.WaitGroup
	for _, b := range e.opts.Backends {
		scans.Go(func() { b.Rescan(ctx, placeOf(req).Area) })
	}
	go func() {
		scans.Wait()
		cancel()
	}()
	for began := time.Now(); pause(ctx, nil); progress("looking for projects") {
		waited := time.Since(began)
		if patience == ForBest || waited < backendWait {
			continue
		}
		// A backend that has said nothing yet may have the very file that was asked about.
		if r, err := e.route(ended(), placeOf(req)); err == nil && (patience == ForAnswer || !r.unheard() || waited >= loadWait) {
			cancel()
		}
	}
}

// A waiter is one caller's wait.
type waiter struct {
	patience Patience
	progress func(string)
	began    time.Time
	// all are the trackers of the request.
	all []*tracker
}

// await refreshes the projects side by side, and follows each until it settles or patience ends.
func (w *waiter) await(ctx context.Context, trackers []*tracker) {
	refreshes := make([]<-chan struct{}, len(trackers))
	for i, t := range trackers {
		refreshes[i] = w.refresh(t)
	}
	for i, t := range trackers {
		for retries := 0; w.follow(ctx, t, refreshes[i]) && w.worthRetrying(t.state(), retries) && pause(ctx, nil); retries++ {
			refreshes[i] = w.refresh(t)
		}
	}
}

func (w *waiter) refresh(t *tracker) (done <-chan struct{}) {
	t.update(func(s *state) {
		if w.patience.skipsRest(*s) {
			s.nextLoad = time.Time{}
		}
		s.awaited = s.awaited || s.session != nil && w.patience >= ForMirror
	})
	return t.refresher.Now()
}

// follow reports whether a refresh settled before patience ran out.
func (w *waiter) follow(ctx context.Context, t *tracker, done <-chan struct{}) bool {
	for pause(ctx, done) && t.ctx.Err() == nil {
		s := t.state()
		at := cmp.Or(s.load, checking)
		select {
		case <-done:
			return true
		default:
		}
		if time.Since(w.began) >= w.patience.limit(at, w.reserveOf(t)) {
			break
		}
		w.progress(s.doing())
	}
	return false
}

func (w *waiter) worthRetrying(s state, retries int) bool {
	if s.checkErr != nil {
		return graph.AsProblem(s.checkErr).Reason == graph.Starting && (s.view == nil || w.patience == ForBest)
	}
	// A load that was under way when the wait began has earned a rest, which held back this one.
	heldBack := s.behind && s.loadErr == nil && time.Now().Before(s.nextLoad)
	return retries < maxRetries && w.patience.skipsRest(s) && (heldBack || errors.Is(s.loadErr, graph.ErrChanged))
}

func (w *waiter) reserveOf(t *tracker) reserve {
	switch {
	case t.state().view != nil:
		return oldMirror
	case t.live != nil, standIn(w.all, t) != nil:
		return makeshift
	}
	return nothing
}

// standIn returns the project that answers for t's files while t cannot, or nil.
func standIn(all []*tracker, t *tracker) *tracker {
	for _, other := range all {
		if other.project.StandsInFor(t.project) && other.failure(ForAnswer) == nil {
			return other
		}
	}
	return nil
}

// failure returns why a project does not answer as well as the caller wants, or nil.
func (t *tracker) failure(patience Patience) error {
	switch s := t.state(); {
	case s.view == nil && t.live == nil:
		return t.part().Err
	case s.view == nil && !s.checked && s.checkErr == nil:
		return graph.NotYet("gave up waiting: " + s.doing())
	case s.view == nil || patience == ForBest:
		return s.checkErr
	}
	return nil
}

// pause waits for a moment, or until cut is closed. It is false once ctx has ended.
func pause(ctx context.Context, cut <-chan struct{}) bool {
	select {
	case <-time.After(lookEvery):
	case <-cut:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
