package graph

import (
	"os"

	"golang.org/x/sys/unix"
)

// awaitTruncation returns once the file is not being emptied. Until then it has its new size with
// its old time. A seek for data waits for the same lock, which neither a read nor a stat does.
func awaitTruncation(path string) {
	if f, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0); err == nil {
		_, _ = f.Seek(0, unix.SEEK_DATA) // an empty file has none
		f.Close()
	}
}
