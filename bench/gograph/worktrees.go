package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"graphside/bench/internal/machine"
)

// searchWorktrees searches n worktrees of the corpus at once, and then removes them.
func (b *bench) searchWorktrees(ctx context.Context, n int) error {
	dir, err := os.MkdirTemp(b.Dir, "worktrees")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	clone := filepath.Join(dir, "clone")
	git := func(args ...string) error {
		_, err := machine.Output(b.Command(ctx, "git", append([]string{"-C", clone, "-c", "user.name=bench", "-c", "user.email=bench@example.com"}, args...)...))
		return err
	}
	err = errors.Join(os.CopyFS(clone, os.DirFS(b.corpus)), git("init"), git("add", "."), git("commit", "-qm", "corpus"))
	var trees []string
	for i := range n {
		trees = append(trees, filepath.Join(dir, fmt.Sprint("tree", i)))
		err = errors.Join(err, git("worktree", "add", trees[i]))
	}
	if err != nil {
		return err
	}
	pid, err := b.Restart(ctx)
	if err != nil {
		return err
	}

	began := time.Now()
	peak, err := peakDuring(pid, func() error {
		var searches errgroup.Group
		for _, tree := range trees {
			searches.Go(func() error {
				block, err := machine.Output(b.Augment(ctx, "glob", "-C", tree, "**/*.go"))
				if err == nil && block == "" {
					err = errors.New("a search got no block")
				}
				return err
			})
		}
		return searches.Wait()
	})
	if err != nil {
		return err
	}
	fmt.Printf("%d worktrees of %s answered in %.1f s, with a peak of %.0f MB\n", n, b.project(), time.Since(began).Seconds(), peak)
	err = b.reportHeld(ctx, pid, "in service")
	for _, tree := range trees {
		err = errors.Join(err, git("worktree", "remove", tree))
	}
	return errors.Join(err, b.reportHeld(ctx, pid, "once removed"))
}

func (b *bench) reportHeld(ctx context.Context, pid int, when string) error {
	time.Sleep(machine.Settle)
	s, err := b.Status(ctx)
	megabytes, processes := machine.Resident(pid)
	fmt.Printf("%s: %d projects, %d processes, %.0f MB\n", when, s.Projects, processes, megabytes)
	return err
}
