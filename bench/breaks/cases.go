package main

import (
	"context"
	"fmt"
	"regexp"

	"graphside/bench/breaks/judge"
	"graphside/bench/breaks/seed"
)

// A trial is an edit with its verdict.
type trial struct {
	seed.Edit
	judge.Verdict
}

// trials are the edits to one repository that its judge confirmed.
type trials struct {
	all []trial
	// texts are the unedited sources, and judged those that the judge read.
	texts  map[string]string
	judged map[string]bool
}

var testFile = regexp.MustCompile(`(^|/)tests/|[._]test\.\w+$`)

// draw seeds edits of some kinds, until enough have the wanted verdict.
func (b *bench) draw(ctx context.Context, r repository, kinds []string, wanted func(judge.Verdict) bool) (t trials, err error) {
	c, err := b.clone(ctx, r, r.revision)
	defer c.remove()
	if err != nil {
		return t, err
	}
	j, err := c.judge(ctx, r.config)
	if err != nil {
		return t, err
	}
	defer j.Close()
	if t.judged, err = kept(b, r, "files", j.Judged); err != nil {
		return t, err
	}
	corpus, err := j.Corpus(func(file string) bool { return t.judged[file] && !testFile.MatchString(file) })
	if err != nil {
		return t, err
	}
	t.texts = corpus.Texts
	if wanted(judge.Verdict{}) && !*thorough {
		if err := b.clearInBatches(r, j, corpus, kinds); err != nil {
			return t, err
		}
	}
	err = corpus.Draw(*seedFlag, kinds, *count, func(e seed.Edit) (bool, error) {
		v, err := kept(b, r, about(e), func() (judge.Verdict, error) { return j.Try(e) })
		if err != nil || !wanted(v) {
			return false, err
		}
		t.all = append(t.all, trial{e, v})
		return true, nil
	})
	return t, err
}

// patient is a deadline that leaves time out of the question.
const patient = "1m"

// play makes each edit in one session, and undoes it once look has seen its block.
func (b *bench) play(ctx context.Context, r repository, t trials, look func(a *agent, e trial, block string) error) error {
	c, err := b.clone(ctx, r, r.revision)
	defer c.remove()
	if err != nil {
		return err
	}
	a, err := b.start(ctx, c, patient)
	if err != nil {
		return err
	}
	for _, e := range t.all {
		block, _, err := a.edit(ctx, e.Texts)
		if err == nil {
			err = look(a, e, block)
		}
		if err == nil {
			_, _, err = a.edit(ctx, judge.Undo(e.Edit, t.texts))
		}
		if err != nil {
			return fmt.Errorf("%s: %s: %w", r.name, e.Edit, err)
		}
	}
	return nil
}

// editable returns the material for edits that no judge will look at.
func editable(ctx context.Context, c clone) (*seed.Corpus, error) {
	j, err := c.judge(ctx, "")
	if err != nil {
		return nil, err
	}
	defer j.Close()
	return j.Corpus(func(file string) bool { return !testFile.MatchString(file) })
}

// verdicts asks the judges all that the other parts will, and needs no product.
func (b *bench) verdicts(ctx context.Context, repos []repository) error {
	for _, r := range repos {
		breaking, err := b.draw(ctx, r, seed.Breaking, judge.Verdict.Breaks)
		if err != nil {
			return err
		}
		harmless, err := b.draw(ctx, r, seed.Harmless, judge.Verdict.Harmless)
		if err == nil && r.quickTests {
			_, _, _, err = b.drawPanics(ctx, r)
		}
		if err != nil {
			return err
		}
		fmt.Printf("%s: %d breaking and %d harmless edits, judged in %d of %d files\n", r.name, len(breaking.all), len(harmless.all), len(breaking.judged), len(breaking.texts))
	}
	return nil
}
