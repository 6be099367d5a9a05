// Package watch has the kernel report changes in directories, where it can do so in step with
// them: a change that was complete before a call is seen by that call. A portable library gives
// no such promise, since it hands events over later, from a goroutine of its own.
package watch

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"sync"
)

// A Set holds at most this many changed paths. Past it, it only knows that there are changes.
const maxChanged = 10_000

// A Watcher serves all the Sets of a process. A nil one is valid, and watches nothing.
type Watcher struct {
	mu     sync.Mutex
	kernel *kernel
	// watches holds, for each of the kernel's watches, its directory in each Set that has it.
	watches map[int32]map[*Set]string
	// most leaves the greater part of the user's allowance to editors.
	most int
}

// A Set is some directories below one root. Its paths are slash-separated, from that root.
type Set struct {
	watcher *Watcher
	root    string
	wants   func(name string) bool
	wake    func()

	changed map[string]bool
	// lost says that changes went unreported, and partial that some directory is not watched.
	lost, partial bool
}

// NewSet returns a Set without directories. It reports directories, and the files whose names
// wants accepts. It calls wake, which must not block, when there is something to Take.
func (w *Watcher) NewSet(root string, wants func(name string) bool, wake func()) *Set {
	if w == nil {
		w = &Watcher{}
	}
	return &Set{watcher: w, root: root, wants: wants, wake: wake, changed: map[string]bool{}, partial: w.kernel == nil}
}

// Add watches a directory, and not those below it.
func (s *Set) Add(dir string) {
	w := s.watcher
	w.mu.Lock()
	defer w.mu.Unlock()
	if s.partial {
		return
	}
	id, refused := w.kernel.add(filepath.Join(s.root, filepath.FromSlash(dir)))
	if id >= 0 {
		if w.watches[id] == nil {
			w.watches[id] = map[*Set]string{}
		}
		w.watches[id][s] = dir
	}
	s.lost = s.lost || id < 0 && dir == "." // nothing would tell of a new root
	if refused || len(w.watches) > w.most {
		s.giveUp()
	}
}

// Close ends the Set's watches.
func (s *Set) Close() {
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	s.giveUp()
}

func (s *Set) giveUp() {
	w := s.watcher
	s.partial = true
	for id, sets := range w.watches {
		if delete(sets, s); len(sets) == 0 {
			delete(w.watches, id)
			w.kernel.remove(id)
		}
	}
}

// Peek reports whether there is something to Take, and whether that would be all that has changed.
func (s *Set) Peek() (changed, complete bool) {
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	s.watcher.drain()
	return len(s.changed) > 0 || s.lost, !s.partial
}

// Take returns the paths that have changed since the last call, and whether those are all.
func (s *Set) Take() (changed []string, complete bool) {
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	s.watcher.drain()
	changed, complete = slices.Collect(maps.Keys(s.changed)), !s.lost && !s.partial
	s.changed, s.lost = map[string]bool{}, false
	return changed, complete
}

// An event is a change to an entry of a watched directory.
type event struct {
	watch int32
	name  string
	isDir bool
	// moved says that the directory itself was renamed, ended that its watch is no more, and
	// overflow that the kernel has dropped events.
	moved, ended, overflow bool
}

func (w *Watcher) drain() {
	if w.kernel != nil {
		w.kernel.read(w.dispatch)
	}
}

func (w *Watcher) dispatch(e event) {
	if e.overflow {
		for _, sets := range w.watches {
			for s := range sets {
				s.lost = true
				s.wake()
			}
		}
	}
	for s, dir := range w.watches[e.watch] {
		switch {
		case (e.ended || e.moved) && dir == ".", len(s.changed) >= maxChanged:
			s.lost = true
		case e.name != "" && (e.isDir || s.wants(e.name)):
			s.changed[path.Join(dir, e.name)] = true
		default:
			continue
		}
		s.wake()
	}
	if e.ended {
		delete(w.watches, e.watch)
	}
}
