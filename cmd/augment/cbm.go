package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"graphside/internal/backend/cbm/managed"
	"graphside/internal/backend/cbm/release"
	"graphside/internal/harness/install"
)

func cbmCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "cbm",
		Short: "Manage a verified copy of codebase-memory-mcp",
		Long: `Manage a copy of codebase-memory-mcp (CBM) in your data directory.

A download is checked against the release's checksums.txt and seen to run before it
replaces the old copy. augment uses a pinned copy first, then the CBM that your own MCP
entry runs, one on PATH, one in ~/.local/bin, and last the managed copy. A CBM from
elsewhere is never touched.

` + release.EnvURL + ` replaces the address that releases are downloaded from.`,
		Example: "  augment cbm install\n  augment cbm pin 0.10.8",
		// Without these, cobra would answer a mistyped subcommand with help and success.
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	c.AddCommand(
		storeCommand(&cobra.Command{
			Use:     "install [VERSION]",
			Short:   "Download the newest CBM, or VERSION",
			Long:    "Download the newest CBM, or VERSION. Without VERSION, a managed copy that is already there is kept.",
			Example: "  augment cbm install\n  augment cbm install 0.10.8",
			Args:    cobra.MaximumNArgs(1),
		}, (*managed.Store).Install),
		storeCommand(&cobra.Command{
			Use:     "update",
			Short:   "Replace the managed CBM with the newest",
			Long:    "Replace the managed CBM with the newest release, unless it is pinned. If anything fails, the old copy stays.",
			Example: "  augment cbm update",
			Args:    cobra.NoArgs,
		}, func(s *managed.Store, ctx context.Context, _ string) error { return s.Update(ctx) }),
		storeCommand(&cobra.Command{
			Use:     "pin [VERSION]",
			Short:   "Hold the managed CBM at a version, and prefer it to any other",
			Long:    "Hold the managed CBM at its version, or at VERSION, downloading it if need be.\nA pinned copy wins over PATH and ~/.local/bin.",
			Example: "  augment cbm pin\n  augment cbm pin 0.10.8",
			Args:    cobra.MaximumNArgs(1),
		}, (*managed.Store).Pin),
		storeCommand(&cobra.Command{
			Use:     "unpin",
			Short:   "Lift the pin",
			Long:    "Lift the pin. The managed copy stays, can be updated, and yields to a CBM on PATH or in ~/.local/bin.",
			Example: "  augment cbm unpin",
			Args:    cobra.NoArgs,
		}, func(s *managed.Store, _ context.Context, _ string) error { return s.Unpin() }),
		storeCommand(&cobra.Command{
			Use:     "uninstall",
			Short:   "Remove the managed CBM",
			Long:    "Remove the managed CBM and its pin. CBM's indexes, and any other copy of CBM, stay.",
			Example: "  augment cbm uninstall",
			Args:    cobra.NoArgs,
		}, func(s *managed.Store, _ context.Context, _ string) error { return s.Uninstall() }),
		harvestCommand(),
	)
	return c
}

// storeCommand makes c apply act to the managed copy, with its optional VERSION, and report the outcome.
func storeCommand(c *cobra.Command, act func(*managed.Store, context.Context, string) error) *cobra.Command {
	c.ValidArgsFunction = cobra.NoFileCompletions
	c.RunE = func(c *cobra.Command, args []string) error {
		store, err := managed.Open(release.NewBar(c.ErrOrStderr()))
		if err != nil {
			return err
		}
		defer store.Close()
		if err := act(store, c.Context(), append(args, "")[0]); err != nil {
			return err
		}
		used, declaredIn, _ := install.ChooseCBM() // there need not be one
		fmt.Fprint(c.OutOrStdout(), store.Report(used, declaredIn))
		return install.FollowCBM(c.Context(), install.Options{Out: c.OutOrStdout()})
	}
	return c
}
