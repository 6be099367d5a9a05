package keeper

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"graphside/internal/graph"
)

// A rig is a running Keeper on a fake clock, whose runs take a fixed time.
type rig struct {
	*Keeper
	start time.Time
	edits int64

	mu    sync.Mutex
	began []time.Duration
	roots map[string]int
}

func withRig(t *testing.T, takes time.Duration, result error, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{start: time.Now(), roots: map[string]int{}}
		r.Keeper = New(func(ctx context.Context, root string, _ time.Time) (time.Duration, error) {
			r.mu.Lock()
			r.began = append(r.began, time.Since(r.start))
			r.roots[root]++
			r.mu.Unlock()
			select {
			case <-time.After(takes):
			case <-ctx.Done():
			}
			return takes, result
		})
		go r.Run(t.Context())
		test(t, r)
	})
}

func (r *rig) edit(root string) {
	r.edits++
	r.ask(root)
}

func (r *rig) ask(root string) { r.Note(root, map[string]graph.Stamp{"a.rb": {Changed: r.edits}}) }

func (r *rig) expect(t *testing.T, want ...time.Duration) {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(r.began, want) {
		t.Errorf("runs began at %v, want %v", r.began, want)
	}
}

func eachSecond(n int, do func()) {
	for range n {
		do()
		time.Sleep(time.Second)
	}
}

func TestABurstOfEditsIsOneRun(t *testing.T) {
	withRig(t, time.Second, nil, func(t *testing.T, r *rig) {
		eachSecond(3, func() { r.edit("shop") })
		if pending, prompt := r.Pending("shop"); !pending || !prompt {
			t.Error("no run is pending")
		}
		// The file stays a suspect, as one does that CBM never takes.
		eachSecond(3600, func() { r.ask("shop") })
		r.expect(t, 2*time.Second+quiet)
		if pending, _ := r.Pending("shop"); pending {
			t.Error("a run is still pending")
		}
	})
}

func TestSteadyEditingDoesNotStarveARun(t *testing.T) {
	withRig(t, time.Second, nil, func(t *testing.T, r *rig) {
		eachSecond(15, func() { r.edit("shop") })
		r.expect(t, patience)
	})
}

func TestAnEditDuringARunGetsAnother(t *testing.T) {
	withRig(t, time.Second, nil, func(t *testing.T, r *rig) {
		eachSecond(1, func() { r.edit("shop") })
		time.Sleep(time.Second)
		r.edit("shop")
		time.Sleep(time.Hour)
		r.expect(t, quiet, 2*time.Second+quiet)
	})
}

func TestAllProjectsShareATenthOfACore(t *testing.T) {
	const takes, seconds = 5 * time.Second, 7200
	withRig(t, takes, nil, func(t *testing.T, r *rig) {
		eachSecond(seconds, func() { r.edit("shop"); r.edit("bank") })
		cost := costOf(takes, runtime.NumCPU())
		r.mu.Lock()
		spent, allowed := time.Duration(len(r.began))*cost, seconds*time.Second/10
		if spent > allowed+cost+credit/share || spent < allowed-cost || r.roots["shop"] < len(r.began)/3 || r.roots["bank"] < len(r.began)/3 {
			t.Errorf("spent %v of %v on %v", spent, allowed, r.roots)
		}
		r.mu.Unlock()

		time.Sleep(time.Hour)
		r.mu.Lock()
		r.start, r.began = time.Now(), nil
		r.mu.Unlock()
		eachSecond(2, func() { r.Note("shop", map[string]graph.Stamp{"b.rb": {}}) })
		r.expect(t, quiet)
	})
}

func TestAFailureIsTriedOnceMore(t *testing.T) {
	broken := errors.New("broken")
	withRig(t, time.Second, broken, func(t *testing.T, r *rig) {
		eachSecond(3600, func() { r.Begin("shop") })
		r.expect(t, 0, time.Second+retryAfter)
		if got := r.Failures()["shop"].Err; !errors.Is(got, broken) {
			t.Errorf("got %v", got)
		}
	})
}

func TestForgettingDropsAPlannedRun(t *testing.T) {
	withRig(t, time.Second, nil, func(t *testing.T, r *rig) {
		eachSecond(1, func() { r.edit("shop") })
		r.Forget("shop")
		time.Sleep(time.Hour)
		r.expect(t)
	})
}
