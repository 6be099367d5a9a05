package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"graphside/bench/breaks/judge"
	"graphside/bench/breaks/seed"
	"graphside/bench/internal/machine"
)

// An arrival says when the finding of a breaking edit came. One that is neither prompt nor late was lost.
type arrival struct {
	prompt, late bool
	took         time.Duration
}

func (b *bench) arrival(ctx context.Context, corpora []string) error {
	var t table[arrival]
	for _, name := range corpora {
		if err := b.timeEdits(ctx, name, &t); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	t.print("Arrival\twith the edit\twith a later event\tlost\thook: median\tp90", func(all []arrival) []any {
		var times []time.Duration
		for _, a := range all {
			times = append(times, a.took.Round(time.Millisecond))
		}
		prompt, late := sum(all, func(a arrival) int { return one(a.prompt) }), sum(all, func(a arrival) int { return one(a.late) })
		return []any{share(prompt, len(all)), late, len(all) - prompt - late, machine.Percentile(times, 50), machine.Percentile(times, 90)}
	})
	return nil
}

func (b *bench) timeEdits(ctx context.Context, name string, t *table[arrival]) error {
	c, err := b.commitCopy(ctx, name)
	defer c.remove()
	if err != nil {
		return err
	}
	corpus, err := editable(ctx, c)
	if err != nil {
		return err
	}
	a, err := b.start(ctx, c, "")
	if err != nil {
		return err
	}
	return corpus.Draw(*seedFlag, seed.Breaking, *count, func(e seed.Edit) (bool, error) {
		time.Sleep(*pause)
		outcome, breaks, err := a.timeEdit(ctx, e)
		if err != nil {
			return false, err
		}
		if breaks {
			t.add(outcome, name)
		}
		if *verbose && breaks && !outcome.prompt {
			fmt.Printf("%s: %s: came later: %t\n", name, e, outcome.late)
		}
		_, _, err = a.edit(ctx, judge.Undo(e, corpus.Texts))
		return breaks, err
	})
}

// laterEvents is how many events, a second apart, a finding may miss before it counts as lost.
const laterEvents = 10

// timeEdit makes an edit. If the hook is silent, impact says whether there is a finding to wait for.
func (a *agent) timeEdit(ctx context.Context, e seed.Edit) (outcome arrival, breaks bool, err error) {
	block, took, err := a.edit(ctx, e.Texts)
	if outcome = (arrival{prompt: block != "", took: took}); err != nil || outcome.prompt {
		return outcome, true, err
	}
	answer, err := a.impact(ctx)
	if err != nil {
		return outcome, false, err
	}
	breaks = len(answer.Broken) > 0
	for range laterEvents {
		time.Sleep(time.Second)
		block, _, err = a.run(ctx, "date", func() error { return nil })
		if outcome.late = block != ""; err != nil || outcome.late || !breaks {
			break
		}
	}
	return outcome, breaks || outcome.late, err
}

// commitCopy makes a git repository of a corpus, which the caller removes.
func (b *bench) commitCopy(ctx context.Context, name string) (clone, error) {
	root, err := b.store.Corpus(ctx, name)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(b.store.Dir, "copy")
	if err != nil {
		return "", err
	}
	c := clone(dir)
	err = errors.Join(os.CopyFS(dir, os.DirFS(root)), c.download(ctx))
	for _, args := range [][]string{
		{"init", "--quiet"}, {"add", "--all"},
		{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "--quiet", "--no-gpg-sign", "-m", "Corpus"},
	} {
		if err == nil {
			_, err = c.git(ctx, args...)
		}
	}
	return c, err
}
