//go:build unix

package wire

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"graphside/internal/base/paths"
)

// Dial connects to a running sidecar. Package net is left out, since it would bring in
// cgo and with that a slower start. The connection has no timeouts.
func (a Address) Dial() (io.ReadWriteCloser, error) {
	path := a.Socket()
	if err := paths.Trusted(filepath.Dir(path)); err != nil {
		return nil, err
	}
	if err := paths.Owned(path); err != nil {
		return nil, err
	}
	syscall.ForkLock.RLock()
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Connect(fd, &syscall.SockaddrUnix{Name: path})
	}
	if err != nil {
		syscall.Close(fd)
		return nil, &fs.PathError{Op: "connect", Path: path, Err: err}
	}
	return os.NewFile(uintptr(fd), path), nil
}

// absent reports whether Dial failed because no sidecar is running.
func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) ||
		errors.Is(err, syscall.ENOTSOCK) || errors.Is(err, paths.ErrOpen)
}

func detach() *syscall.SysProcAttr {
	// A harness may have left descriptors of its own open in this process.
	for fd := 3; fd < 256; fd++ {
		syscall.CloseOnExec(fd)
	}
	return &syscall.SysProcAttr{Setsid: true}
}
