package engine

import (
	"context"
	"errors"
	"time"

	"graphside/graphclient"
	"graphside/internal/base/project"
	"graphside/internal/graph/mirror"
)

// Patience is how much a caller will wait for.
type Patience uint8

// Each waits for what the one before does, and more.
const (
	// ForServer waits until the server can answer.
	ForServer Patience = iota
	// ForAWhile gives the mirror some seconds too.
	ForAWhile
	// ForMirror waits for the first mirror, however long its own load takes, and a while for edits.
	ForMirror
	// ForBest waits until the mirror holds every edit that the server knows of.
	ForBest
)

const (
	mirrorWait = 10 * time.Second
	// With a cached mirror at hand, a slow server is not worth more than this.
	serverWait = 2500 * time.Millisecond
	// A load that is this quick is worth running for any command.
	cheapLoad = 2 * time.Second
)

// Wait returns once the project that covers path can answer, or it is known why it cannot.
// Meanwhile it tells progress, many times a second, what it is waiting for.
func (e *Engine) Wait(ctx context.Context, path string, patience Patience, progress func(string)) error {
	path = project.Real(path)
	k, err := e.waitForProject(ctx, path, patience, progress)
	if err != nil || k.client == nil {
		return err
	}
	k.client.Retry()
	if patience >= ForMirror && k.project.Graph == Builtin {
		k.catchUp(ctx, patience, progress)
	}
	for began, changes := time.Now(), 0; ; {
		k.update(func(s *state) {
			if patience == ForBest || s.lastCost < cheapLoad && s.loadErr == nil {
				s.nextLoad = time.Time{}
			}
		})
		ended := watch(ctx, k.chore.rush, func() bool {
			s, waited := k.state(), time.Since(began)
			progress(s.doing())
			switch {
			case patience == ForBest:
				return true
			case s.progress == "":
				return s.mirror == nil || waited < serverWait
			case patience == ForMirror && s.mirror == nil && s.progress != queued:
				return true
			}
			return patience > ForServer && waited < mirrorWait
		})
		if err := errors.Join(ctx.Err(), k.ctx.Err()); err != nil {
			return &Problem{Starting, "gave up waiting: " + k.state().doing(), "wait for it with: augment warm"}
		}
		s := k.state()
		starting := s.serverErr != nil && AsProblem(s.serverErr).Reason == Starting
		switch {
		case !ended, s.mirror != nil && patience < ForBest && (!starting || time.Since(began) > serverWait):
			return nil
		case starting, patience == ForBest && s.pending:
			progress(s.doing())
			pause(ctx)
		case errors.Is(s.loadErr, mirror.ErrChanged) && patience == ForBest && changes < 3:
			changes++
		default:
			return s.serverErr
		}
	}
}

// catchUp has the built-in graph take in the edits made so far, which it would otherwise
// come to at its own pace. A failure is left for sync to find.
func (k *keeper) catchUp(ctx context.Context, patience Patience, progress func(string)) {
	for began := time.Now(); patience == ForBest || time.Since(began) < mirrorWait; pause(ctx) {
		coverage, err := k.client.Coverage(ctx, graphclient.CoverageRequest{Project: k.project.Name, Fresh: true})
		if err != nil || !coverage.Pending {
			return
		}
		progress(state{pending: true}.doing())
	}
}

func (e *Engine) waitForProject(ctx context.Context, path string, patience Patience, progress func(string)) (*keeper, error) {
	if e.cbm != nil {
		e.cbm.Retry()
		began := time.Now()
		watch(ctx, e.catalog.chore.rush, func() bool {
			progress("waiting for CBM")
			if patience == ForBest || time.Since(began) < serverWait {
				return true
			}
			now, cancel := context.WithCancel(ctx)
			cancel()
			_, err := e.cover(now, path)
			return err != nil
		})
	}
	k, err := e.open(ctx, path)
	if err != nil && ctx.Err() != nil {
		cause := "CBM has not listed its projects"
		if errors.Is(err, graphclient.ErrStarting) {
			cause = "CBM has not finished its handshake"
		}
		return nil, &Problem{Starting, cause, "check that it starts and answers: " + shellWord(e.cbmPath) + " cli list_projects"}
	}
	return k, err
}

// watch runs work until it ends, which it reports, or until goOn is false.
func watch(ctx context.Context, work func(context.Context), goOn func() bool) (ended bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		work(ctx)
	}()
	for {
		select {
		case <-done:
			return true
		case <-time.After(busyPoll):
			if !goOn() {
				return false
			}
		}
	}
}

func pause(ctx context.Context) {
	select {
	case <-time.After(busyPoll):
	case <-ctx.Done():
	}
}

func (s state) doing() string {
	switch {
	case s.progress != "":
		return s.progress
	case s.serverErr != nil:
		return AsProblem(s.serverErr).Cause
	case s.pending:
		return "rebuilding the graph after edits"
	}
	return "waiting for the graph server"
}
