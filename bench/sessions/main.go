// Command sessions replays recorded agent sessions through augment-hook, and scores the blocks by what the
// agents did next. docs/sessions.md has the file's format and the method.
//
//	go run ./bench/sessions -clones 'clones/{owner}/{name}' sessions.jsonl
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"graphside/bench/internal/machine"
)

var (
	clones   = flag.String("clones", "", "find each repository's clone by this `pattern`, which holds {owner} and {name}")
	only     = flag.String("only", "", "replay only the instances whose id holds this `text`")
	blocks   = flag.String("blocks", "", "write each session's blocks to this `file`")
	binaries = flag.String("bin", "", "measure the programs in this `directory`, and build none")
)

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "sessions:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if len(args) != 1 || *clones == "" {
		return errors.New("usage: sessions -clones PATTERN FILE")
	}
	sessions, err := readSessions(args[0])
	if err != nil {
		return err
	}
	if sessions = slices.DeleteFunc(sessions, func(s session) bool { return !strings.Contains(s.Instance, *only) }); len(sessions) == 0 {
		return fmt.Errorf("%s has no session whose instance_id holds %q", args[0], *only)
	}
	log := io.Discard
	if *blocks != "" {
		file, err := os.Create(*blocks)
		if err != nil {
			return err
		}
		defer file.Close()
		log = file
	}
	m, err := machine.New(ctx)
	if err != nil {
		return err
	}
	defer m.Close()
	if err := m.Provide(ctx, *binaries); err != nil {
		return err
	}

	var t table
	for _, group := range byCommit(sessions) {
		err := replay(ctx, m, group, func(s session, blocks []string, c *checkout) error {
			t.add(s, score(s, blocks, c))
			return json.NewEncoder(log).Encode(map[string]any{"instance_id": s.Instance, "agent": s.Agent, "blocks": blocks})
		})
		if err != nil {
			return fmt.Errorf("%s: %w", group[0].Instance, err)
		}
	}
	return t.print(os.Stdout)
}
