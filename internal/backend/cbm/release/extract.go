package release

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// visitor receives each member of an archive with the size that it declares.
type visitor func(name string, regular bool, size int64, body io.Reader) error

// extract copies the member called name from a .tar.gz or .zip archive to w. No
// member's name ever becomes a path, and all members together must fit in limit.
func extract(w io.Writer, archive *io.SectionReader, name string, limit int64) error {
	walk := walkTar
	magic := make([]byte, 2)
	if _, err := archive.ReadAt(magic, 0); err == nil && bytes.Equal(magic, []byte("PK")) {
		walk = walkZip
	}
	found, room := false, limit
	err := walk(archive, limit, func(member string, regular bool, size int64, body io.Reader) error {
		member = path.Clean(strings.ReplaceAll(member, `\`, "/"))
		switch {
		case !fs.ValidPath(member):
			return fmt.Errorf("the member %.200q points outside the archive", member)
		case size < 0 || size > room:
			return fmt.Errorf("it unpacks to more than the limit of %d bytes", limit)
		}
		room -= size
		switch {
		case member != name:
			return nil
		case found:
			return fmt.Errorf("it holds %s twice", name)
		case !regular:
			return fmt.Errorf("its %s is not a regular file", name)
		}
		found = true
		// Both readers fail on a body that is longer than declared.
		_, err := io.Copy(w, body)
		return err
	})
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF), errors.Is(err, zip.ErrFormat):
		return fmt.Errorf("the archive is truncated or damaged: %w", err)
	case err == nil && !found:
		return fmt.Errorf("it holds no %s", name)
	}
	return err
}

func walkTar(archive *io.SectionReader, limit int64, visit visitor) error {
	unzipped, err := gzip.NewReader(archive)
	if err != nil {
		return err
	}
	// Headers and padding count towards no member, so the stream has a bound of its own.
	stream := &io.LimitedReader{R: unzipped, N: limit + 1<<20}
	members := tar.NewReader(stream)
	for {
		h, err := members.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if err := visit(h.Name, h.Typeflag == tar.TypeReg, h.Size, members); err != nil {
			return err
		}
	}
	// gzip checks its CRC only at the very end.
	if _, err := io.Copy(io.Discard, stream); err != nil {
		return err
	}
	if stream.N == 0 {
		return errors.New("it goes on past the size limit")
	}
	return nil
}

func walkZip(archive *io.SectionReader, _ int64, visit visitor) error {
	members, err := zip.NewReader(archive, archive.Size())
	if err != nil {
		return err
	}
	for _, f := range members.File {
		body, err := f.Open()
		if err != nil {
			return err
		}
		err = visit(f.Name, f.Mode().IsRegular(), int64(f.UncompressedSize64), body)
		body.Close()
		if err != nil {
			return err
		}
	}
	return nil
}
