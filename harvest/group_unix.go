//go:build unix

package harvest

import (
	"os/exec"
	"syscall"
)

// killAsGroup makes cancellation reach the children of a wrapper script too.
func killAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
