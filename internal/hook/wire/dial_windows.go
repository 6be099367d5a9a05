package wire

import (
	"io"
	"net"
	"syscall"
)

// Dial connects to a running sidecar. The connection has no timeouts.
func (a Address) Dial() (io.ReadWriteCloser, error) { return net.Dial("unix", a.Socket()) }

// absent reports whether Dial failed because no sidecar is running, which Windows does
// not tell from other failures.
func absent(err error) bool { return err != nil }

func detach() *syscall.SysProcAttr {
	const detachedProcess = 0x00000008
	return &syscall.SysProcAttr{CreationFlags: detachedProcess | syscall.CREATE_NEW_PROCESS_GROUP}
}
