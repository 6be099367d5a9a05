package paths

import (
	"errors"
	"os"
)

// ErrOpen is why a directory of the user's is not Trusted. MakePrivate mends that.
var ErrOpen = errors.New("others can write to it")

// MakePrivate makes dir if need be, and returns an error unless it is then Trusted.
func MakePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	closeToOthers(dir)
	return Trusted(dir)
}
