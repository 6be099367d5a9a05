package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"graphside/internal/base/proc"
	"graphside/internal/graph"
)

const (
	// The executable's own pages are resident too, and the runtime does not count them.
	programBytes = 25_000_000
	// A process that stays keeps twice what it holds, and this much more for the syntax of an update.
	updateBytes = 120_000_000
	watchEvery  = 10 * time.Millisecond
	restAfter   = 3 * time.Second
)

// A Resident is what a process does for the methods of graph.Session.
type Resident struct {
	Update func(ctx context.Context, changed []string, to graph.Receiver) (graph.Summary, error)
	Review func(ctx context.Context, edits []graph.Edit, thorough bool) (graph.Review, error)
}

// Serve is a build process's whole life. It reads a Job's Input, and sends what build yields.
// If that gives a Resident, it goes on to serve that. It ends the process when that outgrows
// its memory, or when the other end has gone.
func Serve[Input any](in io.Reader, out io.Writer, build func(context.Context, Input, graph.Receiver) (graph.Summary, *Resident, error)) error {
	var open opening
	var input Input
	receive, replies := gob.NewDecoder(in), &replier{encoder: gob.NewEncoder(out)}
	if err := errors.Join(receive.Decode(&open), receive.Decode(&input)); open.Protocol != protocol && open.Grant > 0 {
		return replies.send(message{Failure: os.Args[0] + " is of another release than augment", Fix: "install all of graphside's programs again, and run `augment stop`"})
	} else if err != nil {
		return fmt.Errorf("only the sidecar runs this command: %w", err)
	}
	requests := make(chan request)
	go func() {
		hurried := make(chan struct{})
		for r := (request{}); receive.Decode(&r) == nil; r = (request{}) {
			if r.Hurry {
				close(hurried)
				continue
			}
			hurried = make(chan struct{})
			r.hurried = hurried
			requests <- r
		}
		os.Exit(0) // a type check cannot be interrupted in any other way
	}()

	grant, ctx := open.Grant, context.Background()
	var resident *Resident
	last := replies.perform(grant, func(to graph.Receiver) (s graph.Summary, err error) {
		s, resident, err = build(ctx, input, to)
		return s, err
	})
	if last.Summary == nil || resident == nil {
		return replies.send(last)
	}
	debug.FreeOSMemory()
	last.Keeps = min(grant, programBytes+2*int64(LiveHeap())+updateBytes)
	for grant = last.Keeps; ; {
		if err := replies.send(last); err != nil || last.Summary == nil {
			return err
		}
		r := await(requests)
		var review graph.Review
		last = replies.perform(grant, func(to graph.Receiver) (s graph.Summary, err error) {
			if to.Hurry = r.hurried; len(r.Edits) == 0 {
				return resident.Update(ctx, r.Changed, to)
			}
			review, err = resident.Review(ctx, r.Edits, r.Thorough)
			return s, err
		})
		last.Review = review
	}
}

// await returns the next request. After a pause it gives memory back, and turns the collector
// off, which would otherwise run every two minutes.
func await(requests <-chan request) request {
	select {
	case r := <-requests:
		return r
	case <-time.After(restAfter):
	}
	debug.SetGCPercent(-1)
	go debug.FreeOSMemory()
	return <-requests
}

// A replier sends messages from any goroutine.
type replier struct {
	mu      sync.Mutex
	encoder *gob.Encoder
}

func (r *replier) send(m message) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.encoder.Encode(m)
}

// perform does one piece of work within a grant, and returns the message that ends it.
func (r *replier) perform(grant int64, work func(graph.Receiver) (graph.Summary, error)) message {
	done, began := make(chan struct{}), proc.CPUTime()
	defer close(done)
	go r.holdWithin(grant-programBytes, done)
	summary, err := work(graph.Receiver{
		Progress: func(step string) { _ = r.send(message{Progress: step}) },
		Add:      func(f graph.Facts) error { return r.send(message{Facts: &f}) },
	})
	if err != nil {
		return message{Failure: err.Error()}
	}
	summary.Cost = proc.CPUTime() - began
	return message{Summary: &summary}
}

// holdWithin has the collector keep the process below a number of bytes, and exits if it cannot,
// or if the work on one file runs away.
func (r *replier) holdWithin(bytes int64, done <-chan struct{}) {
	// A build is mostly short-lived syntax, and is much faster with rare collections.
	debug.SetGCPercent(300)
	soft := bytes * 9 / 10
	debug.SetMemoryLimit(soft)
	for tick := time.Tick(watchEvery); ; {
		select {
		case <-tick:
		case <-done:
			return
		}
		if runaway := guarded.runaway(); runaway != nil {
			_ = r.send(message{Culprit: runaway.File, Failure: runaway.Reason}) // the exit tells enough
			os.Exit(1)
		}
		held := metric("/memory/classes/total:bytes") - metric("/memory/classes/heap/released:bytes")
		// Close to its limit, the collector would take all the time there is.
		if int64(held) > bytes || int64(LiveHeap()) > soft*9/10 {
			os.Exit(exitOutgrown)
		}
	}
}

// LiveHeap returns the bytes that the last collection found in use.
func LiveHeap() uint64 { return metric("/gc/heap/live:bytes") }

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
