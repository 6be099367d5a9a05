// Package cbm is the backend for codebase-memory-mcp (CBM), which covers whatever the user has
// indexed with it, in any language. It only reads from CBM.
//
// A CBM session answers one call at a time. So one session stays open for what a hook waits
// for, and each slow job gets another.
package cbm

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/loader"
	"graphside/internal/graph"
)

// Name is the Graph of CBM's projects.
const Name = "cbm"

const (
	// A background call gets this long, and the session its own time to come out of it.
	callLimit = 10 * time.Second
	// A server that hangs in a load keeps its turn for no longer than this.
	replyLimit = time.Minute
	// Each load takes a process and memory in the sidecar, yet a long one must not hold up the rest.
	maxLoads = 3
)

// Options configures a Backend.
type Options struct {
	// Cached are the projects that have a cached mirror. Those of CBM stand in until it has listed its own.
	Cached []graph.Project
	// Offline starts no server, so that only the Cached projects are covered.
	Offline bool
}

// A Backend implements graph.Backend.
type Backend struct {
	path string
	// session serves hooks. It is nil when offline, or when absent says why there is no CBM.
	session *graphclient.Client
	absent  error
	catalog *catalog
	loads   chan struct{}

	stop    context.CancelFunc
	running sync.WaitGroup
}

var _ graph.Backend = (*Backend)(nil)

// New opens the session to CBM, if there is one, without waiting for it.
func New(opts Options) *Backend {
	b := &Backend{loads: make(chan struct{}, maxLoads)}
	b.path, b.absent = graphclient.Find()
	if b.absent != nil && !opts.Offline {
		opts.Cached = nil
	}
	b.catalog = newCatalog(slices.DeleteFunc(slices.Clone(opts.Cached), func(p graph.Project) bool { return p.Graph != Name }))
	ctx, stop := context.WithCancel(context.Background())
	if b.stop = stop; b.absent == nil && !opts.Offline {
		b.session = b.openSession()
		b.running.Go(func() { b.catalog.follow(ctx, b.session) })
	}
	return b
}

func (b *Backend) openSession() *graphclient.Client {
	return graphclient.Open(graphclient.Options{Command: b.path, Handshake: 20 * time.Second, Reply: replyLimit, Backoff: 10 * time.Second})
}

// withSecondSession runs slow work on a session that no hook is waiting for.
func (b *Backend) withSecondSession(ctx context.Context, work func(*graphclient.Client) error) error {
	c := b.openSession()
	defer c.Close()
	if err := c.Ready(ctx); err != nil {
		return explain(err)
	}
	return explain(work(c))
}

// Close ends the session. CBM's shared daemon is left alone.
func (b *Backend) Close() {
	b.stop()
	if b.session != nil {
		b.session.Close()
	}
	b.running.Wait()
}

// Check asks CBM for its generation, and about the suspects: a generation is a time in whole
// seconds, so two can be the same.
func (b *Backend) Check(ctx context.Context, p graph.Project, _ []byte, suspects []string) (graph.Version, error) {
	if err := b.session.Ready(ctx); err != nil {
		return graph.Version{}, explain(err)
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	coverage, err := b.session.Coverage(ctx, graphclient.CoverageRequest{Project: p.Name, Paths: suspects})
	v := graph.Version{Generation: coverage.Generation}
	for _, file := range coverage.Paths {
		if file.Freshness == graphclient.Unchanged {
			v.Current = append(v.Current, file.Path)
		}
	}
	return v, explain(err)
}

// Load reads the project's graph on a second session.
func (b *Backend) Load(ctx context.Context, p graph.Project, memo []byte, to graph.Receiver) (s graph.Summary, err error) {
	select {
	case b.loads <- struct{}{}:
		defer func() { <-b.loads }()
	case <-ctx.Done():
		return s, ctx.Err()
	}
	to.Progress("mirroring the graph")
	err = b.withSecondSession(ctx, func(c *graphclient.Client) (err error) {
		s, err = loader.Load(ctx, c, p, memo, to)
		return err
	})
	return s, err
}

// explain gives an error of the session its reason and its fix.
func explain(err error) error {
	_, explained := errors.AsType[*graph.Problem](err)
	switch {
	case err == nil || explained:
		return err
	case errors.Is(err, graphclient.ErrStarting):
		return graph.NotYet(graphclient.ErrStarting.Error())
	case errors.Is(err, context.DeadlineExceeded):
		return err
	}
	return &graph.Problem{
		Reason: graph.ServerError, Cause: err.Error(), Err: err,
		Fix: "mend what the server names; if a harness strips CBM_CACHE_DIR or runs another build of CBM, make them agree",
	}
}
