//go:build unix && !linux

package proc

import "os/exec"

// startWithDeathSignal only starts cmd, since macOS has no signal for a parent's death.
func startWithDeathSignal(cmd *exec.Cmd) (release func(), err error) {
	return func() {}, cmd.Start()
}
