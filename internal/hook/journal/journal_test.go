package journal

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"graphside/internal/base/plain"
)

func TestLogIsBounded(t *testing.T) {
	dir := t.TempDir()
	for range 5 * maxBytes / 1200 {
		Append(dir, Entry{Outcome: Late, Cause: strings.Repeat("c", 9000), Fix: strings.Repeat("f", 9000)})
	}
	files, _ := os.ReadDir(dir)
	if len(files) != 2 {
		t.Fatalf("got %d files, want 2", len(files))
	}
	for _, file := range files {
		if info, err := file.Info(); err != nil || info.Size() > maxBytes+2000 {
			t.Errorf("%s: %v, %v", file.Name(), info.Size(), err)
		}
	}
}

func FuzzEntryIsOneLineOfJSON(f *testing.F) {
	for _, seed := range []string{"plain", "a\"b\\c\n\x1b[2J", "\xff\u202e\U0001F600\u00a0\U000e0041"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := Entry{Version: Version, Time: time.UnixMilli(1e12).UTC(), Outcome: Late, Micros: 7, Bytes: 9, Cause: text}
		line := want.encode()
		want.Cause = plain.Cut(text, 600)
		var got Entry
		if err := json.Unmarshal(line, &got); err != nil || got != want || strings.Count(string(line), "\n") != 1 {
			t.Errorf("%s gives %+v, %v", line, got, err)
		}
	})
}
