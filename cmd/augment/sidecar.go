package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"graphside/internal/base/plain"
	"graphside/internal/lookup"
	"graphside/internal/sidecar"
	"graphside/internal/sidecar/status"
)

func statusCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "status",
		Short: "Say why blocks appear or do not, and how to mend that",
		Long: `Show the graph and project for this directory, each harness, what the hooks have
done, and the fix for whatever is wrong. It waits up to 10 s for the graph.`,
		Example: "  augment status\n  augment status --json -C ~/src/shop",
		Args:    cobra.NoArgs,
	}
	where, asJSON := directoryFlag(c), jsonFlag(c)
	c.RunE = func(c *cobra.Command, _ []string) error {
		self, dir, err := where()
		if err != nil {
			return err
		}
		s := status.Gather(c.Context(), self, c.Root().Version, dir, progress(c))
		if *asJSON {
			return printJSON(c, s)
		}
		_, err = fmt.Fprint(c.OutOrStdout(), s)
		return err
	}
	return c
}

func warmCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "warm",
		Short:   "Wait until this directory's projects answer at their best",
		Long:    "Start the sidecar, and wait until it has mirrored the current graph of each project here.",
		Example: "  augment warm\n  augment warm -C ~/src/shop",
		Args:    cobra.NoArgs,
	}
	where := directoryFlag(c)
	c.RunE = func(c *cobra.Command, _ []string) error {
		self, dir, err := where()
		if err != nil {
			return err
		}
		r, err := sidecar.Inspect(c.Context(), self, sidecar.Command{Verb: sidecar.Warm, Lookup: lookup.Lookup{Dir: dir}}, progress(c))
		if err != nil {
			return err
		}
		return printWarmed(c, r)
	}
	return c
}

// printWarmed fails if no project answers. Otherwise what is wrong with the others is a warning.
func printWarmed(c *cobra.Command, r sidecar.Report) error {
	if !r.Ready && len(r.Problems) > 0 {
		return &r.Problems[0]
	}
	for _, p := range r.Covering {
		if !p.Ready {
			c.PrintErrf("augment: %s is not ready on the %s; augment status says why\n", plain.Cut(p.Name, 200), p.Describe())
		} else if _, err := fmt.Fprintf(c.OutOrStdout(), "%s is ready on the %s: %s\n", plain.Cut(p.Name, 200), p.Describe(), status.Freshness(p)); err != nil {
			return err
		}
	}
	return nil
}

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "serve",
		Short:   "Run the sidecar in the foreground",
		Long:    "Run the sidecar until it is stopped or idle. The first hook or query starts one by itself.",
		Example: "  augment serve\n  AUGMENT_IDLE=8h augment serve",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			why, err := sidecar.Run(c.Context(), self)
			if err == nil {
				c.PrintErrln("augment: the sidecar has ended:", why)
			}
			return err
		},
	}
}

func stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "stop",
		Short:   "End the sidecar",
		Long:    "End every sidecar of the state directory, with the servers that it started. The next hook starts a new one.",
		Example: "  augment stop",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			stopped, err := sidecar.StopAll(c.Context())
			if err == nil && stopped == 0 {
				c.PrintErrln("augment: no sidecar was running")
			}
			return err
		},
	}
}
