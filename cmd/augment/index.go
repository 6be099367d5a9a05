package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"graphside/internal/backend/cbm"
	"graphside/internal/backend/cbm/kept"
	"graphside/internal/base/checkout"
	"graphside/internal/base/config"
	"graphside/internal/base/plain"
	"graphside/internal/harness/install"
	"graphside/internal/lookup"
	"graphside/internal/sidecar"
)

func indexCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "index",
		Short: "Index this repository with CBM, and keep it fresh",
		Long: `Have codebase-memory-mcp (CBM) index this git repository. From then on the sidecar
indexes it again after changes, and indexes each of its worktrees that an agent works in.

Nothing is written into the repository, and no index is ever deleted. The setting
index = never|asked|always says which repositories the sidecar keeps fresh.`,
		Example: "  augment index\n  augment index --forget -C ~/src/shop",
		Args:    cobra.NoArgs,
	}
	where := directoryFlag(c)
	forget := c.Flags().Bool("forget", false, "stop keeping the repository fresh, and leave its index as it is")
	c.RunE = func(c *cobra.Command, _ []string) error {
		self, dir, err := where()
		if err != nil {
			return err
		}
		here, err := kept.CheckoutOf(checkout.Real(dir))
		if err != nil {
			return err
		}
		if *forget {
			return forgetRepository(c, here)
		}
		return indexRepository(c, self, here)
	}
	return c
}

func indexRepository(c *cobra.Command, self string, here kept.Checkout) error {
	if _, err := kept.Read(); err != nil {
		return err // before the long wait
	}
	name, err := indexWithProgress(c, here.Root)
	if err != nil {
		return err
	}
	if _, err := kept.Set(c.Context(), here.Repository, true); err != nil {
		return err
	}
	// A hook never waits for a graph, so the sidecar takes in the new one now.
	if _, err := sidecar.Inspect(c.Context(), self, sidecar.Command{Verb: sidecar.Warm, Lookup: lookup.Lookup{Dir: here.Root}}, progress(c)); err != nil {
		c.PrintErrln("augment: the sidecar has yet to take in the index:", plain.Cut(err.Error(), 400))
	}
	then := "it and its worktrees are kept fresh from now on"
	if settings, _ := config.Load(); settings.Index == config.Never {
		then = "it is not kept fresh while the setting index is never"
	}
	_, err = fmt.Fprintf(c.OutOrStdout(), "%s is indexed as %s; %s\n", plain.Cut(here.Root, 1000), plain.Cut(name, 200), then)
	return err
}

// indexWithProgress repeats the present step, since CBM says nothing until it is done.
func indexWithProgress(c *cobra.Command, root string) (name string, err error) {
	steps := make(chan string)
	go func() {
		defer close(steps)
		name, err = cbm.Index(c.Context(), install.ChooseCBM, root, func(step string) { steps <- step })
	}()
	tick := time.NewTicker(time.Second / 4)
	defer tick.Stop()
	for report, step := progress(c), ""; ; report(step) {
		select {
		case <-tick.C:
		case next, open := <-steps:
			if !open {
				return name, err
			}
			step = next
		}
	}
}

func forgetRepository(c *cobra.Command, here kept.Checkout) error {
	changed, err := kept.Set(c.Context(), here.Repository, false)
	if err != nil {
		return err
	}
	text := "was not on the list of kept repositories"
	if changed {
		text = "is off the list of kept repositories, and its index stays as it is"
	}
	if settings, _ := config.Load(); settings.Index == config.Always {
		text += "; it is still kept fresh while the setting index is always"
	}
	_, err = fmt.Fprintln(c.OutOrStdout(), plain.Cut(here.Root, 1000), text)
	return err
}
