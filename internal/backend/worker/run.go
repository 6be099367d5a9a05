package worker

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"graphside/internal/base/proc"
	"graphside/internal/graph"
	"graphside/internal/hook/journal"
)

// Command is the hidden command of the augment executable that runs a worker.
const Command = "build-graph"

// A process that needs more than its grant exits with this status.
const exitOutgrown = 75

var errOutgrown = errors.New("the build outgrew its memory")

// A message is one step of a build. Both ends are the same executable, so it needs no version.
type message struct {
	Progress string
	Facts    *graph.Facts
	// The last message has a Summary or a Failure.
	Summary *graph.Summary
	Failure string
}

// run sees one build process through.
func run(ctx context.Context, self string, job Job, grant int64, to graph.Receiver) (graph.Summary, error) {
	// The root is on the command line only for whoever lists the processes.
	cmd := exec.CommandContext(ctx, self, Command, job.Worker, job.Root)
	var stderr head
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = filepath.VolumeName(self)+string(filepath.Separator), &stderr, time.Second
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return graph.Summary{}, err
	}
	group, err := proc.Start(cmd)
	if err != nil {
		return graph.Summary{}, fmt.Errorf("cannot start a build: %w", err)
	}
	defer group.Kill() // whatever the build has started

	// A failure to send shows as the lack of a summary.
	if send := gob.NewEncoder(stdin); send.Encode(grant) == nil {
		_ = send.Encode(job.Input)
	}
	summary, err := receive(stdout, to)
	if err != nil {
		group.Kill()
	}
	stdin.Close()
	_ = cmd.Wait() // ProcessState tells the outcome
	switch state := cmd.ProcessState; {
	case err != nil || ctx.Err() != nil:
		return graph.Summary{}, cmp.Or(ctx.Err(), err)
	case summary != nil:
		summary.Cost = state.UserTime() + state.SystemTime()
		return *summary, nil
	case state.ExitCode() == exitOutgrown:
		return graph.Summary{}, errOutgrown
	case stderr.Len() == 0: // a crash would have left its trace
		return graph.Summary{}, &graph.Problem{
			Reason: graph.ServerError, Cause: "the build was ended from outside (" + state.String() + ")",
			Fix: "it is tried again; if the machine is short of memory, lower memory in the settings",
		}
	default:
		journal.Crash("a build process ended with "+state.String(), stderr.String())
		return graph.Summary{}, graph.Fault("the build (" + state.String() + ")")
	}
}

// receive passes a process's messages on. It returns nothing if they break off.
func receive(from io.Reader, to graph.Receiver) (*graph.Summary, error) {
	for in := gob.NewDecoder(bufio.NewReader(from)); ; {
		var m message
		switch {
		case in.Decode(&m) != nil:
			return nil, nil
		case m.Summary != nil:
			return m.Summary, nil
		case m.Failure != "":
			return nil, errors.New(m.Failure)
		case m.Facts == nil:
			to.Progress(m.Progress)
		default:
			if err := to.Add(*m.Facts); err != nil {
				return nil, err
			}
		}
	}
}

// A head keeps the start of what is written to it, which is where a crash's stack is.
type head struct{ strings.Builder }

func (h *head) Write(p []byte) (int, error) {
	const kept = 64 << 10
	h.Builder.Write(p[:min(len(p), kept-h.Len())])
	return len(p), nil
}
