//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
)

// members is a process group. Its watcher is started first and leads it, so that the child
// is never unwatched, and so that the group's id cannot be reused before we reap the watcher.
type members struct {
	child         *os.Process
	watcher       *watcher // nil on a system without a shell, where the child leads the group
	releaseThread func()
}

func start(cmd *exec.Cmd) (*members, error) {
	w, err := startWatcher()
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if w != nil {
		cmd.SysProcAttr.Pgid = w.group()
	}
	releaseThread, err := startWithDeathSignal(cmd)
	m := &members{child: cmd.Process, watcher: w, releaseThread: releaseThread}
	if err != nil {
		m.release()
		return nil, err
	}
	return m, nil
}

func (m *members) terminate() { m.signal(syscall.SIGTERM) }

func (m *members) kill() {
	m.signal(syscall.SIGKILL)
	_ = m.child.Kill() // it may have joined some other group
	m.release()
}

func (m *members) signal(sig syscall.Signal) {
	if m.watcher != nil {
		_ = syscall.Kill(-m.watcher.group(), sig)
	}
	// The child may lead a group of its own, as timeout(1) does. Once it has been waited
	// for, its id may be a stranger's.
	if m.child.Signal(syscall.Signal(0)) == nil {
		_ = syscall.Kill(-m.child.Pid, sig)
	}
}

func (m *members) release() {
	if m.watcher != nil {
		m.watcher.stop()
	}
	m.releaseThread()
}
