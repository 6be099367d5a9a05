// Package lockfile locks a file that its holder removes when done.
package lockfile

import (
	"os"

	"github.com/gofrs/flock"
)

// Try takes the lock unless another process holds it. A lock on a file that has lost its
// name keeps nobody out, so then it tries the one that has the name now.
func Try(lock *flock.Flock) (bool, error) {
	for {
		if locked, err := lock.TryLock(); !locked || err != nil {
			return false, err
		}
		if Named(lock) {
			return true, nil
		}
		if err := lock.Unlock(); err != nil {
			return false, err
		}
	}
}

// Named reports whether the file that is locked still has the lock's name.
func Named(lock *flock.Flock) bool {
	held, _ := lock.Stat()
	named, err := os.Stat(lock.Path())
	return err == nil && os.SameFile(held, named)
}
