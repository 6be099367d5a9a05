// Command breaks measures what the hook and `augment impact` say that an edit broke.
//
//	go run ./bench/breaks [-parts LIST] [-corpora LIST] [-v]
//
// It runs from the repository's root, after `npm ci`. Its parts are:
//
//   - breaking: recall and precision for seeded edits, judged by go/types, tsc and Pyright;
//   - harmless: false alarms for seeded edits that those judges pass;
//   - commits: false alarms for whole commits from the repositories' histories;
//   - arrival: how many findings come with the edit's own event, under the default deadline;
//   - panics: how many of the tests that fail after a seeded panic are listed by impact.
//
// Judging takes most of the time. With BENCH_DIR set, the verdicts are kept there for the next run.
// The part verdicts, which is not run by default, only asks the judges.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"graphside/bench/internal/machine"
)

var (
	parts    = flag.String("parts", "breaking,harmless,commits,arrival,panics", "the `list` of parts to run")
	corpora  = flag.String("corpora", "", "only this `list` of mcp-go, cobra, hono, yaml, flask and rich, or for arrival of small and medium")
	count    = flag.Int("n", 56, "how many cases each part takes from each corpus")
	seedFlag = flag.Uint64("seed", 1, "decides the edits")
	verbose  = flag.Bool("v", false, "print each miss, false line and false alarm")
	binaries = flag.String("bin", "", "measure the programs in this `directory`, and build none")
	shell    = flag.Bool("shell", false, "make even an edit of one file with a shell command")
	pause    = flag.Duration("pause", 2*time.Second, "arrival: the wait before each edit")
	python   = flag.String("python", "python3", "the `program` that parses Python for its judge")
	thorough = flag.Bool("thorough", false, "have Pyright check all files after each edit, not just those that name the definition, and judge harmless edits one by one")
)

type bench struct {
	// store keeps histories and verdicts, and tested runs the product.
	store, tested *machine.Machine
}

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "breaks:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b := &bench{}
	steps, err := b.plan()
	if err != nil {
		return err
	}
	if b.store, err = machine.New(ctx); err != nil {
		return err
	}
	defer b.close()
	for _, step := range steps {
		began := time.Now()
		if err := step(ctx); err != nil {
			return err
		}
		fmt.Printf("(%s)\n\n", time.Since(began).Round(time.Second))
	}
	return nil
}

func (b *bench) close() {
	if b.tested != nil {
		b.tested.Close()
	}
	b.store.Close()
}

// plan returns the parts that the flags ask for, each with its corpora.
func (b *bench) plan() (steps []func(context.Context) error, err error) {
	if flag.NArg() > 0 || *count < 1 {
		return nil, fmt.Errorf("usage: breaks [flags], with -n above 0")
	}
	var repos, withQuickTests []repository
	var timed []string
	names := strings.Split(*corpora, ",")
	if *corpora == "" {
		names = []string{"mcp-go", "cobra", "hono", "yaml", "flask", "rich", "small", "medium"}
	}
	for _, name := range names {
		i := slices.IndexFunc(repositories, func(r repository) bool { return r.name == name })
		switch {
		case slices.Contains(machine.Standard, name):
			timed = append(timed, name)
		case i < 0:
			return nil, fmt.Errorf("there is no corpus %q", name)
		case repositories[i].quickTests:
			withQuickTests = append(withQuickTests, repositories[i])
			fallthrough
		default:
			repos = append(repos, repositories[i])
		}
	}
	all := map[string]func(context.Context) error{
		"verdicts": func(ctx context.Context) error { return b.verdicts(ctx, repos) },
		"breaking": func(ctx context.Context) error { return b.breaking(ctx, repos) },
		"harmless": func(ctx context.Context) error { return b.harmless(ctx, repos) },
		"commits":  func(ctx context.Context) error { return b.commits(ctx, repos) },
		"arrival":  func(ctx context.Context) error { return b.arrival(ctx, timed) },
		"panics":   func(ctx context.Context) error { return b.panics(ctx, withQuickTests) },
	}
	for part := range strings.SplitSeq(*parts, ",") {
		if all[part] == nil {
			return nil, fmt.Errorf("there is no part %q", part)
		}
		steps = append(steps, all[part])
	}
	return steps, nil
}
