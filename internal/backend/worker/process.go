package worker

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"graphside/internal/base/proc"
	"graphside/internal/graph"
	"graphside/internal/hook/journal"
)

// Command is the hidden command that runs a worker.
const Command = "build-graph"

// A process that needs more than its grant exits with this status.
const exitOutgrown = 75

var errOutgrown = errors.New("the build outgrew its memory")

// protocol changes with the meaning of anything that is sent, since a worker's program may be of another release.
const protocol = 3

// An opening comes before a Job's Input.
type opening struct {
	Protocol int
	Grant    int64
}

// A request asks for a review if it has Edits, and otherwise for an update.
type request struct {
	Changed  []string
	Edits    []graph.Edit
	Thorough bool
	// Hurry marks one that only follows an update which is still under way, and that gets no reply.
	Hurry bool

	hurried chan struct{}
}

// A message is one step of a build or an update.
type message struct {
	Progress string
	Facts    *graph.Facts
	// The last message has a Summary or a Failure.
	Summary *graph.Summary
	Review  graph.Review
	Failure string
	// Fix says how to mend the Failure, if that is known.
	Fix string
	// Culprit is the file that is to blame for it, if one is.
	Culprit string
	// Keeps is the memory with which the process stays for updates, or zero if it ends.
	Keeps int64
}

// A process is one child. It takes one request at a time.
type process struct {
	cmd     *exec.Cmd
	group   *proc.Group
	send    *gob.Encoder
	receive *gob.Decoder
	stderr  head
	ended   sync.Once
}

func start(program string, job Job) (*process, error) {
	// The root is on the command line only for whoever lists the processes.
	p := &process{cmd: exec.Command(program, Command, job.Worker, job.Root)}
	p.cmd.Dir, p.cmd.Stderr, p.cmd.WaitDelay = filepath.VolumeName(program)+string(filepath.Separator), &p.stderr, time.Second
	stdin, inErr := p.cmd.StdinPipe()
	stdout, outErr := p.cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		p.group, err = proc.Start(p.cmd)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start a build: %w", err)
	}
	p.send, p.receive = gob.NewEncoder(stdin), gob.NewDecoder(bufio.NewReader(stdout))
	return p, nil
}

// end kills the process and whatever it has started, and waits for it.
func (p *process) end() {
	p.ended.Do(func() {
		p.group.Kill()
		_ = p.cmd.Wait() // ProcessState tells the outcome
	})
}

// ask sends values, passes on what they yield, and returns the last message. An error ends the process.
func (p *process) ask(ctx context.Context, to graph.Receiver, values ...any) (m message, err error) {
	defer context.AfterFunc(ctx, p.group.Kill)()
	for _, v := range values {
		_ = p.send.Encode(v) // a failure shows as the lack of a reply
	}
	answered := make(chan struct{})
	var hurrying sync.WaitGroup
	defer hurrying.Wait()
	defer close(answered)
	hurrying.Go(func() {
		select {
		case <-to.Hurry:
			_ = p.send.Encode(request{Hurry: true})
		case <-answered:
		}
	})
	for err == nil {
		switch m = (message{}); {
		case p.receive.Decode(&m) != nil:
			err = p.causeOfEnd(ctx)
		case m.Summary != nil:
			return m, nil
		case m.Culprit != "":
			err = &FileError{m.Culprit, m.Failure}
		case m.Fix != "":
			err = &graph.Problem{Reason: graph.NoGraph, Cause: m.Failure, Fix: m.Fix}
		case m.Failure != "":
			err = errors.New(m.Failure)
		case m.Facts == nil:
			to.Progress(m.Progress)
		default:
			err = to.Add(*m.Facts)
		}
	}
	p.end()
	return message{}, err
}

// causeOfEnd says why the messages broke off.
func (p *process) causeOfEnd(ctx context.Context) error {
	switch p.end(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case p.cmd.ProcessState.ExitCode() == exitOutgrown:
		return errOutgrown
	case p.stderr.Len() == 0: // a crash would have left its trace
		return &graph.Problem{
			Reason: graph.ServerError, Cause: "the build was ended from outside (" + p.cmd.ProcessState.String() + ")",
			Fix: "it is tried again; if the machine is short of memory, lower memory in the settings",
		}
	}
	journal.Crash("a build process ended with "+p.cmd.ProcessState.String(), p.stderr.String())
	return graph.Fault("the build (" + p.cmd.ProcessState.String() + ")")
}

// A head keeps the start of what is written to it, which is where a crash's stack is.
type head struct{ strings.Builder }

func (h *head) Write(p []byte) (int, error) {
	const kept = 64 << 10
	h.Builder.Write(p[:min(len(p), kept-h.Len())])
	return len(p), nil
}
