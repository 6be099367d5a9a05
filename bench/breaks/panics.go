package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"

	"graphside/bench/breaks/judge"
	"graphside/bench/breaks/seed"
)

// A selection compares the tests that impact lists for a panic with those that fail.
type selection struct{ failing, found, listed, suite int }

func (b *bench) panics(ctx context.Context, repos []repository) error {
	var t table[selection]
	for _, r := range repos {
		trials, failing, suite, err := b.drawPanics(ctx, r)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		err = b.play(ctx, r, trials, func(a *agent, e trial, _ string) error {
			answer, err := a.impact(ctx)
			listed := map[judge.Test]bool{}
			for _, test := range answer.Tests {
				listed[judge.Test{Dir: path.Dir(test.File), Name: test.Name}] = true
			}
			var missed []judge.Test
			fail := failing[e.String()]
			for _, test := range fail {
				if !listed[test] {
					missed = append(missed, test)
				}
			}
			if t.add(selection{len(fail), len(fail) - len(missed), len(listed), suite}, r.name); *verbose && len(missed) > 0 {
				explain(r.name+": "+e.String(), fmt.Sprintf("missed %d of %d, such as %v", len(missed), len(fail), missed[:min(len(missed), 3)]))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	t.print("Panics\tfunctions\twholly found\tfailing tests listed\tlisted that do not fail\tmedian failing\tmedian listed\tin the suite", panicsRow)
	return nil
}

func panicsRow(all []selection) []any {
	var total selection
	var whole int
	var failing, listed []int
	for _, s := range all {
		total = selection{total.failing + s.failing, total.found + s.found, total.listed + s.listed, s.suite}
		whole, failing, listed = whole+one(s.found == s.failing), append(failing, s.failing), append(listed, s.listed)
	}
	return []any{
		len(all), whole, share(total.found, total.failing), share(total.listed-total.found, total.listed),
		median(failing), median(listed), total.suite,
	}
}

// drawPanics seeds panics in functions that some test runs. It returns the tests that fail for each, and how many pass without.
func (b *bench) drawPanics(ctx context.Context, r repository) (t trials, failing map[string][]judge.Test, passing int, err error) {
	c, err := b.clone(ctx, r, r.revision)
	defer c.remove()
	if err != nil {
		return t, nil, 0, err
	}
	scratch, err := os.MkdirTemp(b.store.Dir, "tests")
	if err != nil {
		return t, nil, 0, err
	}
	defer os.RemoveAll(scratch)
	suite := judge.Suite{Root: string(c), Scratch: scratch}
	coverage, coverErr := kept(b, r, "coverage", func() (judge.Coverage, error) { return suite.Cover(ctx) })
	corpus, err := editable(ctx, c)
	if err = errors.Join(coverErr, err); err != nil {
		return t, nil, 0, err
	}
	t.texts, failing = corpus.Texts, map[string][]judge.Test{}
	err = corpus.Draw(*seedFlag, []string{seed.Panic}, *count, func(e seed.Edit) (bool, error) {
		tests, err := kept(b, r, e.Texts, func() ([]judge.Test, error) {
			writeErr := judge.Write(suite.Root, e.Texts)
			tests, err := suite.Failing(ctx, coverage.Running(e.Target, t.texts[e.Target.File]))
			return tests, errors.Join(writeErr, err, judge.Write(suite.Root, judge.Undo(e, t.texts)))
		})
		if len(tests) > 0 {
			t.all, failing[e.String()] = append(t.all, trial{Edit: e}), tests
		}
		return len(tests) > 0, err
	})
	return t, failing, len(coverage), err
}
