//go:build unix

package paths

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// Trusted returns an error unless dir is the user's, and no one else can put files in it.
func Trusted(dir string) error {
	info, err := owned(dir, os.Lstat)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		info, err = owned(dir, os.Stat)
	}
	if err == nil && info.Mode()&0o022 != 0 {
		err = &fs.PathError{Op: "refusing", Path: dir, Err: ErrOpen}
	}
	return err
}

// Owned returns an error unless path itself, and not what it may link to, is the user's.
func Owned(path string) error {
	_, err := owned(path, os.Lstat)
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

func closeToOthers(dir string) {
	// A sticky directory, such as /tmp, is meant to be shared and is not ours to close.
	if info, err := owned(dir, os.Stat); err == nil && info.Mode()&0o077 != 0 && info.Mode()&fs.ModeSticky == 0 && Owned(dir) == nil {
		_ = os.Chmod(dir, info.Mode().Perm()&^0o077) // Trusted judges the outcome
	}
}
