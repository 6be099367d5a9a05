// Ranking judges the mirror's order and callers against go/types and the TypeScript compiler,
// and measures what the mirror costs. From the repository's root:
//
//	CBM_BIN=/path/to/codebase-memory-mcp go run ./bench/ranking CORPUS...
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

	"graphside/bench/internal/machine"
	"graphside/internal/graph"
)

var (
	accuracy = flag.Bool("accuracy", true, "judge against the compiler")
	speed    = flag.Bool("speed", true, "measure loading, memory, the cache and lookups")
	truths   = flag.String("truths", "", "keep the compilers' answers in this `directory`, by the corpus's name, and reuse them")
	misses   = flag.Bool("misses", false, "list each disagreement with the compiler on stderr")
)

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "ranking:", err)
		os.Exit(1)
	}
}

func run(corpora []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	m, err := machine.New(ctx)
	if err != nil {
		return err
	}
	defer m.Close()
	if m.CBM == "" || len(corpora) == 0 {
		return errors.New("set CBM_BIN to CBM's executable, and name some Go or TypeScript corpora")
	}
	for _, corpus := range corpora {
		w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		err := measure(ctx, w, m, corpus)
		fmt.Fprintln(w)
		if err = errors.Join(err, w.Flush()); err != nil {
			return fmt.Errorf("%s: %w", corpus, err)
		}
	}
	return nil
}

func measure(ctx context.Context, w io.Writer, m *machine.Machine, corpus string) error {
	root, err := m.Corpus(ctx, corpus)
	if err != nil {
		return err
	}
	ext, err := mainExtension(root)
	if err != nil {
		return err
	}
	index, err := m.Index(ctx, root)
	if err != nil {
		return err
	}
	defer index.Close()
	s := &server{index, root}

	first, err := s.load(ctx, nil)
	if err != nil {
		return err
	}
	all, err := first.Match(ctx, graph.Filter{Limit: math.MaxInt})
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s\t%d symbols, through CBM %s\n", filepath.Base(root), all.Total, s.Info().Version)
	if *speed {
		if err := reportSpeed(ctx, w, s, first, all.Top, ext); err != nil {
			return err
		}
	}
	if !*accuracy {
		return nil
	}
	t, err := truthOf(ctx, root, ext, *truths)
	if err != nil {
		return err
	}
	log := io.Discard
	if *misses {
		log = os.Stderr
	}
	return reportAccuracy(ctx, w, newJudge(first, all.Top, t, log), root, all.Top)
}

func reportSpeed(ctx context.Context, w io.Writer, s *server, first load, all []graph.Symbol, ext string) error {
	fmt.Fprintf(w, "first load\t%v, with at most %d MB of heap\n", first.took.Round(10*time.Millisecond), first.peak/megabyte)
	if s.Took > 0 {
		fmt.Fprintf(w, "indexing\t%v, of which the first load is %.2f\n", s.Took.Round(10*time.Millisecond), float64(first.took)/float64(s.Took))
	}
	again, err := s.load(ctx, first.Memo())
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "refresh with no file changed\t%v\n", again.took.Round(10*time.Millisecond))
	if err := reportCache(w, first.Mirror); err != nil {
		return err
	}
	return reportLookups(ctx, w, first.Mirror, all, ext)
}

func reportAccuracy(ctx context.Context, w io.Writer, j *judge, root string, all []graph.Symbol) error {
	judged := j.onlyJudged(all)
	fmt.Fprintf(w, "judged\t%d symbols in %d files\n", len(judged), len(j.judged))
	for i, questions := range [][]question{commonWords(judged), directories(root, judged)} {
		if len(questions) == 0 {
			continue
		}
		ranked, raw, err := j.agreement(ctx, questions)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "agreement, %d %s\t%.3f (by raw degree %.3f)\n", len(questions), [...]string{"greps", "globs"}[i], ranked, raw)
	}
	t, err := j.callers(ctx, all)
	fmt.Fprintf(w, "sure callers confirmed\t%s\n", percent(t.sureConfirmed, t.sure))
	fmt.Fprintf(w, "true callers marked sure\t%s\n", percent(t.found, t.truly))
	fmt.Fprintf(w, "doubtful callers confirmed\t%s\n", percent(t.doubtfulConfirmed, t.doubtful))
	return err
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.1f%% of %d", 100*float64(part)/float64(max(whole, 1)), whole)
}
