package engine

import (
	"context"
	"strings"
	"testing"
	"time"
)

func TestAPanicIsReportedAndCostsOneRun(t *testing.T) {
	c, runs, failed := newChore(), 0, make(chan error, 1)
	go c.run(t.Context(), func(context.Context) time.Duration {
		if runs++; runs == 1 {
			panic("out of range")
		}
		return time.Hour
	}, func(err error) { failed <- err })

	if p := AsProblem(<-failed); p.Reason != "panic" || !strings.Contains(p.Cause, "out of range") {
		t.Errorf("reported %+v", p)
	}
	if c.rush(t.Context()); runs != 2 {
		t.Errorf("ran %d times, want 2", runs)
	}
}
