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

	"graphside/internal/graph"
)

const (
	// The executable's own pages are resident too, and the runtime does not count them.
	programBytes = 25_000_000
	watchEvery   = 10 * time.Millisecond
)

// Serve is a build process's whole life. It reads a Job's Input, and sends what build yields.
// It ends the process when that outgrows its memory, or when the other end has gone.
func Serve[Input any](in io.Reader, out io.Writer, build func(context.Context, Input, graph.Receiver) (graph.Summary, error)) error {
	var grant int64
	var input Input
	receive := gob.NewDecoder(in)
	if err := errors.Join(receive.Decode(&grant), receive.Decode(&input)); err != nil {
		return fmt.Errorf("only the sidecar runs this command: %w", err)
	}
	go holdWithin(grant - programBytes)
	go func() {
		_, _ = io.Copy(io.Discard, in)
		os.Exit(0) // a type check cannot be interrupted in any other way
	}()

	var sending sync.Mutex
	encoder := gob.NewEncoder(out)
	send := func(m message) error {
		sending.Lock()
		defer sending.Unlock()
		return encoder.Encode(m)
	}
	summary, err := build(context.Background(), input, graph.Receiver{
		Progress: func(step string) { _ = send(message{Progress: step}) },
		Add:      func(f graph.Facts) error { return send(message{Facts: &f}) },
	})
	if err != nil {
		return send(message{Failure: err.Error()})
	}
	return send(message{Summary: &summary})
}

// holdWithin has the collector keep the process below a number of bytes, and exits if it cannot.
func holdWithin(bytes int64) {
	// A build is mostly short-lived syntax, and is much faster with rare collections.
	debug.SetGCPercent(300)
	soft := bytes * 9 / 10
	debug.SetMemoryLimit(soft)
	for range time.Tick(watchEvery) {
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
