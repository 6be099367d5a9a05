// Command harvest regenerates the skills, rules, agents and constants that
// graphside derives from CBM and from augment, and checks them for drift.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"graphside/internal/backend/cbm/release"
)

const (
	exitDrift  = 1
	exitFailed = 2
)

var errDrift = errors.New("drift")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := rootCommand().ExecuteContext(ctx)
	stop()
	switch {
	case errors.Is(err, errDrift):
		os.Exit(exitDrift)
	case err != nil:
		fmt.Fprintln(os.Stderr, "harvest:", err)
		os.Exit(exitFailed)
	}
}

func rootCommand() *cobra.Command {
	var o options
	root := &cobra.Command{
		Use:   "harvest",
		Short: "Regenerate skills/, rules/, agents/, generated/ and harvest.json",
		Long: `Regenerate skills/, rules/, agents/, generated/ and harvest.json, by running the
installers of codebase-memory-mcp (CBM) and of augment in a scratch HOME.

Without a flag it uses the CBM that augment would, and skips CBM if there is none.
` + release.EnvURL + ` replaces the address that releases are downloaded from.`,
		Example:           "  harvest\n  harvest --graph ~/.local/bin/codebase-memory-mcp\n  harvest --latest",
		Args:              cobra.NoArgs,
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE:              func(cmd *cobra.Command, _ []string) error { return o.regenerate(cmd) },
	}
	root.AddCommand(&cobra.Command{
		Use:   "check",
		Short: "Fail if an output is not what harvest would write",
		Long: `Fail if an output is not what harvest would write. It changes nothing.

Without a flag it runs nothing, and compares each file with its digest in harvest.json.
With --graph, --pinned or --latest it harvests afresh and compares with that.

Exit status: 0 clean, 1 drift, 2 could not check.`,
		Example: "  harvest check\n  harvest check --pinned",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.check(cmd) },
	})
	flags := root.PersistentFlags()
	flags.StringVar(&o.graph, "graph", "", "harvest the CBM executable at `PATH`")
	flags.BoolVar(&o.pinned, "pinned", false, "download and harvest the release that harvest.json locks")
	flags.BoolVar(&o.latest, "latest", false, "download and harvest the newest release")
	flags.StringVar(&o.root, "root", "", "the `DIR` of the outputs (default: the nearest with a harvest.json, else this one)")
	root.MarkFlagsMutuallyExclusive("graph", "pinned", "latest")
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		// An unset shell variable must not quietly turn the full check into the weaker one.
		for _, name := range []string{"graph", "root"} {
			if f := flags.Lookup(name); f.Changed && f.Value.String() == "" {
				return fmt.Errorf("--%s is empty", name)
			}
		}
		return nil
	}
	return root
}
