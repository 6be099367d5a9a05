package graph

import "time"

// A write empties its file, and is taken to fill it within this time.
const writeTakes = 20 * time.Millisecond

// Refills is for a file that has been read as empty. It waits for a write that may be under way,
// and reports whether the file should be read again. A file that has long been empty costs no wait.
func Refills(path string) bool {
	awaitTruncation(path)
	s := StampOf(path)
	left := writeTakes - time.Since(time.Unix(0, s.Modified)).Abs()
	for end := time.Now().Add(left); s.Exists() && s.Size == 0 && time.Now().Before(end); s = StampOf(path) {
		time.Sleep(time.Millisecond)
	}
	return s.Size > 0
}
