// Package edits replays seeded edits in a copy of a corpus, each followed at once by a search
// through the hook, and measures the time to a true answer.
package edits

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"graphside/bench/internal/machine"
	"graphside/internal/base/language"
)

// A step is an edit, a search, and what a true block says.
type step struct {
	kind string
	// texts holds the new content of each file.
	texts map[string]string
	// The search is for names, in dir.
	dir   string
	names []string
	rows  []*regexp.Regexp
}

// An editor makes up the steps of one language. Each directory gets a probe, a function that
// only the edits call, so that its in-degree is known.
type editor interface {
	// kinds returns the kinds of edit, each as often as its share of a run.
	kinds() []string
	plantProbes() error
	// try picks a function at random, and edits it if the kind suits it.
	try(kind string) (s step, ok bool)
}

// Replay makes some edits, of one kind or else of all, with the default deadline. The machine's
// programs must be built. The report's columns are separated by tabs.
func Replay(ctx context.Context, w io.Writer, m *machine.Machine, corpus machine.Sources, steps int, only string) error {
	p := player{Machine: *m, Sources: corpus}
	p.Env, p.Root = append(slices.Clone(m.Env), "AUGMENT_GRAPH=builtin"), filepath.Join(m.Path("edited"), filepath.Base(corpus.Root))
	defer os.RemoveAll(m.Path("edited"))
	defer func() { _ = m.Augment(context.Background(), "stop").Run() }() // it may never have started
	if err := errors.Join(os.RemoveAll(p.Root), os.CopyFS(p.Root, os.DirFS(corpus.Root))); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 0))
	t, err := p.survey(ctx, random)
	if err != nil {
		return err
	}
	var e editor = goEditor{t}
	if corpus.Family != language.FamilyGo {
		e = newScriptEditor(t)
	}
	if only != "" && !slices.Contains(e.kinds(), only) {
		return fmt.Errorf("the kinds of edit in this language are %q", slices.Compact(e.kinds()))
	}
	if err := e.plantProbes(); err != nil {
		return err
	}
	rebuild, err := p.build(ctx)
	if err != nil {
		return err
	}
	time.Sleep(machine.Settle)

	times, current := map[string][]time.Duration{}, map[string]int{}
	for range steps {
		s, err := next(e, cmp.Or(only, e.kinds()[random.IntN(len(e.kinds()))]))
		if err != nil {
			return err
		}
		took, atOnce, err := p.play(ctx, s)
		if err != nil {
			return err
		}
		for _, kind := range []string{s.kind, "all"} {
			if times[kind] = append(times[kind], took); atOnce {
				current[kind]++
			}
		}
	}
	report(w, times, current, rebuild)
	return nil
}

func next(e editor, kind string) (step, error) {
	const tries = 10_000
	for range tries {
		if s, ok := e.try(kind); ok {
			return s, nil
		}
	}
	return step{}, fmt.Errorf("the corpus has no function for an edit of the kind %s", kind)
}

func report(w io.Writer, times map[string][]time.Duration, current map[string]int, rebuild time.Duration) {
	for _, kind := range slices.Sorted(maps.Keys(times)) {
		t := times[kind]
		fmt.Fprintf(w, "edit to a true answer: %s\tmedian %d ms, p95 %d ms, slowest %d ms; %d of %d current at the next search\n", kind,
			machine.Percentile(t, 50).Milliseconds(), machine.Percentile(t, 95).Milliseconds(), slices.Max(t).Milliseconds(), current[kind], len(t))
	}
	fmt.Fprintf(w, "a full build\t%.1f times the median\n", float64(rebuild)/float64(machine.Percentile(times["all"], 50)))
}
