package sidecar

import (
	"context"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"graphside/internal/harness"
	"graphside/internal/sidecar/engine"
)

func TestAHookThatAwaitsNoVerdictStillAwaitsItsClaim(t *testing.T) {
	const deadline = 300 * time.Millisecond
	for name, c := range map[string]struct {
		unread           bool
		busyFor          time.Duration
		claimTakes, want time.Duration
	}{
		"a script's edit":      {unread: true, claimTakes: deadline / 2, want: deadline / 2},
		"a slow verdict":       {busyFor: time.Minute, claimTakes: deadline / 2, want: deadline / 2},
		"a claim that is late": {unread: true, claimTakes: 2 * deadline, want: deadline},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			synctest.Test(t, func(t *testing.T) {
				s, who := &server{ctx: t.Context(), engine: engine.New(engine.Options{})}, reader{session: "s"}
				defer s.engine.Close()
				defer s.requests.Wait()
				d, _ := s.debts.of(who, dir)
				d.judgedSince = time.Now().Add(-c.busyFor)
				_, _, next := d.queue()
				time.AfterFunc(c.claimTakes, next)

				began := time.Now()
				ctx, cancel := context.WithTimeout(t.Context(), deadline)
				defer cancel()
				s.warn(ctx, who, harness.Event{Dir: dir, Edited: []string{filepath.Join(dir, "a.go")}, Unread: c.unread}, began)
				if took := time.Since(began); took != c.want {
					t.Errorf("it returned after %v, want %v", took, c.want)
				}
			})
		})
	}
}
