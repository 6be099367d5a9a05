package status

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"time"

	"graphside/internal/base/paths"
	"graphside/internal/hook/journal"
)

// Counters sum up the log, which holds about the last 15,000 to 30,000 events.
type Counters struct {
	Since  time.Time `json:"since,omitzero"`
	Events int       `json:"events"`
	// Appends and Bytes count the blocks that were delivered.
	Appends int `json:"appends"`
	Bytes   int `json:"bytes"`
	// Silences counts the other tool events, by reason.
	Silences       map[string]int `json:"silences"`
	DeadlineMisses int            `json:"deadline_misses"`
	// The latencies are of searches, from the hook's start to its answer.
	MedianMicros int64 `json:"median_us"`
	P99Micros    int64 `json:"p99_us"`
}

// readLog returns the log with one entry for each event. It skips lines that cannot be read,
// as a crash or a full disk can leave.
func readLog(dir string) []journal.Entry {
	if paths.Trusted(dir) != nil {
		return nil
	}
	var log []journal.Entry
	for _, file := range journal.Files(dir) {
		data, _ := os.ReadFile(file)
		for line := range bytes.Lines(data) {
			// The entry that follows a torn one is on the same line.
			line = line[max(bytes.LastIndex(line, []byte(`{"v":`)), 0):]
			var e journal.Entry
			if json.Unmarshal(line, &e) == nil && e.Version == journal.Version {
				log = append(log, e)
			}
		}
	}
	return mergeMisses(log)
}

// mergeMisses leaves one entry of an event that both its hook and the sidecar logged. That
// happens when a hook is cut off before its receipt, and in logs of builds without receipts.
// The hook's entry is kept, because the agent got nothing whatever the sidecar had answered.
func mergeMisses(log []journal.Entry) []journal.Entry {
	type start struct {
		host   string
		micros int64
	}
	misses := map[start][]int{}
	for i, e := range log {
		if isHookMiss(e) {
			key := start{e.Host, e.Time.UnixMicro()}
			misses[key] = append(misses[key], i)
		}
	}
	answers := map[start][]int{}
	for i, e := range log {
		if key := (start{e.Host, e.Time.UnixMicro()}); misses[key] != nil && isAnswer(e) {
			answers[key] = append(answers[key], i)
		}
	}
	dropped := map[int]bool{}
	for key, candidates := range answers {
		// Older logs count in milliseconds, so several events can share a start. The slowest
		// answers are the likeliest to have been missed.
		slices.SortStableFunc(candidates, func(a, b int) int { return cmp.Compare(log[b].Micros, log[a].Micros) })
		for n, answer := range candidates[:min(len(candidates), len(misses[key]))] {
			log[misses[key][n]].Event, dropped[answer] = log[answer].Event, true
		}
	}
	merged := log[:0]
	for i, e := range log {
		if !dropped[i] {
			merged = append(merged, e)
		}
	}
	return merged
}

// isHookMiss reports whether a hook wrote e at its deadline. A hook never looks inside an
// event, so it cannot name its kind.
func isHookMiss(e journal.Entry) bool { return e.Event == "" && e.Outcome == journal.Late }

// isAnswer reports whether e is the sidecar's entry for a hook's event.
func isAnswer(e journal.Entry) bool {
	return e.Event != "" && e.Event != "warm" || e.Outcome == journal.BadEvent
}

// isSearch counts a miss of unknown kind as a search, since little else is slow.
func isSearch(e journal.Entry) bool {
	return e.Event == "grep" || e.Event == "glob" || e.Event == "read" || isHookMiss(e)
}

func count(log []journal.Entry) Counters {
	c := Counters{Silences: map[string]int{}}
	var micros []int64
	for _, e := range log {
		if e.Event == "warm" || e.Host == "" {
			continue
		}
		if c.Events++; c.Since.IsZero() {
			c.Since = e.Time
		}
		if e.Outcome == journal.Appended {
			c.Appends, c.Bytes = c.Appends+1, c.Bytes+e.Bytes
		} else if e.Outcome != journal.Noted {
			c.Silences[e.Outcome]++
		}
		if isSearch(e) {
			micros = append(micros, e.Micros)
		}
	}
	c.DeadlineMisses = c.Silences[journal.Late]
	if slices.Sort(micros); len(micros) > 0 {
		c.MedianMicros, c.P99Micros = micros[len(micros)/2], micros[len(micros)*99/100]
	}
	return c
}

// tryWrite finds a full or read-only state directory, which the log itself cannot record.
func tryWrite(dir string) error {
	f, err := os.CreateTemp(dir, "try")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(make([]byte, 4096))
	return errors.Join(err, f.Close())
}
