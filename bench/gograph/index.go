package main

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"graphside/bench/internal/machine"
	"graphside/graphclient"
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

// timeBuiltin measures from the start of the process to its first answer from a graph.
func (b *bench) timeBuiltin(ctx context.Context, describe bool) (time.Duration, error) {
	start := time.Now()
	c, err := b.serve(ctx)
	if err != nil {
		return 0, err
	}
	defer c.Close()
	took := time.Since(start)
	time.Sleep(2 * time.Second) // The server answers first, and then hands memory back.
	pid := c.Info().PID
	fmt.Printf("built-in  %6.2f s  peak %s, after %s\n", took.Seconds(), machine.Memory(pid, "VmHWM"), machine.Memory(pid, "VmRSS"))
	if describe {
		err = b.describe(ctx, c)
	}
	return took, err
}

// describe shows what was built, since a graph without its dependencies is quick to build.
func (b *bench) describe(ctx context.Context, c *graphclient.Client) error {
	all, err := c.Search(ctx, graphclient.SearchRequest{Project: b.project(), Limit: 1})
	if err != nil {
		return err
	}
	files, err := c.Search(ctx, graphclient.SearchRequest{Project: b.project(), Label: "File", Limit: 1})
	if err != nil {
		return err
	}
	coverage, err := c.Coverage(ctx, graphclient.CoverageRequest{Project: b.project(), Scope: "."})
	if err != nil {
		return err
	}
	partial := slices.DeleteFunc(coverage.Entries, func(e graphclient.CoverageEntry) bool { return e.Kind != "parse_partial" })
	fmt.Printf("          %d definitions in %d files, %d of them partial\n", all.Total-files.Total, files.Total, len(partial))
	for _, e := range partial[:min(len(partial), 5)] {
		fmt.Printf("          %s: %s\n", e.Path, e.Detail)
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
