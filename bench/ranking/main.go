// Ranking judges the backends against go/types, tsc, Pyright and javac, and measures what they cost.
// From the repository's root:
//
//	go run ./bench/ranking [flags] CORPUS...
//
// It takes the built-in backend of each corpus's main language, and CBM too if CBM_BIN names it. Java needs CBM.
// A corpus is small, medium, large, go:MODULE@VERSION, npm:PACKAGE@VERSION, git:URL@REV or a directory.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"text/tabwriter"
	"time"

	"graphside/bench/internal/edits"
	"graphside/bench/internal/machine"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

var (
	accuracy = flag.Bool("accuracy", true, "judge against the compiler")
	speed    = flag.Bool("speed", true, "measure the first answer, memory, the cache and lookups")
	builtin  = flag.Bool("builtin", true, "take the built-in backend; without it, only CBM")
	steps    = flag.Int("edits", 100, "how many edits to replay")
	kind     = flag.String("kind", "", "replay only this `kind` of edit")
	truths   = flag.String("truths", "", "keep the compilers' answers in this `directory`, by the corpus's name, and reuse them")
	misses   = flag.Bool("misses", false, "list each disagreement with the compiler on stderr")
	python   = flag.String("python", "python3", "the `program` that parses Python for its judge, of version 3.12 or later")
)

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "ranking:", err)
		os.Exit(1)
	}
}

func run(corpora []string) error {
	if len(corpora) == 0 {
		return errors.New("name some Go, TypeScript, JavaScript, Python or Java corpora")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	m, err := machine.New(ctx)
	if err != nil {
		return err
	}
	defer m.Close()
	if !*builtin && m.CBM == "" {
		return errors.New("with -builtin=false, set CBM_BIN to CBM's executable")
	}
	for _, name := range corpora {
		w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		err := measure(ctx, w, m, name)
		fmt.Fprintln(w)
		if err = errors.Join(err, w.Flush()); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

type corpus struct {
	machine.Sources
	// Both are empty without -accuracy, and only the second has fields.
	truth, withFields truth
}

func (c corpus) name() string { return filepath.Base(c.Root) }

func measure(ctx context.Context, w io.Writer, m *machine.Machine, name string) error {
	root, err := m.Corpus(ctx, name)
	if err != nil {
		return err
	}
	var c corpus
	if c.Sources, err = machine.SourcesOf(ctx, root); err != nil {
		return err
	}
	if c.Family == language.FamilyJVM && m.CBM == "" {
		return errors.New("for Java, set CBM_BIN to CBM's executable")
	}
	if *accuracy {
		if c.withFields, err = truthOf(ctx, c.Sources, *truths); err != nil {
			return err
		}
		c.truth = c.withFields.withoutFields()
	}
	var took time.Duration
	if *builtin && c.Family != language.FamilyJVM {
		if took, err = c.measureBuiltin(ctx, w, m); err != nil {
			return err
		}
	}
	if m.CBM == "" || !*speed && !*accuracy {
		return nil
	}
	return c.measureCBM(ctx, w, m, took)
}

// measureBuiltin reports on the built-in backend, and returns its time to the first answer.
func (c corpus) measureBuiltin(ctx context.Context, w io.Writer, m *machine.Machine) (time.Duration, error) {
	err := m.Build(ctx)
	if err == nil && c.Family == language.FamilyJS {
		err = m.BuildTypeScript(ctx)
	}
	if err != nil {
		return 0, err
	}
	b, err := buildIn(ctx, m, c.Sources)
	if err != nil {
		return 0, err
	}
	all, err := b.Match(ctx, graph.Filter{Limit: math.MaxInt})
	if err != nil {
		return 0, err
	}
	fmt.Fprintf(w, "%s\t%d symbols, through the built-in backend for %s\n", c.name(), all.Total, b.Project().Language)
	if *speed {
		fmt.Fprintf(w, "first answer\t%v\n", rounded(b.took))
		fmt.Fprintf(w, "peak of the build process\t%.0f MB\n", b.peak)
		if err := reportMirror(ctx, w, b.Mirror, all.Top, c.Extension()); err != nil {
			return 0, err
		}
		if err := c.timeRefs(ctx, w, m, b, all.Top); err != nil {
			return 0, err
		}
	}
	if *accuracy {
		if err := newJudge(b, all.Top, c.truth, missLog()).reportAgreement(ctx, w, c, all.Top, false); err != nil {
			return 0, err
		}
		compareReferences(b.facts, c.truth).report(w, missLog(), c.Root)
		if err := c.reportAccounting(ctx, w, b.Mirror, c.withFields); err != nil {
			return 0, err
		}
	}
	if *steps > 0 {
		err = edits.Replay(ctx, w, m, c.Sources, *steps, *kind)
	}
	return b.took, err
}

func missLog() io.Writer {
	if *misses {
		return os.Stderr
	}
	return io.Discard
}

func rounded(d time.Duration) time.Duration { return d.Round(10 * time.Millisecond) }

// percent rounds down, so that a share just short of a target never reads as the target.
func percent(part, whole int) string {
	return fmt.Sprintf("%.2f%% of %d", float64(10_000*part/max(whole, 1))/100, whole)
}

// percentUp is for a share that should be small.
func percentUp(part, whole int) string {
	return fmt.Sprintf("%.2f%% of %d", math.Ceil(10_000*float64(part)/float64(max(whole, 1)))/100, whole)
}
