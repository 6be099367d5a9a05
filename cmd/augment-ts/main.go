// Augment-ts builds the graphs of TypeScript and JavaScript for augment, which runs it.
package main

import (
	"fmt"
	"os"

	"graphside/cmd/augment-ts/internal/index"
	"graphside/internal/backend/tree"
	"graphside/internal/backend/typescript"
	"graphside/internal/backend/worker"
)

func main() {
	if len(os.Args) < 2 || os.Args[1] != worker.Command {
		fmt.Fprintln(os.Stderr, "augment-ts builds the graphs of TypeScript and JavaScript. It belongs beside augment, which runs it; try: augment status")
		os.Exit(2)
	}
	if err := tree.Work(os.Stdin, os.Stdout, typescript.Language, index.New); err != nil {
		fmt.Fprintln(os.Stderr, "augment-ts:", err)
		os.Exit(1)
	}
}
