package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"graphside/graphclient"
)

// timeIndexing alternates the two, so that a change in the machine's load hits both.
func (b *bench) timeIndexing(ctx context.Context, cbm string, runs int) error {
	fmt.Printf("%s on %d cores, %s/%s\n", b.project(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	var ours, theirs []time.Duration
	for i := range runs {
		took, err := b.timeBuiltin(ctx, i == runs-1)
		if err != nil {
			return err
		}
		ours = append(ours, took)
		if cbm != "" {
			if took, err = b.timeCBM(ctx, cbm); err != nil {
				return err
			}
			theirs = append(theirs, took)
		}
	}
	fmt.Printf("median of %d: built-in %.2f s", runs, median(ours))
	if cbm != "" {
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
	fmt.Printf("built-in  %6.2f s  peak %s, after %s\n", took.Seconds(), memory(pid, "VmHWM"), memory(pid, "VmRSS"))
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
func (b *bench) timeCBM(ctx context.Context, cbm string) (time.Duration, error) {
	env, err := b.freshEnv()
	if err != nil {
		return 0, err
	}
	run := func(ctx context.Context, args ...string) error {
		cmd := exec.CommandContext(ctx, cbm, args...)
		cmd.Env, cmd.Dir = env, b.scratch
		_, err := output(cmd)
		return err
	}
	if run(ctx, "daemon", "status") == nil {
		return 0, fmt.Errorf("%s reaches a daemon outside the scratch instance", cbm)
	}
	defer run(context.WithoutCancel(ctx), "daemon", "stop") //nolint:errcheck // It may have ended with its session.
	session := graphclient.Open(graphclient.Options{Command: cbm, Env: env})
	defer session.Close()
	if err := session.Ready(ctx); err != nil {
		return 0, err
	}
	// A call that does nothing shows what the command line itself costs.
	start := time.Now()
	if err := run(ctx, "cli", "list_projects", "{}"); err != nil {
		return 0, err
	}
	overhead := time.Since(start)
	args, _ := json.Marshal(map[string]string{"repo_path": b.corpus})
	start = time.Now()
	err = run(ctx, "cli", "index_repository", string(args))
	took := time.Since(start) - overhead
	fmt.Printf("CBM       %6.2f s  without %.2f s for its start\n", took.Seconds(), overhead.Seconds())
	return took, err
}

// memory reads one of a process's figures, where Linux's /proc has it.
func memory(pid int, field string) string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	var kib int
	if _, err := fmt.Sscan(rest, &kib); err != nil {
		return "unknown"
	}
	return fmt.Sprintf("%d MB", kib*1024/1e6)
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]).Seconds() / 2
}
