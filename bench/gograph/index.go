package main

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"graphside/bench/internal/machine"
	"graphside/internal/graph"
)

// timeIndexing alternates the two, so that a change in the machine's load hits both.
func (b *bench) timeIndexing(ctx context.Context, runs int) error {
	fmt.Printf("%s on %d cores, %s/%s\n", b.project(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	var ours, theirs []time.Duration
	for i := range runs {
		took, err := b.timeBuiltin(ctx, i == runs-1)
		if err != nil {
			return err
		}
		ours = append(ours, took)
		if b.CBM != "" {
			if took, err = b.timeCBM(ctx); err != nil {
				return err
			}
			theirs = append(theirs, took)
		}
	}
	fmt.Printf("median of %d: built-in %.2f s", runs, median(ours))
	if b.CBM != "" {
		fmt.Printf(", CBM %.2f s, ratio %.1f", median(theirs), median(theirs)/median(ours))
	}
	fmt.Println()
	return nil
}

// timeBuiltin measures from the request to a running sidecar until its mirror is ready.
func (b *bench) timeBuiltin(ctx context.Context, describe bool) (time.Duration, error) {
	pid, err := b.Restart(ctx)
	if err != nil {
		return 0, err
	}
	var took time.Duration
	peak, err := peakDuring(pid, func() (err error) {
		took, err = b.Warm(ctx, b.corpus)
		return err
	})
	if err != nil {
		return 0, err
	}
	time.Sleep(machine.Settle)
	after, _ := machine.Resident(pid)
	fmt.Printf("built-in  %6.2f s  peak %.0f MB, after %.0f MB\n", took.Seconds(), peak, after)
	if describe {
		err = b.describe()
	}
	return took, err
}

// peakDuring returns the most that a process and its descendants held together while work ran.
func peakDuring(pid int, work func() error) (megabytes float64, err error) {
	return machine.PeakDuring(func() float64 {
		now, _ := machine.Resident(pid)
		return now
	}, work)
}

// describe shows what was built, since a graph without its dependencies is quick to build.
func (b *bench) describe() error {
	for _, p := range b.Cache().List() {
		m, err := b.Cache().Open(p)
		if err != nil {
			return err
		}
		partial := slices.DeleteFunc(slices.Sorted(maps.Keys(m.Flawed)), func(file string) bool { return m.Flawed[file].Kind != graph.Partial })
		fmt.Printf("          %d definitions, %d partial files\n", m.Symbols(), len(partial))
		for _, file := range partial[:min(len(partial), 5)] {
			fmt.Printf("          %s: %s\n", file, m.Flawed[file].Detail)
		}
	}
	return nil
}

// timeCBM measures one index_repository call on a new instance, whose start is not counted.
func (b *bench) timeCBM(ctx context.Context) (time.Duration, error) {
	m, err := machine.Fresh(ctx)
	if err != nil {
		return 0, err
	}
	defer m.Close()
	index, err := m.Index(ctx, b.corpus)
	if err != nil {
		return 0, err
	}
	fmt.Printf("CBM       %6.2f s\n", index.Took.Seconds())
	return index.Took, index.Close()
}

func median(times []time.Duration) float64 { return machine.Percentile(times, 50).Seconds() }
