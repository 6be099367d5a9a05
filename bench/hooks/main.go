// Command hooks measures augment-hook beside its peers and the floor: latency, memory,
// cold starts and idle CPU. docs/benchmarks.md has the method.
//
//	CBM_BIN=/path/to/codebase-memory-mcp go run ./bench/hooks [CORPUS...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"graphside/bench/internal/machine"
)

var (
	rounds = flag.Int("rounds", 200, "run this many `rounds` of the latency benchmark")
	chart  = flag.String("chart", "", "draw the latencies of greps in this SVG `file`")
	quick  = flag.Bool("quick", false, "time only the floor and the mirrored hook")
	parts  = flag.String("parts", "cold,latency,idle", "run only these `parts`")
)

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "hooks:", err)
		os.Exit(1)
	}
}

func run(names []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if *rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	if len(names) == 0 {
		names = machine.Standard
	}
	m, err := machine.New(ctx)
	if err != nil {
		return err
	}
	defer m.Close()
	if err := m.Build(ctx, "graphside/bench/hooks/floor"); err != nil {
		return err
	}
	fmt.Printf("%d cores, %s/%s, %s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	if m.CBM == "" {
		fmt.Println("CBM_BIN is not set: this runs on the built-in graph, without CBM's hook, the bare query or TypeScript")
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "medium" || strings.HasPrefix(name, "npm:") })
	}

	b := &bench{Machine: m}
	for _, name := range names {
		fmt.Fprintln(os.Stderr, "preparing", name)
		c, err := b.prepare(ctx, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		defer c.close()
		b.corpora = append(b.corpora, c)
	}
	for part := range strings.SplitSeq(*parts, ",") {
		measure, ok := map[string]func(context.Context, table) error{
			"cold": b.coldStarts, "latency": b.latency, "idle": b.idle,
		}[part]
		if !ok {
			return fmt.Errorf("there is no part %q: those are cold, latency and idle", part)
		}
		fmt.Println()
		t := table{tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
		if err := errors.Join(measure(ctx, t), t.Flush()); err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
	}
	return nil
}

type bench struct {
	*machine.Machine
	corpora []*corpus
	// sessions counts the session ids that have been used.
	sessions int
}

type table struct{ *tabwriter.Writer }

func (t table) row(cells ...string) { fmt.Fprintln(t, strings.Join(cells, "\t")) }
