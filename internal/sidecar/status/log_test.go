package status

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/hook/journal"
)

// logLine is an entry as the first release wrote it, with its time in milliseconds.
func logLine(millis int, host, event, outcome string, micros int) string {
	if event != "" {
		event = fmt.Sprintf(`"event":%q,`, event)
	}
	return fmt.Sprintf(`{"v":1,"time":"2026-01-02T03:04:05.%03dZ","host":%q,%s"outcome":%q,"us":%d}`+"\n", millis, host, event, outcome, micros)
}

func writeLog(t *testing.T, older, newer string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for i, text := range []string{older, newer} {
		if err := os.WriteFile(journal.Files(dir)[i], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func describeLog(log []journal.Entry) string {
	var all []string
	for _, e := range log {
		all = append(all, fmt.Sprint(e.Event, "/", e.Outcome, "/", e.Micros))
	}
	return strings.Join(all, " ")
}

func TestEachEventIsReadOnce(t *testing.T) {
	miss := logLine(1, "claude", "", "deadline", 300)
	answer := func(event, outcome string, micros int) string { return logLine(1, "claude", event, outcome, micros) }
	for name, c := range map[string]struct{ first, second, want string }{
		"both logged the miss":     {answer("grep", "deadline", 285), miss, "grep/deadline/300"},
		"the hook logged first":    {miss, answer("grep", "deadline", 285), "grep/deadline/300"},
		"appended, but given up":   {answer("read", "appended", 299), miss, "read/deadline/300"},
		"no search, but given up":  {answer("tool", "no-search", 9), miss, "tool/deadline/300"},
		"unreadable, and given up": {answer("", "bad-event", 9), miss, "/deadline/300"},
		"two hooks missed":         {miss, miss, "/deadline/300 /deadline/300"},
		"two answers, no miss":     {answer("grep", "appended", 4), answer("grep", "deadline", 285), "grep/appended/4 grep/deadline/285"},
		"two answers, one missed":  {answer("glob", "appended", 4) + answer("grep", "appended", 299), miss, "glob/appended/4 grep/deadline/300"},
		"one answer, two missed":   {answer("grep", "appended", 299), miss + miss, "grep/deadline/300 /deadline/300"},
		"another start":            {logLine(2, "claude", "grep", "appended", 4), miss, "grep/appended/4 /deadline/300"},
		"another host":             {logLine(1, "codex", "grep", "appended", 4), miss, "grep/appended/4 /deadline/300"},
		"warming is no answer":     {answer("warm", "warmed", 900), miss, "warm/warmed/900 /deadline/300"},
	} {
		t.Run(name, func(t *testing.T) {
			for where, dir := range map[string]string{"one file": writeLog(t, "", c.first+c.second), "two files": writeLog(t, c.first, c.second)} {
				if got := describeLog(readLog(dir)); got != c.want {
					t.Errorf("in %s: got %q, want %q", where, got, c.want)
				}
			}
		})
	}
}

func TestEventsOfOneMillisecondAreToldApart(t *testing.T) {
	dir, began := t.TempDir(), time.UnixMilli(1e12)
	journal.Append(dir, journal.Entry{Time: began, Host: "claude", Event: "grep", Outcome: journal.Appended, Micros: 4})
	journal.Append(dir, journal.Entry{Time: began.Add(time.Microsecond), Host: "claude", Outcome: journal.Late, Micros: 300})
	if got, want := describeLog(readLog(dir)), "grep/appended/4 /deadline/300"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnreadableLinesAreSkipped(t *testing.T) {
	good := logLine(1, "claude", "grep", "appended", 4)
	dir := writeLog(t, good[:30], "\xff\n"+strings.Replace(good, `"v":1`, `"v":2`, 1)+good+good[:30])
	if got, want := describeLog(readLog(dir)), "grep/appended/4"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheEntryAfterATornOneIsRead(t *testing.T) {
	good := logLine(1, "claude", "grep", "appended", 4)
	if got, want := describeLog(readLog(writeLog(t, "", good[:30]+good))), "grep/appended/4"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLogThatOthersCanWriteIsNotRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes")
	}
	dir := writeLog(t, "", logLine(1, "claude", "grep", "appended", 4))
	if err := os.Chmod(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if log := readLog(dir); log != nil {
		t.Errorf("got %+v", log)
	}
}

func TestCounters(t *testing.T) {
	first := time.UnixMilli(1e12)
	got := count([]journal.Entry{
		{Time: first.Add(-time.Hour), Outcome: journal.Panicked},
		{Time: first.Add(-time.Minute), Host: "omp", Event: "warm", Outcome: journal.Warmed, Micros: 9000},
		{Time: first, Host: "omp", Event: "start", Outcome: journal.Noted, Micros: 8000},
		{Host: "omp", Event: "tool", Outcome: journal.NoSearch, Micros: 7000},
		{Host: "omp", Event: "grep", Outcome: journal.Appended, Micros: 30, Bytes: 100},
		{Host: "omp", Event: "read", Outcome: journal.Appended, Micros: 10, Bytes: 20},
		{Host: "omp", Event: "glob", Outcome: journal.Shadowed, Micros: 20, Bytes: 3},
		{Host: "omp", Event: "grep", Outcome: journal.Late, Micros: 285},
		{Host: "omp", Outcome: journal.Late, Micros: 300},
	})
	want := Counters{
		Since: first, Events: 7, Appends: 2, Bytes: 120, DeadlineMisses: 2, MedianMicros: 30, P99Micros: 300,
		Silences: map[string]int{journal.NoSearch: 1, journal.Shadowed: 1, journal.Late: 2},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(Counters{Silences: map[string]int{}}, count(nil)); diff != "" {
		t.Error(diff)
	}
}

func TestTryWrite(t *testing.T) {
	dir := t.TempDir()
	err := tryWrite(dir)
	if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("got %v, and it left %v", err, left)
	}
	if tryWrite(filepath.Join(dir, "absent")) == nil {
		t.Error("a missing directory passed as writable")
	}
}
