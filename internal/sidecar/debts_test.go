package sidecar

import (
	"sync/atomic"
	"testing"
	"testing/synctest"

	"graphside/internal/sidecar/engine"
)

func TestEventsDoNotPileUpBehindASlowVerdict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, _ := new(debts).of(reader{session: "s"}, "/repo")
		hookGone, reached := make(chan struct{}), make(chan struct{})
		var waiting, judged atomic.Int64
		for _, file := range []string{"a.go", "b.go", "c.go", "d.go", "e.go"} {
			var c engine.Claim
			c.Path = file
			d.add(nil, []engine.Claim{c})
			waiting.Add(1)
			go func() {
				defer waiting.Add(-1)
				d.settle(t.Context(), hookGone, func(claims []engine.Claim) engine.Verdict {
					<-reached
					judged.Store(int64(len(claims)))
					return engine.Verdict{}
				})
			}()
			synctest.Wait()
		}
		close(hookGone)
		if synctest.Wait(); waiting.Load() != 2 {
			t.Errorf("%d events are still at work, want the first and one for all the others", waiting.Load())
		}
		close(reached)
		if synctest.Wait(); judged.Load() != 5 || d.isOpen() {
			t.Errorf("the last verdict was on %d claims, want all 5", judged.Load())
		}
	})
}
