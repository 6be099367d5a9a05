package worker

import (
	"sync"
	"time"

	"graphside/internal/base/proc"
)

// No real source comes near these. A parser's recursion cannot be stopped from outside, so past
// them the process ends, and names the file.
const (
	maxStackBytes = 60 << 20
	maxFileCPU    = 30 * time.Second
)

// A FileError says that a build or an update could not get through one file.
type FileError struct{ File, Reason string }

func (e *FileError) Error() string { return e.File + ": " + e.Reason }

// Guard says that work on a file has begun in this build process, until done is called. If that
// work runs away, the Job fails with a FileError.
func Guard(file string) (done func()) {
	guarded.mu.Lock()
	defer guarded.mu.Unlock()
	began := &guard{file: file}
	guarded.all[began] = true
	return func() {
		guarded.mu.Lock()
		defer guarded.mu.Unlock()
		delete(guarded.all, began)
	}
}

type guard struct {
	file string
	// ticks counts the looks that have found the work going on, and cpu is the process's time at the first.
	ticks int
	cpu   time.Duration
}

type guards struct {
	mu  sync.Mutex
	all map[*guard]bool
}

var guarded = guards{all: map[*guard]bool{}}

// runaway blames the file that has been worked on for longest. It goes by processor time, so that
// a busy or sleeping machine condemns no file.
func (g *guards) runaway() *FileError {
	g.mu.Lock()
	defer g.mu.Unlock()
	var oldest *guard
	for work := range g.all {
		if work.ticks++; work.ticks == 1 {
			work.cpu = proc.CPUTime()
		}
		if oldest == nil || work.ticks > oldest.ticks {
			oldest = work
		}
	}
	switch {
	case oldest == nil:
		return nil
	case metric("/memory/classes/heap/stacks:bytes") > maxStackBytes:
		return &FileError{oldest.file, "nested too deeply"}
	case proc.CPUTime()-oldest.cpu > maxFileCPU*time.Duration(len(g.all)):
		return &FileError{oldest.file, "takes too long to resolve"}
	}
	return nil
}
