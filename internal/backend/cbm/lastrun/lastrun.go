// Package lastrun remembers the last time that graphside had CBM index a directory.
//
// CBM goes by content when it indexes, but by size and time when it is asked whether a file has
// changed. A run that finds no new content records nothing, so a file that was only touched is
// called changed for good. That a run began after the file's last change shows otherwise.
package lastrun

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"

	"graphside/graphclient"
	"graphside/internal/base/paths"
)

const format = 1

// A Run is one that succeeded. The zero Run says that none is known.
type Run struct {
	Began time.Time `json:"began"`
	// Before and After are the index's Revision around the run.
	Before string `json:"before"`
	After  string `json:"after"`
}

type stored struct {
	Version int `json:"version"`
	Run
}

// Dir holds the records, which all sidecars and commands share.
func Dir() string { return filepath.Join(paths.State(), "indexes") }

func fileOf(root string) string {
	instance := os.Getenv("HOME") + "\x00" + os.Getenv("CBM_CACHE_DIR")
	return filepath.Join(Dir(), fmt.Sprintf("%016x.json", xxhash.Sum64String(instance+"\x00"+root)))
}

// Read returns the last run for a directory. The record is a cache, so a bad one counts as none.
func Read(root string) Run {
	var s stored
	if data, err := os.ReadFile(fileOf(root)); err != nil || json.Unmarshal(data, &s) != nil || s.Version != format {
		return Run{}
	}
	if s.Began.After(time.Now()) {
		return Run{} // the clock has been set back, so that new edits would look older than the run
	}
	return s.Run
}

// Write records a run. The caller holds the lock on indexing.
func Write(root string, r Run) error {
	data, err := json.Marshal(stored{format, r})
	if err != nil {
		return err
	}
	return paths.Replace(fileOf(root), data)
}

// Of returns the run if the index is still as the run left it, and otherwise the zero Run.
func (r Run) Of(index graphclient.Coverage) Run {
	if r.After != index.Revision {
		return Run{}
	}
	return r
}

// Generation names the state of an index, given the last run of it.
//
// It is shown as the time of indexing, which CBM gives in whole seconds. What tells two states of
// one second apart goes into the digits below a millisecond.
func Generation(index graphclient.Coverage, r Run) string {
	state := index.Revision
	if r = r.Of(index); !r.Began.IsZero() && r.Before == r.After {
		state += " " + r.Began.UTC().String() // CBM shows no sign of this run
	}
	at, err := time.Parse(time.RFC3339, cmp.Or(index.Recorded, index.Generation))
	if err != nil {
		return state
	}
	return at.Add(time.Duration(xxhash.Sum64String(state) % uint64(time.Millisecond))).Format(time.RFC3339Nano)
}
