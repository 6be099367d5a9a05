package main

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"strings"

	"graphside/bench/breaks/judge"
	"graphside/bench/internal/machine"
)

var sourcesIn = map[string][]string{"Go": {"*.go"}, "TypeScript": {"*.ts", "*.tsx"}, "Python": {"*.py"}}

// A replay is the outcome of one commit.
type replay struct {
	alarm
	// confirmed says that the judge has a new error on one of the block's lines, and wholly that it has one on each.
	confirmed, wholly bool
}

func (b *bench) commits(ctx context.Context, repos []repository) error {
	var t table[replay]
	for _, r := range repos {
		if err := b.replayHistory(ctx, r, &t); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	t.print("Commits\tfalse alarms\twith a sure line\tconfirmed by the judge\ton every line", func(all []replay) []any {
		return []any{
			share(sum(all, func(r replay) int { return one(r.raised && !r.confirmed) }), len(all)),
			sum(all, func(r replay) int { return one(r.sure && !r.confirmed) }),
			sum(all, func(r replay) int { return one(r.confirmed) }),
			sum(all, func(r replay) int { return one(r.wholly) }),
		}
	})
	return nil
}

// replayHistory takes the latest commits that change source and are no merges, from the oldest on.
func (b *bench) replayHistory(ctx context.Context, r repository, t *table[replay]) error {
	c, err := b.clone(ctx, r, r.revision)
	defer c.remove()
	if err != nil {
		return err
	}
	list := []string{"rev-list", "--min-parents=1", "--no-merges", "--reverse", "-n", strconv.Itoa(*count), r.revision, "--"}
	commits, err := c.git(ctx, append(list, sourcesIn[r.language]...)...)
	if err != nil {
		return err
	}
	a, err := b.start(ctx, c, patient)
	if err != nil {
		return err
	}
	for commit := range strings.FieldsSeq(commits) {
		block, err := a.apply(ctx, commit)
		if err != nil {
			return err
		}
		outcome := replay{alarm: alarmOf(block)}
		if outcome.raised {
			faults, err := kept(b, r, commit, func() ([]judge.Fault, error) { return b.faultsOf(ctx, r, commit) })
			unconfirmed, details := parseBlock(block).printed, []string{block}
			if ctx.Err() != nil {
				return err
			} else if err != nil { // an old configuration may not suit the judge
				details = append(details, "counted as false, since the judge failed: "+err.Error())
			}
			for _, f := range faults {
				if unconfirmed[f.Place] {
					outcome.confirmed, details = true, append(details, fmt.Sprintf("confirmed %s: %s", f.Place, f.Message))
					delete(unconfirmed, f.Place)
				}
			}
			outcome.wholly = outcome.confirmed && len(unconfirmed) == 0
			explain(fmt.Sprintf("%s: commit %.10s; unconfirmed lines: %v", r.name, commit, unconfirmed.sorted()), details...)
		}
		t.add(outcome, r.rows()...)
	}
	return nil
}

// apply goes to a commit's parent, and returns the block of a command that makes the commit's changes there.
func (a *agent) apply(ctx context.Context, commit string) (block string, err error) {
	patch, err := a.command(ctx, "git", "diff", "--binary", commit+"^", commit).Output()
	if err != nil {
		return "", err
	}
	if _, _, err := a.run(ctx, "git checkout "+commit+"^", func() error { return a.checkOut(ctx, commit+"^") }); err != nil {
		return "", err
	}
	if err := a.warm(ctx); err != nil {
		return "", err
	}
	block, _, err = a.run(ctx, "git apply change.patch", func() error {
		cmd := a.command(ctx, "git", "apply")
		cmd.Stdin = bytes.NewReader(patch)
		if _, err := machine.Output(cmd); err != nil {
			return err
		}
		return a.download(ctx)
	})
	return block, err
}

// faultsOf returns the errors that a commit has, and its parent has not.
func (b *bench) faultsOf(ctx context.Context, r repository, commit string) ([]judge.Fault, error) {
	before, err := b.checkAll(ctx, r, commit+"^")
	if err != nil {
		return nil, err
	}
	after, err := b.checkAll(ctx, r, commit)
	return after.Since(before), err
}

func (b *bench) checkAll(ctx context.Context, r repository, revision string) (judge.State, error) {
	c, err := b.clone(ctx, r, revision)
	defer c.remove()
	if err != nil {
		return judge.State{}, err
	}
	j, err := c.judge(ctx, r.config)
	if err != nil {
		return judge.State{}, err
	}
	defer j.Close()
	return j.CheckAll()
}
