package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"graphside/internal/backend/golang"
)

func graphServerCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "graph-server ROOT",
		Short: "Serve the built-in Go graph of a directory over MCP",
		Long: `Index the Go source below ROOT and answer MCP requests on standard input and
output, until standard input ends. The sidecar starts one for each project.`,
		Example: "  augment graph-server .",
		Hidden:  true,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return golang.Serve(ctx, args[0], cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
