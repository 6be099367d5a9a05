package survey

import (
	"errors"
	"fmt"
	"io"
	"os"

	"graphside/internal/graph"
)

// MaxFileSize is the size of the largest file that is read.
const MaxFileSize = 32 << 20

var errFileSize = fmt.Errorf("over %d MiB", MaxFileSize>>20)

// ReadFile reads a regular file of bounded size, so that a pipe or a link to a
// device can neither hang the server nor fill its memory.
func ReadFile(path string) ([]byte, error) {
	data, err := readOnce(path)
	if err == nil && len(data) == 0 && graph.Refills(path) {
		return readOnce(path)
	}
	return data, err
}

func readOnce(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > MaxFileSize:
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
