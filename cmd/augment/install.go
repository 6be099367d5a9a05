package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"graphside"
	"graphside/internal/harness/guidance"
	"graphside/internal/harness/install"
	"graphside/internal/sidecar"
	"graphside/internal/sidecar/status"
)

const dryRunUsage = "print the diff and change nothing"

func installCommand() *cobra.Command {
	return hostCommand(install.Install, &cobra.Command{
		Use:   "install [HOST...]",
		Short: "Register the hook with coding harnesses",
		Long: `Register the hook and the code-graph skill with each HOST: ` + strings.Join(install.Hosts(), ", ") + `.
With no HOST, register with those that are on PATH or have settings.

Only graphside's own entries are edited, and a HOST that has graphside's plugin gets none.
It ends by saying what will happen in this repository, and what is still needed.
Run it again after moving or upgrading augment.`,
		Example: `  augment install
  augment install claude codex
  augment install --project --dry-run gemini`,
	})
}

func uninstallCommand() *cobra.Command {
	return hostCommand(install.Uninstall, &cobra.Command{
		Use:   "uninstall [HOST...]",
		Short: "Take the hook out of coding harnesses",
		Long: `Remove what install added to each HOST, or to all of them.

A settings file that nothing else changed gets its original bytes back.`,
		Example: `  augment uninstall
  augment uninstall --project claude`,
	})
}

// hostCommand gives c the flags and wiring that install and uninstall share.
func hostCommand(run func(context.Context, []string, install.Options) error, c *cobra.Command) *cobra.Command {
	var (
		project bool
		dir     string
		o       = install.Options{Plugin: graphside.Plugin, StopSidecar: stopOwnSidecar, Outlook: outlook}
	)
	c.ValidArgs, c.Args = install.Hosts(), cobra.ArbitraryArgs
	c.Flags().BoolVar(&project, "project", false, "use the current directory's settings instead of the user's")
	c.Flags().StringVarP(&dir, "directory", "C", ".", "with --project, use `DIR` instead of the current directory")
	c.Flags().BoolVar(&o.FollowLinks, "follow-links", false, "with --project, write through links that leave the project")
	c.Flags().BoolVar(&o.DryRun, "dry-run", false, dryRunUsage)
	c.RunE = func(c *cobra.Command, hosts []string) (err error) {
		if project {
			o.Project = cmp.Or(dir, ".")
		} else if c.Flags().Changed("directory") {
			return errors.New("-C names a project, so it needs --project")
		}
		if o.Guidance, err = guidance.Render(c.Root()); err != nil {
			return err
		}
		o.Out = c.OutOrStdout()
		return run(c.Context(), hosts, o)
	}
	return c
}

func harvestCommand() *cobra.Command {
	o := install.Options{StopSidecar: stopOwnSidecar}
	c := &cobra.Command{
		Use:   "harvest",
		Short: "Copy your CBM's skill, rule and agents into OMP",
		Long: `Copy the skill, rule and agents of your own CBM into OMP's user directory.

"augment install omp" does this too. Run it again after CBM was updated. Files
that CBM installed itself, or that you edited, are kept.`,
		Example: "  augment cbm harvest\n  OMP_PROFILE=work augment cbm harvest --dry-run",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			o.Out = c.OutOrStdout()
			return install.Harvest(c.Context(), o)
		},
	}
	c.Flags().BoolVar(&o.DryRun, "dry-run", false, dryRunUsage)
	return c
}

func outlook(ctx context.Context, dir string) (expect string, needs []string) {
	self, _ := os.Executable() // install has found it already
	return status.Outlook(ctx, self, dir)
}

func stopOwnSidecar(ctx context.Context) error {
	_, err := sidecar.StopAll(ctx)
	return err
}
