package status

import (
	"bytes"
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

// readLog returns the entries that can be read. A crash or a full disk can tear a line.
func readLog(dir string) []journal.Entry {
	if paths.Trusted(dir) != nil {
		return nil
	}
	var log []journal.Entry
	for _, file := range journal.Files(dir) {
		data, _ := os.ReadFile(file)
		for line := range bytes.Lines(data) {
			var e journal.Entry
			if json.Unmarshal(line, &e) == nil && e.Version == journal.Version {
				log = append(log, e)
			}
		}
	}
	return log
}

func isSearch(e journal.Entry) bool {
	return e.Event == "grep" || e.Event == "glob" || e.Event == "read" || e.Event == "" && e.Outcome == journal.Late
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

// tryWrite finds a full or read-only state directory, of which the log itself cannot tell.
func tryWrite(dir string) error {
	f, err := os.CreateTemp(dir, "try")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(make([]byte, 4096))
	return errors.Join(err, f.Close())
}
