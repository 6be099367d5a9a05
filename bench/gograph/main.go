// Command gograph measures the built-in graph on a tree of Go source.
//
//	go run ./bench/gograph index [-cbm PATH] [-runs N] CORPUS
//	go run ./bench/gograph gopls [-gopls PATH] [-symbols N] CORPUS
//
// index gives the time and memory of a first build, beside CBM's time if there is a CBM.
// gopls compares who refers to a sample of symbols with what `gopls references` says,
// and fails on a difference that it cannot explain.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"graphside/graphclient"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "gograph:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	usage := errors.New("usage: gograph index|gopls [flags] CORPUS")
	if len(args) == 0 || args[0] != "index" && args[0] != "gopls" {
		return usage
	}
	var b bench
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	flags.StringVar(&b.augment, "augment", "", "the augment executable (default: build ./cmd/augment)")
	cbm := flags.String("cbm", os.Getenv("CBM_BIN"), "index: the CBM executable to compare with, if any")
	runs := flags.Int("runs", 3, "index: how often to run each")
	gopls := flags.String("gopls", "gopls", "gopls: the gopls executable")
	symbols := flags.Int("symbols", 50, "gopls: how many symbols to compare")
	if err := flags.Parse(args[1:]); err != nil || flags.NArg() != 1 || *runs < 1 || *symbols < 1 {
		return usage
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	err := b.prepare(flags.Arg(0))
	defer os.RemoveAll(b.scratch)
	if err != nil {
		return err
	}
	if args[0] == "index" {
		return b.timeIndexing(ctx, *cbm, *runs)
	}
	return b.compareWithGopls(ctx, *gopls, *symbols)
}

type bench struct{ corpus, augment, scratch, modCache string }

func (b *bench) prepare(corpus string) (err error) {
	if b.corpus, err = filepath.Abs(corpus); err != nil {
		return err
	}
	if b.corpus, err = filepath.EvalSymlinks(b.corpus); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "gg"); err != nil {
		return err
	}
	if b.modCache, err = output(exec.Command("go", "env", "GOMODCACHE")); err != nil || b.augment != "" {
		return err
	}
	b.augment = filepath.Join(b.scratch, "augment")
	_, err = output(exec.Command("go", "build", "-o", b.augment, "graphside/cmd/augment"))
	return err
}

// freshEnv is a new machine with an empty HOME and build cache, but the modules that are downloaded.
func (b *bench) freshEnv() ([]string, error) {
	env := []string{"PATH=" + os.Getenv("PATH"), "GOMODCACHE=" + b.modCache, "GOPROXY=off", "GOTOOLCHAIN=local", "GO_TELEMETRY_CHILD=2"}
	for _, name := range []string{"HOME", "CBM_CACHE_DIR", "CBM_RUNTIME_DIR"} {
		dir, err := os.MkdirTemp(b.scratch, "")
		if err != nil {
			return nil, err
		}
		env = append(env, name+"="+dir)
	}
	return env, nil
}

// serve starts the built-in server and waits for its first graph.
func (b *bench) serve(ctx context.Context) (*graphclient.Client, error) {
	env, err := b.freshEnv()
	if err != nil {
		return nil, err
	}
	c := graphclient.Open(graphclient.Options{Command: b.augment, Args: []string{"graph-server", b.corpus}, Env: env})
	for err = c.Ready(ctx); err == nil; time.Sleep(10 * time.Millisecond) {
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

func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", cmd, err, stderr.String())
	}
	return strings.TrimSpace(string(out)), nil
}
