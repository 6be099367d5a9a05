//go:build unix

package graph

import (
	"errors"

	"golang.org/x/sys/unix"
)

// StampOf returns the present Stamp of a file or directory.
func StampOf(path string) Stamp {
	var s unix.Stat_t
	err := unix.Stat(path, &s)
	for errors.Is(err, unix.EINTR) {
		err = unix.Stat(path, &s)
	}
	if err != nil {
		return Stamp{}
	}
	return Stamp{Size: s.Size, Modified: s.Mtim.Nano(), Mode: int64(s.Mode), Changed: s.Ctim.Nano()}
}
