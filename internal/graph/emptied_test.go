package graph_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"graphside/internal/backend/survey"
	"graphside/internal/graph"
	"graphside/internal/testenv/fixture"
)

func TestAReadWaitsForAWriteThatHasJustEmptiedItsFile(t *testing.T) {
	const ms = time.Millisecond
	readers := map[string]func(string) []byte{
		"ReadText": func(path string) []byte { text, _ := graph.ReadText(path); return text },
		"ReadFile": func(path string) []byte { text, _ := survey.ReadFile(path); return text },
	}
	for name, read := range readers {
		for _, c := range []struct {
			age, filledAfter, waitsAtMost time.Duration
			want                          string
		}{
			{0, 5 * ms, 6 * ms, "text"},
			{15 * ms, time.Second, 5 * ms, ""},
			{time.Hour, ms, 0, ""},
			{-time.Hour, ms, 0, ""},
		} {
			path := filepath.Join(t.TempDir(), "a.go")
			synctest.Test(t, func(t *testing.T) {
				fixture.Write(t, path, "")
				began := time.Now()
				if err := os.Chtimes(path, began, began.Add(-c.age)); err != nil {
					t.Fatal(err)
				}
				defer time.AfterFunc(c.filledAfter+ms/2, func() { fixture.Write(t, path, "text") }).Stop()
				if got := string(read(path)); got != c.want || time.Since(began) > c.waitsAtMost {
					t.Errorf("%s of a file emptied %v ago gave %q after %v", name, c.age, got, time.Since(began))
				}
			})
		}
	}
}
