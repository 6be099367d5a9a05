package proc

import (
	"os/exec"
	"runtime"
	"syscall"
)

// startWithDeathSignal starts cmd so that the kernel kills it when this process ends. That
// covers a child which has left its group, or whose watcher is missing.
//
// The signal is in fact sent when the thread that started the child ends, and Go ends a
// thread whenever a goroutine exits while locked to it. So a thread is reserved until release.
func startWithDeathSignal(cmd *exec.Cmd) (release func(), err error) {
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	started, released := make(chan error), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		started <- cmd.Start()
		<-released
	}()
	return func() { close(released) }, <-started
}
