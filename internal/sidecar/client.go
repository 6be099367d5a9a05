package sidecar

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"time"

	"graphside/internal/graph"
	"graphside/internal/hook/journal"
	"graphside/internal/hook/wire"
)

const maxReplyBytes = 256 << 20

// Query runs a Find or Callers command. self is the augment executable.
func Query(ctx context.Context, self string, c Command, progress func(string)) (Answer, error) {
	a, _, err := do[Answer](ctx, self, c, progress)
	return a, err
}

// Inspect runs a Status or Warm command.
func Inspect(ctx context.Context, self string, c Command, progress func(string)) (Report, error) {
	r, unreachable, err := do[Report](ctx, self, c, progress)
	if unreachable != nil {
		r.Problems = append(r.Problems, graph.Problem{
			Reason: journal.NoSidecar, Cause: "the sidecar is out of reach: " + unreachable.Error(),
			Fix: "set AUGMENT_STATE_DIR to a directory of your own with room in it; in a sandbox that forbids sockets, queries still work",
		})
	}
	return r, err
}

// do has the sidecar run a command. If that is unreachable, as from a sandbox, the command
// runs in this process: on a cached mirror if there is one, or else on servers of its own.
func do[T any](ctx context.Context, self string, c Command, progress func(string)) (result T, unreachable, err error) {
	address := wire.Find(self)
	conn, unreachable := connect(ctx, address, self)
	if unreachable == nil {
		defer conn.Close()
		err = exchange(ctx, conn, c, &result, progress)
		return result, nil, err
	}
	e := newEngine(self, address, fromCache)
	if c.Verb == Warm || c.Verb == Impact || !e.Mirrored(ctx, c.request()) {
		e.Close()
		e = newEngine(self, address, forCommand)
	}
	defer e.Close()
	value, err := c.run(ctx, e, nil, progress)
	if err != nil {
		return result, unreachable, graph.AsProblem(err)
	}
	return value.(T), unreachable, nil
}

// connect reaches a sidecar that answers, and starts one if need be.
func connect(ctx context.Context, address wire.Address, self string) (io.ReadWriteCloser, error) {
	if tell(address, wire.Ping) {
		return address.Dial()
	}
	if err := address.Prepare(); err != nil {
		return nil, err
	}
	if err := trySocket(address); err != nil {
		return nil, err
	}
	p, err := address.Start(self)
	if err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		_, _ = p.Wait()
		close(exited)
	}()
	for gone := false; !tell(address, wire.Ping); {
		if gone { // and no other has taken its place
			return nil, errors.New(`it ended at once; "augment serve" shows why`)
		}
		select {
		case <-exited:
			gone = true
		case <-ctx.Done():
			return nil, errors.New("it does not answer")
		case <-time.After(5 * time.Millisecond):
		}
	}
	return address.Dial()
}

// trySocket shows that this process may listen and connect. A sidecar that was started
// from a sandbox would be held in it, and would mistake a healthy sidecar outside the
// sandbox for a frozen one.
func trySocket(address wire.Address) error {
	trial := wire.Address{Dir: address.Dir, ID: "try" + strconv.Itoa(os.Getpid())}
	os.Remove(trial.Socket())
	listener, err := net.Listen("unix", trial.Socket())
	if err != nil {
		return err
	}
	defer listener.Close()
	conn, err := trial.Dial()
	if err != nil {
		return err
	}
	return conn.Close()
}

func exchange(ctx context.Context, conn io.ReadWriter, c Command, result any, progress func(string)) error {
	body, err := json.Marshal(c)
	if err != nil {
		return err
	}
	// The connection cannot be interrupted, but the process is about to end.
	type frame struct {
		kind wire.Kind
		body []byte
		err  error
	}
	frames := make(chan frame, 1)
	go func() {
		f := frame{kind: wire.Progress, err: wire.Write(conn, wire.Command, body)}
		for f.err == nil && f.kind == wire.Progress {
			f.kind, f.body, f.err = wire.Read(conn, maxReplyBytes)
			frames <- f
		}
		frames <- f
	}()
	for {
		select {
		case <-ctx.Done():
			return fmt.Errorf("the sidecar did not answer: %w", context.Cause(ctx))
		case f := <-frames:
			switch {
			case f.err != nil:
				return fmt.Errorf("lost the sidecar: %w", f.err)
			case f.kind == wire.Progress:
				progress(string(f.body))
			case f.kind == wire.Reply:
				return json.Unmarshal(f.body, result)
			default:
				problem := new(graph.Problem)
				if err := json.Unmarshal(f.body, problem); err != nil {
					return err
				}
				return problem
			}
		}
	}
}
