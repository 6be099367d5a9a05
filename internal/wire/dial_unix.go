//go:build unix

package wire

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Dial connects to a running sidecar. Package net is left out, since it would bring in
// cgo and with that a slower start. The connection has no timeouts.
func (a Address) Dial() (io.ReadWriteCloser, error) {
	path := a.Socket()
	if err := Trusted(filepath.Dir(path)); err != nil {
		return nil, err
	}
	if _, err := owned(path, os.Lstat); err != nil {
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

// Absent reports whether Dial failed because no sidecar is running.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) ||
		errors.Is(err, syscall.ENOTSOCK) || errors.Is(err, errOpen)
}

var errOpen = errors.New("others can write to it")

// Trusted returns an error unless dir is the user's, and no one else can put files in it.
func Trusted(dir string) error {
	info, err := owned(dir, os.Lstat)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		info, err = owned(dir, os.Stat)
	}
	if err == nil && info.Mode()&0o022 != 0 {
		err = &fs.PathError{Op: "refusing", Path: dir, Err: errOpen}
	}
	return err
}

func owned(path string, stat func(string) (fs.FileInfo, error)) (fs.FileInfo, error) {
	info, err := stat(path)
	if err != nil {
		return nil, err
	}
	if st, ok := info.Sys().(*syscall.Stat_t); !ok || int(st.Uid) != os.Geteuid() {
		return nil, &fs.PathError{Op: "refusing", Path: path, Err: errors.New("it belongs to another user")}
	}
	return info, nil
}

func makePrivate(dir string) error {
	// A sticky directory, such as /tmp, is meant to be shared and is not ours to close.
	if info, err := owned(dir, os.Stat); err == nil && info.Mode()&0o077 != 0 && info.Mode()&fs.ModeSticky == 0 {
		if _, err := owned(dir, os.Lstat); err == nil {
			_ = os.Chmod(dir, info.Mode().Perm()&^0o077) // Trusted judges the outcome
		}
	}
	return Trusted(dir)
}

func detach() *syscall.SysProcAttr {
	// A harness may have left descriptors of its own open in this process.
	for fd := 3; fd < 256; fd++ {
		syscall.CloseOnExec(fd)
	}
	return &syscall.SysProcAttr{Setsid: true}
}
