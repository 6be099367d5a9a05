package watch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

const (
	mask = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_MOVE_SELF | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK
	// Events are read this often at most, so that a file that is written all the time costs little.
	readEvery = 50 * time.Millisecond
)

// kernel is an inotify instance.
type kernel struct {
	fd     int
	file   *os.File
	buffer [16 << 10]byte
	done   chan struct{}
}

// New returns a Watcher, or nil if the system grants none.
func New() *Watcher {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	k := &kernel{fd: fd, file: os.NewFile(uintptr(fd), "inotify"), done: make(chan struct{})}
	w := &Watcher{kernel: k, watches: map[int32]map[*Set]string{}, most: allowance() / 4}
	conn, _ := k.file.SyscallConn() // it fails only for a nil file
	go func() {
		defer close(k.done)
		// This sleeps until there are events, and returns when the file is closed.
		_ = conn.Read(func(uintptr) bool {
			w.mu.Lock()
			w.drain()
			w.mu.Unlock()
			time.Sleep(readEvery)
			return false
		})
	}()
	return w
}

// Close is for when all the Sets have been closed.
func (w *Watcher) Close() {
	if w != nil {
		w.kernel.file.Close()
		<-w.kernel.done
	}
}

func allowance() int {
	const lowestDefault = 8192
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	if n, err := strconv.Atoi(string(bytes.TrimSpace(text))); err == nil {
		return n
	}
	return lowestDefault
}

// add returns a negative id if there is no watch. A directory that is gone or closed to us needs none.
func (k *kernel) add(dir string) (id int32, refused bool) {
	wd, err := unix.InotifyAddWatch(k.fd, dir, mask)
	return int32(wd), err != nil && !errors.Is(err, unix.ENOENT) && !errors.Is(err, unix.ENOTDIR) && !errors.Is(err, unix.EACCES)
}

func (k *kernel) remove(id int32) { _, _ = unix.InotifyRmWatch(k.fd, uint32(id)) } // it may have ended already

// read visits the events that are queued, and does not wait for more.
func (k *kernel) read(visit func(event)) {
	for {
		n, err := unix.Read(k.fd, k.buffer[:])
		if err != nil || n <= 0 {
			return
		}
		for rest := k.buffer[:n]; len(rest) >= unix.SizeofInotifyEvent; {
			flags, end := binary.NativeEndian.Uint32(rest[4:]), unix.SizeofInotifyEvent+binary.NativeEndian.Uint32(rest[12:])
			visit(event{
				watch: int32(binary.NativeEndian.Uint32(rest)), name: unix.ByteSliceToString(rest[unix.SizeofInotifyEvent:end]),
				isDir: flags&unix.IN_ISDIR != 0, moved: flags&unix.IN_MOVE_SELF != 0, ended: flags&unix.IN_IGNORED != 0, overflow: flags&unix.IN_Q_OVERFLOW != 0,
			})
			rest = rest[end:]
		}
	}
}
