//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
)

// Own gives cmd a process group of its own, so that Terminate and Kill reach what it
// starts, except for a daemon that detaches.
func Own(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
}

// Terminate asks an owned process to end.
func Terminate(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGTERM) }

// Kill ends an owned process.
func Kill(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL)
	_ = p.Kill() // it may have left its group
}
