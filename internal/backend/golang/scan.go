package golang

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/golang/survey"
	"graphside/internal/base/checkout"
	"graphside/internal/hook/journal"
)

const (
	// Hooks wait this long for a directory's first scan, and then go on without it.
	scanWait = 50 * time.Millisecond
	// A scan is repeated when it is used after this long, or after scanRest times its own length.
	scanEvery = 5 * time.Second
	scanRest  = 100
	maxScans  = 256

	maxScannedDirs = 50_000
	// A directory that is neither a checkout nor a module can be anything, and is scanned no deeper.
	looseDepth = 3
)

// A scan knows the modules below one directory. The backend's lock guards it.
type scan struct {
	modules []string
	// known is false until the first walk has ended.
	known       bool
	began, next time.Time
	// running is closed when the walk under way ends, and is nil if there is none.
	running chan struct{}
}

// scanned returns the modules below top as they were last seen, and starts a walk if one is due.
func (b *Backend) scanned(ctx context.Context, top string) (found []string, known bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.scanOf(top)
	if s.running == nil && time.Now().After(s.next) {
		b.startWalk(top, s)
	}
	if running, patience := s.running, time.Until(s.began.Add(scanWait)); !s.known {
		b.mu.Unlock()
		select {
		case <-running:
		case <-time.After(patience):
		case <-ctx.Done():
		}
		b.mu.Lock()
	}
	return s.modules, s.known
}

// rescan waits for a walk of top that begins after the call.
func (b *Backend) rescan(ctx context.Context, top string) {
	for asked := time.Now(); ctx.Err() == nil; {
		b.mu.Lock()
		s := b.scanOf(top)
		if s.running == nil {
			b.startWalk(top, s)
		}
		running, inTime := s.running, !s.began.Before(asked)
		b.mu.Unlock()
		select {
		case <-running:
		case <-ctx.Done():
		}
		if inTime {
			return
		}
	}
}

func (b *Backend) scanOf(top string) *scan {
	if b.scans[top] == nil {
		if len(b.scans) >= maxScans {
			delete(b.scans, slices.MinFunc(slices.Collect(maps.Keys(b.scans)), func(x, y string) int { return b.scans[x].began.Compare(b.scans[y].began) }))
		}
		b.scans[top] = &scan{}
	}
	return b.scans[top]
}

func (b *Backend) startWalk(top string, s *scan) {
	s.began, s.running = time.Now(), make(chan struct{})
	go func() {
		found := findModules(top)
		b.mu.Lock()
		defer b.mu.Unlock()
		close(s.running)
		s.modules, s.known, s.running = found, true, nil
		s.next = time.Now().Add(max(scanEvery, scanRest*time.Since(s.began)))
	}()
}

// findModules lists the directories with a manifest that a survey of top would enter, the
// shallowest first. Below a loose directory it lists the outermost, those of clones too.
func findModules(top string) (found []string) {
	defer func() {
		if recover() != nil {
			journal.Panic("the search for Go modules")
		}
	}()
	_, isCheckout := checkout.At(top)
	loose, filter := !isCheckout && !hasManifest(top), modules.Filter(top)
	for queue, i := []string{"."}, 0; i < min(len(queue), maxScannedDirs); i++ {
		dir := filepath.Join(top, filepath.FromSlash(queue[i]))
		entries, _ := os.ReadDir(dir) // a directory that cannot be read holds no module
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return slices.Contains(survey.Manifests, e.Name()) }) {
			if found = append(found, dir); loose {
				continue
			}
		}
		for _, e := range entries {
			if child := path.Join(queue[i], e.Name()); e.IsDir() && (!loose || strings.Count(child, "/") < looseDepth) {
				if gap, excluded := filter.Excludes(child); !excluded || loose && gap.Detail == survey.OtherClone {
					queue = append(queue, child)
				}
			}
		}
	}
	return found
}
