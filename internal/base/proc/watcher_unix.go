//go:build unix

package proc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"syscall"
)

// The watcher is a shell and not a copy of this program, which may be any program that
// imports graphclient. Its script uses only built-in commands, so it needs no PATH.
var shell = "/bin/sh"

// watchScript says that it is ready, waits for the end of its input, and kills its own group.
const watchScript = `trap '' HUP INT QUIT TERM; echo; read _; kill -s KILL 0`

// A watcher leads a new process group, and kills that when this process ends. It reads a
// pipe whose other end we alone hold, and which the kernel closes however we end.
type watcher struct {
	cmd      *exec.Cmd
	lifeline io.Closer
}

// startWatcher returns nil on a system that has no shell.
func startWatcher() (*watcher, error) {
	cmd := exec.Command(shell, "-c", watchScript, "graphside-watcher")
	cmd.Env, cmd.Dir = []string{}, "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, inErr := cmd.StdinPipe()
	ready, outErr := cmd.StdoutPipe()
	// Given an error, Start closes the pipes and returns it.
	cmd.Err = errors.Join(cmd.Err, inErr, outErr)
	if err := cmd.Start(); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("start a process watcher: %w", err)
	}
	defer ready.Close()
	w := &watcher{cmd, lifeline}
	// Until its trap is set, a SIGTERM that is meant for the group would end the watcher too.
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		w.stop()
		return nil, fmt.Errorf("the process watcher, %s, ended at once: %w", shell, err)
	}
	return w, nil
}

func (w *watcher) group() int { return w.cmd.Process.Pid }

// stop ends the watcher and reaps it.
func (w *watcher) stop() {
	w.lifeline.Close()
	_ = w.cmd.Wait() // it always ends by a signal
}
