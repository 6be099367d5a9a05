package sidecar

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"graphside/internal/sidecar/engine"
)

// An agent that has sent no event for this long is forgotten, with what it has not been told.
const debtsLast = 30 * time.Minute

// A debt is the changes of one agent whose findings it has yet to get.
type debt struct {
	// turn is full while a verdict is being reached. queued says that the next one is seen to.
	turn   chan struct{}
	queued atomic.Bool

	mu sync.Mutex
	// claimed is closed once the changes of the agent's last event have been claimed.
	claimed chan struct{}
	claims  []engine.Claim
	// verdict is on just these claims, or is nil. version grows when they change.
	verdict *engine.Verdict
	version int
	// judgedSince is zero unless a verdict is being reached.
	judgedSince time.Time

	// These are guarded by the lock of the debts.
	dir  string
	seen time.Time
}

// debts holds one for each agent that is at work.
type debts struct {
	mu      sync.Mutex
	byAgent map[reader]*debt
}

// of notes an event, and returns its agent's debt and the time of the event before.
func (all *debts) of(who reader, dir string) (d *debt, last time.Time) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if d = all.byAgent[who]; d == nil {
		d = &debt{turn: make(chan struct{}, 1), claimed: make(chan struct{})}
		if close(d.claimed); all.byAgent == nil || len(all.byAgent) >= maxReaders {
			all.thin()
		}
		if who.session != "" { // with no id, one agent cannot be told from the next
			all.byAgent[who] = d
		}
	}
	last, d.dir, d.seen = d.seen, dir, time.Now()
	return d, last
}

// thin keeps the latest half, and any that are owed something.
func (all *debts) thin() {
	agents := slices.SortedFunc(maps.Keys(all.byAgent), func(a, b reader) int { return all.byAgent[b].seen.Compare(all.byAgent[a].seen) })
	kept := map[reader]*debt{}
	for i, who := range agents {
		if d := all.byAgent[who]; time.Since(d.seen) < debtsLast && (i < maxReaders/2 || d.isOpen()) {
			kept[who] = d
		}
	}
	all.byAgent = kept
}

// othersSince returns the directories in which other agents have worked since some time.
func (all *debts) othersSince(own *debt, since time.Time) (dirs []string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, d := range all.byAgent {
		if d != own && d.seen.After(since) && !slices.Contains(dirs, d.dir) {
			dirs = append(dirs, d.dir)
		}
	}
	return dirs
}

// queue keeps an agent's claims in the order of its events. Each waits for earlier, and then calls next, which closes own.
func (d *debt) queue() (earlier, own <-chan struct{}, next func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	claimed := make(chan struct{})
	earlier, d.claimed = d.claimed, claimed
	return earlier, claimed, sync.OnceFunc(func() { close(claimed) })
}

func (d *debt) open() []engine.Claim {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.claims
}

func (d *debt) isOpen() bool { return len(d.open()) > 0 }

// busyFor returns how long the present verdict has taken so far.
func (d *debt) busyFor() time.Duration {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.judgedSince.IsZero() {
		return 0
	}
	return time.Since(d.judgedSince)
}

// add puts some claims before and after those that it has.
func (d *debt) add(earlier, later []engine.Claim) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(earlier)+len(later) == 0 {
		return
	}
	var joined []engine.Claim
	for _, c := range slices.Concat(earlier, d.claims, later) {
		if i := slices.IndexFunc(joined, func(first engine.Claim) bool { return first.Project == c.Project && first.Path == c.Path }); i >= 0 {
			joined[i].Claim = joined[i].Then(c.Claim)
		} else {
			joined = append(joined, c)
		}
	}
	d.claims, d.verdict, d.version = joined, nil, d.version+1
}

// awaitTurn is false if the hook has gone and another caller will judge the same claims.
// A verdict can take minutes, and the agent's events must not pile up behind it.
func (d *debt) awaitTurn(hookGone <-chan struct{}) bool {
	select {
	case d.turn <- struct{}{}:
		return true
	case <-hookGone:
	}
	if !d.queued.CompareAndSwap(false, true) {
		return false
	}
	d.turn <- struct{}{}
	d.queued.Store(false)
	return true
}

// settle sees to it that there is a verdict which holds now. One that finds nothing closes the debt.
func (d *debt) settle(ctx context.Context, hookGone <-chan struct{}, judge func([]engine.Claim) engine.Verdict) {
	if !d.awaitTurn(hookGone) {
		return
	}
	defer func() { <-d.turn }()
	d.mu.Lock()
	claims, verdict, version := d.claims, d.verdict, d.version
	d.mu.Unlock()
	if len(claims) == 0 || verdict != nil && verdict.Holds(ctx) {
		return
	}
	d.mu.Lock()
	d.verdict, d.judgedSince = nil, time.Now()
	d.mu.Unlock()
	v := judge(claims)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.judgedSince = (time.Time{}); d.version != version {
		return
	}
	if d.verdict = &v; len(v.Findings) == 0 {
		d.claims = v.Waiting
	}
}

// take hands over a verdict with findings, and the claims to put back if the agent does not get it.
func (d *debt) take() (v engine.Verdict, claims []engine.Claim) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.verdict == nil || len(d.verdict.Findings) == 0 {
		return v, nil
	}
	v = *d.verdict
	claims = slices.DeleteFunc(slices.Clone(d.claims), func(c engine.Claim) bool {
		return slices.ContainsFunc(v.Waiting, func(w engine.Claim) bool { return w.Abs() == c.Abs() })
	})
	d.claims, d.verdict, d.version = v.Waiting, nil, d.version+1
	return v, claims
}
