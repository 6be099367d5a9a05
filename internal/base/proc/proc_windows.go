package proc

import (
	"os"
	"os/exec"
	"syscall"
)

// Own keeps cmd from opening a console window.
func Own(cmd *exec.Cmd) {
	const createNoWindow = 0x08000000
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createNoWindow}
}

// Terminate ends an owned process, since Windows has no way to ask.
func Terminate(p *os.Process) { Kill(p) }

// Kill ends an owned process.
func Kill(p *os.Process) { _ = p.Kill() }
