package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"graphside/internal/backend"
	"graphside/internal/backend/golang/server"
	"graphside/internal/backend/worker"
)

func graphServerCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "graph-server ROOT",
		Short: "Serve the built-in Go graph of a directory over MCP",
		Long: `Index the Go source below ROOT and answer MCP requests on standard input and
output, until standard input ends.`,
		Example: "  augment graph-server .",
		Hidden:  true,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return server.Serve(ctx, args[0], cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}

func buildGraphCommand() *cobra.Command {
	return &cobra.Command{
		Use:    worker.Command + " WORKER ROOT",
		Short:  "Build one project's graph for the sidecar",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return backend.Work(args[0], cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
