package worktree

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
)

var lf, crlf = []byte("\n"), []byte("\r\n")

// hashesTo reports whether a blob with some content has an object name, whose length tells its algorithm.
func hashesTo(object string, content io.Reader, size int64) bool {
	sum := sha1.New()
	if len(object) == hex.EncodedLen(sha256.Size) {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", size)
	_, err := io.Copy(sum, content)
	return err == nil && hex.EncodeToString(sum.Sum(nil)) == object
}

func isBlob(object string, content []byte) bool {
	return hashesTo(object, bytes.NewReader(content), int64(len(content)))
}

// holdsBlob is isBlob for a file that is too large to keep in memory.
func holdsBlob(object, path string, size int64) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	return hashesTo(object, f, size)
}

// isCheckoutOf reports whether a content is that of a blob, with its own line ends or with CRLF.
func isCheckoutOf(object string, content []byte) bool {
	return isBlob(object, content) || bytes.Contains(content, crlf) && isBlob(object, bytes.ReplaceAll(content, crlf, lf))
}

// withLineEndsOf converts a blob to CRLF if a file has no other line ends.
func withLineEndsOf(file, blob []byte) []byte {
	if n := bytes.Count(file, crlf); n == 0 || n != bytes.Count(file, lf) {
		return blob
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(blob, crlf, lf), lf, crlf)
}
