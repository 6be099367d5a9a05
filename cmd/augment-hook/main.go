// Command augment-hook forwards one harness event to the sidecar and prints its reply.
// It always exits 0, within its deadline, having printed a whole reply or nothing.
package main

import (
	"io"
	"os"

	"graphside/internal/hook"
)

const usage = `usage: augment-hook HOST

Reads one event of the harness HOST on standard input, and prints the reply, if any.
"augment install" registers it, "augment install --help" lists the hosts, and
"augment status" says why it was silent.
`

func main() {
	if len(os.Args) < 2 || os.Args[1] == "" || os.Args[1][0] == '-' {
		_, _ = io.WriteString(os.Stderr, usage)
		return
	}
	hook.Run(os.Args[1])
}
