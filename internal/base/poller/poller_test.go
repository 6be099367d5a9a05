package poller

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestRunsOnlyWhenWantedAndAfterItsRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, runs := New(), make(chan struct{}, 10)
		go p.Run(t.Context(), func(context.Context) time.Duration {
			runs <- struct{}{}
			return time.Minute
		}, nil)
		after := func(d time.Duration, want int) {
			t.Helper()
			time.Sleep(d)
			if synctest.Wait(); len(runs) != want {
				t.Fatalf("ran %d times, want %d", len(runs), want)
			}
		}
		after(time.Hour, 1)
		p.Want()
		after(0, 2)
		p.Want()
		after(time.Minute-time.Second, 2)
		after(time.Second, 3)
		p.Rush(t.Context())
		after(0, 4)
	})
}

func TestAPanicIsReportedAndCostsOneRun(t *testing.T) {
	p, runs, panicked := New(), 0, make(chan struct{})
	go p.Run(t.Context(), func(context.Context) time.Duration {
		if runs++; runs == 1 {
			panic("out of range")
		}
		return time.Hour
	}, func() { close(panicked) })

	<-panicked
	if p.Rush(t.Context()); runs != 2 {
		t.Errorf("ran %d times, want 2", runs)
	}
}
