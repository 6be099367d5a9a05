package sidecar

import (
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"graphside/internal/hook/journal"
	"graphside/internal/hook/wire"
)

const (
	crashSuffix = ".crash"
	// A trace starts with the panic's value, which may quote a whole event.
	maxTraceBytes = 4 * wire.MaxEventBytes
)

// survive is deferred, and turns a panic into a line of the log.
func (s *server) survive() {
	if recover() != nil {
		journal.Panic("a request")
	}
}

func crashFile(address wire.Address) string {
	return filepath.Join(address.Dir, address.ID+crashSuffix)
}

// captureCrash has the runtime write the trace of a fatal crash to a file, since a dying
// process can run no code of ours. The caller holds the address's lock.
func captureCrash(address wire.Address) {
	f, err := os.OpenFile(crashFile(address), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return // a full disk must not stop the service
	}
	defer f.Close()
	_ = debug.SetCrashOutput(f, debug.CrashOptions{})
}

// endCapture closes the file of captureCrash, which Windows cannot remove while it is open.
func endCapture() { _ = debug.SetCrashOutput(nil, debug.CrashOptions{}) }

// logCrashes moves the stack of each crashed sidecar, of any build, into the log. It removes
// the trace, because the panic's value in it can hold a repository's text.
func logCrashes(dir string) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		info, err := file.Info()
		// An empty file belongs to a sidecar that has not crashed.
		if err != nil || !wire.IsSidecarFile(file.Name()) || !strings.HasSuffix(file.Name(), crashSuffix) || info.Size() == 0 {
			continue
		}
		path := filepath.Join(dir, file.Name())
		trace := readTrace(path)
		// If two sidecars start at once, the one that removes the file logs it.
		if os.Remove(path) == nil {
			journal.Append(dir, journal.Entry{
				Time: info.ModTime(), Outcome: journal.Panicked, Cause: "the sidecar crashed", Stack: journal.CrashStack(trace),
			})
		}
	}
}

func readTrace(path string) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	trace, _ := io.ReadAll(io.LimitReader(f, maxTraceBytes)) // a part is better than none
	return string(trace)
}
