package survey

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"graphside/internal/hook/journal"
)

const (
	// MaxScannedDirs bounds one scan.
	MaxScannedDirs = 50_000
	// LooseDepth bounds the scan of a directory that is neither a checkout nor a project, and so can be anything.
	LooseDepth = 3

	// Hooks wait this long for a directory's first scan, and then go on without it.
	scanWait = 50 * time.Millisecond
	// A scan is repeated when it is used after this long, or after scanRest times its own length.
	scanEvery = 5 * time.Second
	scanRest  = 100
	maxScans  = 256
)

// Scans knows the projects below directories, and looks for them off the hook's path.
type Scans struct {
	find func(top string) []string

	mu    sync.Mutex
	byTop map[string]*scan
}

// NewScans returns Scans that find the projects' roots with a function.
func NewScans(find func(top string) (roots []string)) *Scans {
	return &Scans{find: find, byTop: map[string]*scan{}}
}

type scan struct {
	roots []string
	// known is false until the first walk has ended.
	known       bool
	began, next time.Time
	// running is closed when the walk under way ends, and is nil if there is none.
	running chan struct{}
}

// Below returns the roots below top as they were last seen, and starts a walk if one is due.
func (all *Scans) Below(ctx context.Context, top string) (roots []string, known bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.scanOf(top)
	if s.running == nil && time.Now().After(s.next) {
		all.startWalk(top, s)
	}
	if running, patience := s.running, time.Until(s.began.Add(scanWait)); !s.known {
		all.mu.Unlock()
		select {
		case <-running:
		case <-time.After(patience):
		case <-ctx.Done():
		}
		all.mu.Lock()
	}
	return s.roots, s.known
}

// Rescan waits for a walk of top that begins after the call.
func (all *Scans) Rescan(ctx context.Context, top string) {
	for asked := time.Now(); ctx.Err() == nil; {
		all.mu.Lock()
		s := all.scanOf(top)
		if s.running == nil {
			all.startWalk(top, s)
		}
		running, inTime := s.running, !s.began.Before(asked)
		all.mu.Unlock()
		select {
		case <-running:
		case <-ctx.Done():
		}
		if inTime {
			return
		}
	}
}

func (all *Scans) scanOf(top string) *scan {
	if all.byTop[top] == nil {
		if len(all.byTop) >= maxScans {
			delete(all.byTop, slices.MinFunc(slices.Collect(maps.Keys(all.byTop)), func(x, y string) int { return all.byTop[x].began.Compare(all.byTop[y].began) }))
		}
		all.byTop[top] = &scan{}
	}
	return all.byTop[top]
}

func (all *Scans) startWalk(top string, s *scan) {
	s.began, s.running = time.Now(), make(chan struct{})
	go func() {
		found := all.walk(top)
		all.mu.Lock()
		defer all.mu.Unlock()
		close(s.running)
		s.roots, s.known, s.running = found, true, nil
		s.next = time.Now().Add(max(scanEvery, scanRest*time.Since(s.began)))
	}()
}

func (all *Scans) walk(top string) []string {
	defer func() {
		if recover() != nil {
			journal.Panic("the search for projects")
		}
	}()
	return all.find(top)
}
