package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"graphside/internal/base/config"
	"graphside/internal/base/worktree"
	"graphside/internal/lookup"
	"graphside/internal/sidecar"
)

func impactCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "impact",
		Short: "List what the working tree's changes break, and the tests that reach them",
		Long: `Compare the working tree with a git revision, staged and untracked files included.
List the changed definitions, the lines that are still broken, and the tests that
reach the change, nearest first, with a command that runs them. Other tests may be
affected too. The exit status is 0 whatever is found.`,
		Example: "  augment impact\n  augment impact --base main --format mermaid\n  augment impact --json",
		Args:    cobra.NoArgs,
	}
	where, asJSON, format := directoryFlag(c), jsonFlag(c), formatFlag(c)
	base := c.Flags().String("base", "HEAD", "compare with the revision `REV`")
	all := c.Flags().Bool("all", false, "print the whole lists, however long")
	c.RunE = func(c *cobra.Command, _ []string) error {
		self, dir, err := where()
		if err != nil {
			return err
		}
		settings := loadSettings(c)
		q := sidecar.Command{Verb: sidecar.Impact, Lookup: lookup.Lookup{Dir: dir}, Include: settings.Include, Exclude: settings.Exclude, Budget: config.MaxBudget}
		if *all {
			q.Budget = math.MaxInt32
		}
		if err := format(&q); err != nil {
			return err
		}
		if q.Base, err = worktree.Resolve(c.Context(), dir, *base); err != nil {
			return err
		}
		a, err := sidecar.Assess(c.Context(), self, q, progress(c))
		if err != nil {
			return err
		} else if *asJSON {
			return printJSON(c, a)
		}
		fmt.Fprintln(c.OutOrStdout(), a.Text)
		return nil
	}
	return c
}
