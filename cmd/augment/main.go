// Command augment puts a code graph's answers under a coding agent's searches.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"graphside/internal/base/plain"
)

// version is set by a release's build.
var version string

func commands() []*cobra.Command {
	return []*cobra.Command{
		grepCommand(), globCommand(), readCommand(), callersCommand(), refsCommand(), impactCommand(),
		statusCommand(), warmCommand(), indexCommand(), serveCommand(), stopCommand(),
		installCommand(), uninstallCommand(), cbmCommand(),
		graphServerCommand(), buildGraphCommand(),
	}
}

func main() {
	root := &cobra.Command{
		Use:   "augment",
		Short: "Put a code graph's answers under a coding agent's searches",
		Long: `augment adds what a code graph knows to a grep, glob or read: which matching
definitions matter most, who calls them, and where the index cannot be trusted.

Go, TypeScript, JavaScript and Python have built-in graphs.
Other languages get theirs from codebase-memory-mcp (CBM),
once "augment index" has had it index the repository.`,
		Example: `  augment grep SaveOrder
  augment callers Store.SaveOrder --depth 2
  augment refs Store
  augment impact
  augment install claude
  augment status`,
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(commands()...)
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w\nsee: %s --help", err, c.CommandPath())
	})

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		for line := range strings.Lines("augment: " + err.Error()) {
			fmt.Fprintln(os.Stderr, plain.Cut(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  "), 2000))
		}
		os.Exit(1)
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
