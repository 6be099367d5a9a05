package loader

import (
	"cmp"
	"time"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/lastrun"
	"graphside/internal/backend/cbm/reply"
	"graphside/internal/graph"
)

// A verdict says whether a file's content is the one that the server indexed.
type verdict uint8

const (
	outdated verdict = iota
	// assumed is for a file that the server calls changed, though it has the content of an earlier load.
	assumed
	indexed
)

// A history is what is known of an index beyond the server's word on each file, which as a rule
// goes by size and time alone.
type history struct {
	// ran is when a run of our own began, and reindexed when any run ended, in Unix nanoseconds.
	// Each is zero unless that run is news to the earlier load.
	ran, reindexed int64
}

func historyOf(index graphclient.Coverage, run lastrun.Run, prev *ledger) (h history) {
	if run = run.Of(index); !run.Began.IsZero() && (prev == nil || !run.Began.Equal(prev.Run)) {
		h.ran = run.Began.UnixNano()
	}
	if at, err := time.Parse(time.RFC3339, index.Recorded); err == nil && prev != nil && prev.Revision != index.Revision {
		h.reindexed = at.UnixNano()
	}
	return h
}

// lastChange is the time of the inode where the system has one, since no program can set that back.
func lastChange(s graph.Stamp) int64 { return cmp.Or(s.Changed, s.Modified) }

// judge decides on a file. was is from the earlier load, and is zero unless the file had the same
// nodes then. sum gives the Sum of the present content, or zero.
func (h history) judge(freshness string, now graph.Stamp, was file, sum func() uint64) verdict {
	switch {
	case freshness == graphclient.Missing, freshness == graphclient.ContentChanged:
		return outdated
	case freshness == graphclient.ContentUnchanged, h.ran != 0 && lastChange(now) < h.ran:
		return indexed
	case now.Exists() && now == was.Stamp && !was.Assumed:
		return indexed
	case freshness == graphclient.Changed && was.Sum != 0 && was.Sum == sum():
		return assumed
	case freshness == graphclient.Changed:
		return outdated
	case was.Sum == 0, was.Matched != metadataOf(now), was.Sum == sum():
		return indexed
	case lastChange(now) < h.reindexed:
		return indexed
	}
	return outdated // an edit kept the size and the time, and the server has not read the file since
}

// Current returns those of the files in a reply that a Load would now take as indexed.
func Current(p graph.Project, memo []byte, index graphclient.Coverage, run lastrun.Run) (current []string) {
	if len(index.Paths) == 0 {
		return nil
	}
	prev, _ := decodeLedger(memo)
	h := historyOf(index, run, prev)
	source := openSource(p.Root)
	defer source.close()
	for _, c := range index.Paths {
		if !reply.Holds(c) {
			continue
		}
		now := graph.StampOf(p.Abs(c.Path))
		was, known := prev.find(c.Path)
		// The server tracks some files that have no facts, and another load would not change that.
		if !known && prev != nil && prev.Revision == index.Revision && lastChange(now) < prev.Loaded.UnixNano() {
			continue
		}
		if h.judge(c.Freshness, now, was, func() uint64 { return sumOf(source.read(c.Path)) }) != outdated {
			current = append(current, c.Path)
		}
	}
	return current
}

func sumOf(text []byte) uint64 {
	if text == nil {
		return 0
	}
	return graph.SumOf(text)
}
