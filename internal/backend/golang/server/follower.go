package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"runtime/debug"
	"sync"
	"time"

	"graphside/internal/backend/golang"
	"graphside/internal/backend/golang/index"
	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/survey"
	"graphside/internal/base/proc"
)

const (
	// A rebuild starts once the tree has been still for quiet, or has kept changing for patience.
	quiet    = 250 * time.Millisecond
	patience = 5 * time.Second
	// Looking and rebuilding are each followed by a rest of this many times the CPU time
	// they took. Together that is a tenth of a core.
	lookRest    = 49
	rebuildRest = 11.5
	// A coverage call waits for its own look only if that can end this soon.
	brief = 30 * time.Millisecond
)

// A follower builds the graph and follows edits. It has no timer and no watcher:
// while nobody calls look, it sleeps.
type follower struct {
	root   string
	limits limits
	// wake asks for a look, and hurry ends the rest before it or before a rebuild.
	wake, hurry chan struct{}

	mu   sync.Mutex
	snap snapshot
	// unavailable is why there is no snapshot to answer from.
	unavailable *failure
	// looked is closed when the next look to start has ended, which will take about lookTime.
	looked   chan struct{}
	lookTime time.Duration
	nextLook time.Time

	// Only run uses these.
	toolchain   modules.Toolchain
	attempted   bool
	nextRebuild time.Time
	// outgrown is the tree that ran out of memory, and is not tried again as it is.
	outgrown [sha256.Size]byte
}

func newFollower(root string, limits limits) *follower {
	k := &follower{root: root, limits: limits, wake: make(chan struct{}, 1), hurry: make(chan struct{}, 1), looked: make(chan struct{})}
	k.progress("looking for Go files")
	return k
}

func (k *follower) current() (snapshot, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.unavailable != nil {
		return snapshot{}, k.unavailable
	}
	return k.snap, nil
}

// look has the tree checked for edits. Its result waits for the outcome, if that is quick.
func (k *follower) look() (wait func(context.Context)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	signal(k.wake)
	if k.unavailable != nil || k.snap.pending || max(0, time.Until(k.nextLook))+k.lookTime > brief {
		return func(context.Context) {}
	}
	looked := k.looked
	return func(ctx context.Context) {
		select {
		case <-looked:
		case <-ctx.Done():
		case <-time.After(2 * brief):
		}
	}
}

// lookNow is look for a user who is waiting, and so without rests. It reports whether the
// snapshot's pending now speaks for every earlier edit.
func (k *follower) lookNow(ctx context.Context) bool {
	k.mu.Lock()
	looked, busy := k.looked, k.unavailable != nil || k.snap.pending
	signal(k.wake)
	signal(k.hurry)
	k.mu.Unlock()
	if busy {
		return false
	}
	select {
	case <-looked:
		return true
	case <-ctx.Done():
		return false
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (k *follower) run(ctx context.Context) {
	for {
		k.refresh(ctx)
		select {
		case <-k.wake:
		case <-ctx.Done():
			return
		}
	}
}

// refresh brings the graph up to date with the tree, if it is not.
func (k *follower) refresh(ctx context.Context) {
	sleep(ctx, time.Until(k.nextLook), k.hurry)
	tree, seen, err := k.survey(ctx)
	if err == nil && tree.Digest == k.outgrown {
		return
	}
	if k.attempted && seen != k.snap.generation {
		sleep(ctx, time.Until(k.nextRebuild), k.hurry)
		for start, last := time.Now(), ""; err == nil && seen != last && time.Since(start) < patience; {
			sleep(ctx, quiet, nil)
			sleep(ctx, min(time.Until(k.nextLook), patience-quiet), k.hurry)
			last = seen
			tree, seen, err = k.survey(ctx)
		}
	}
	if err == nil && seen != k.snap.generation {
		err = k.build(ctx, tree)
	}
	if err != nil && ctx.Err() == nil {
		k.update(func() { k.snap, k.unavailable = snapshot{}, refusal(err) })
	}
}

// survey returns the tree, and the generation that matches the snapshot's if nothing changed.
func (k *follower) survey(ctx context.Context) (tree *survey.Tree, seen string, err error) {
	looked := k.looked
	defer close(looked)
	k.update(func() { k.looked = make(chan struct{}) })
	if k.toolchain.GOROOT == "" {
		toolchain, err := modules.FindToolchain(ctx, k.root)
		if err != nil {
			k.update(func() { k.nextLook = time.Now().Add(patience) })
			return nil, "", err
		}
		k.toolchain = toolchain
	}
	start, startCPU := time.Now(), proc.CPUTime()
	if tree, err = survey.Walk(modules.Filter(k.root), k.limits.Limits); err == nil {
		seen = index.Generation(tree.Digest, k.toolchain, k.snap.inputs.Restamp())
	}
	k.update(func() {
		k.snap.pending = seen != k.snap.generation
		k.lookTime = time.Since(start)
		// The process's CPU time includes calls answered meanwhile, so the clock bounds it.
		k.nextLook = time.Now().Add(min(k.lookTime, proc.CPUTime()-startCPU) * lookRest)
	})
	return tree, seen, cmp.Or(ctx.Err(), err)
}

func (k *follower) build(ctx context.Context, tree *survey.Tree) error {
	start := proc.CPUTime()
	// A build is mostly short-lived syntax, and is much faster with rare collections.
	// Between builds the memory that is held matters more.
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(int64(defaultLimits.heap))
	defer func() {
		debug.SetGCPercent(50)
		debug.FreeOSMemory()
		// The first build earns no rest, so that the first edit shows soon.
		if k.attempted {
			k.nextRebuild = time.Now().Add(time.Duration(float64(proc.CPUTime()-start) * rebuildRest))
		}
		k.attempted = true
	}()
	snap, err := k.index(ctx, tree)
	if err != nil {
		k.outgrown = tree.Digest
		return err
	}
	k.outgrown = [sha256.Size]byte{}
	k.update(func() { k.snap, k.unavailable = snap, nil })
	return nil
}

func (k *follower) progress(words string) {
	k.update(func() {
		if k.snap.Graph == nil {
			k.unavailable = &failure{Cause: words, Status: "indexing"}
		}
	})
}

func (k *follower) update(change func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	change()
}

func refusal(err error) *failure {
	p := golang.Refusal(err)
	return &failure{Cause: p.Cause, Hint: p.Fix, Status: "refused"}
}

func sleep(ctx context.Context, d time.Duration, cut <-chan struct{}) {
	select {
	case <-cut:
	case <-time.After(d):
	case <-ctx.Done():
	}
}
