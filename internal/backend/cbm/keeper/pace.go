package keeper

import "time"

const (
	// A run waits until its files have been left alone for quiet, but no longer than patience.
	quiet    = 1500 * time.Millisecond
	patience = 10 * time.Second
	// A run that failed gets one more try after this long, since the server may only have restarted.
	retryAfter = 30 * time.Second

	// Each second of a core is paid for with share seconds on the clock. Up to credit may be owed,
	// so that the first few runs after a quiet time are prompt.
	share  = 10
	credit = 30 * time.Second
	// A user is asked to wait through no longer a rest than this.
	shortRest = time.Minute
)

// A budget holds all runs together to their share of a core.
type budget struct{ paid time.Time }

func (b *budget) spend(began time.Time, cost time.Duration) {
	b.paid = later(b.paid, began).Add(share * cost)
}

func (b *budget) next() time.Time { return b.paid.Add(-credit) }

// costOf estimates the processor time of a run, which is spent in a child of CBM's daemon and
// cannot be measured from here. A run starts on one core, and only part of the rest is parallel.
func costOf(took time.Duration, cores int) time.Duration {
	const startup, mostCores = time.Second, 4
	return min(took, startup) + max(took-startup, 0)*time.Duration(min(cores, mostCores))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
