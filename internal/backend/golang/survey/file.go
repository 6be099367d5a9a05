package survey

import (
	"errors"
	"fmt"
	"io"
	"os"
)

const maxFileSize = 32 << 20

var errFileSize = fmt.Errorf("over %d MiB", maxFileSize>>20)

// A Stamp tells whether a file changed, without reading it. A missing file has the zero Stamp.
type Stamp struct{ Size, Modified int64 }

// StampOf returns the present Stamp of a file or directory.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}
	}
	// The low bit keeps an empty file that is dated 1970 apart from a missing one.
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano() | 1}
}

// Exists reports whether there was a file.
func (s Stamp) Exists() bool { return s != Stamp{} }

// ReadFile reads a regular file of bounded size, so that a pipe or a link to a
// device can neither hang the server nor fill its memory.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxFileSize:
		return nil, errFileSize
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data := make([]byte, info.Size())
	n, err := io.ReadFull(f, data)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // It shrank meanwhile, which its Stamp will show.
	}
	return data[:n], err
}
