// Command gograph measures the built-in graph on a tree of Go source.
//
//	go run ./bench/gograph index [-runs N] CORPUS
//	go run ./bench/gograph gopls [-gopls PATH] [-symbols N] CORPUS
//	go run ./bench/gograph worktrees [-n N] [-memory LIMIT] CORPUS
//	go run ./bench/gograph edits [-steps N] [-kind KIND] CORPUS
//
// index gives the time and memory of a first build, beside CBM's time if CBM_BIN is set.
// gopls compares who refers to a sample of symbols with what `gopls references` says,
// and fails on a difference that it cannot explain.
// worktrees gives the memory of all processes together while several worktrees are searched at once.
// edits replays edits, each followed at once by a search, and gives the time to a true answer.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"graphside/bench/internal/edits"
	"graphside/bench/internal/machine"
	"graphside/graphclient"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "gograph:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	usage := errors.New("usage: gograph index|gopls|worktrees|edits [flags] CORPUS")
	if len(args) == 0 || !slices.Contains([]string{"index", "gopls", "worktrees", "edits"}, args[0]) {
		return usage
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	runs := flags.Int("runs", 3, "index: how often to run each")
	gopls := flags.String("gopls", "gopls", "gopls: the gopls executable")
	symbols := flags.Int("symbols", 50, "gopls: how many symbols to compare")
	worktrees := flags.Int("n", 8, "worktrees: how many to search")
	steps := flags.Int("steps", 200, "edits: how many to make")
	kind := flags.String("kind", "", "edits: only this `kind`, of body, function, method, signature and rename")
	memory := flags.String("memory", "", "index, worktrees: the memory `limit`, in place of the default")
	if err := flags.Parse(args[1:]); err != nil || flags.NArg() != 1 || *runs < 1 || *symbols < 1 || *steps < 1 {
		return usage
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	m, err := machine.New(ctx)
	if err != nil {
		return err
	}
	defer m.Close()
	m.Env = append(m.Env, "AUGMENT_GRAPH=builtin", "AUGMENT_MEMORY="+*memory)
	b := &bench{Machine: m}
	if b.corpus, err = m.Corpus(ctx, flags.Arg(0)); err != nil {
		return err
	}
	if err := m.Build(ctx); err != nil {
		return err
	}
	switch args[0] {
	case "index":
		return b.timeIndexing(ctx, *runs)
	case "edits":
		return b.replayEdits(ctx, *steps, *kind)
	case "worktrees":
		return b.searchWorktrees(ctx, *worktrees)
	}
	return b.compareWithGopls(ctx, *gopls, *symbols)
}

type bench struct {
	*machine.Machine
	corpus string
}

func (b *bench) replayEdits(ctx context.Context, steps int, kind string) error {
	sources, err := machine.SourcesOf(ctx, b.corpus)
	if err != nil {
		return err
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	return errors.Join(edits.Replay(ctx, w, b.Machine, sources, steps, kind), w.Flush())
}

// serve starts the built-in server and waits for its first graph.
func (b *bench) serve(ctx context.Context) (*graphclient.Client, error) {
	c := graphclient.Open(graphclient.Options{Command: b.Path("augment"), Args: []string{"graph-server", b.corpus}, Env: b.Env})
	err := c.Ready(ctx)
	for ; err == nil; time.Sleep(10 * time.Millisecond) {
		_, err = c.Query(ctx, b.project(), `MATCH (a:None) RETURN id(a)`)
		var refusal *graphclient.ToolError
		if err == nil {
			return c, nil
		} else if errors.As(err, &refusal) && refusal.Status == "indexing" {
			err = nil
		}
	}
	return nil, errors.Join(err, c.Close())
}

func (b *bench) project() string { return filepath.Base(b.corpus) }
