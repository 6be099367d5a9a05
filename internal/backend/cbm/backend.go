// Package cbm is the backend for codebase-memory-mcp (CBM), which covers whatever the user has
// indexed with it, in any language. It has CBM index only the repositories that the user wants kept.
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
	"graphside/internal/backend/cbm/keeper"
	"graphside/internal/backend/cbm/loader"
	"graphside/internal/base/config"
	"graphside/internal/graph"
)

// Name is the Graph of CBM's projects.
const Name = "cbm"

const (
	handshakeLimit = 20 * time.Second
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
	// Index gives the present setting, so that a change takes effect at once.
	Index func() config.Index
	// Choose is graphclient.Find unless it is set.
	Choose Chooser
}

// A Chooser returns the executable to run, and the file whose MCP entry decided that, if one did.
type Chooser func() (path, declaredIn string, err error)

func found() (path, declaredIn string, err error) {
	path, err = graphclient.Find()
	return path, "", err
}

// A Backend implements graph.Backend.
type Backend struct {
	path, declaredIn string
	// session serves hooks. It is nil when offline, or when absent says why there is no CBM.
	session *graphclient.Client
	absent  error
	catalog *catalog
	loads   chan struct{}

	setting func() config.Index
	keeper  *keeper.Keeper
	// workedIn holds the root of each checkout that an agent has worked in.
	workedIn sync.Map

	// life ends when the backend is closed, or lets go of CBM.
	life    context.Context
	stop    context.CancelCauseFunc
	running sync.WaitGroup
}

var _ graph.Backend = (*Backend)(nil)

// New opens the session to CBM, if there is one, without waiting for it.
func New(opts Options) *Backend {
	b := &Backend{loads: make(chan struct{}, maxLoads), setting: opts.Index}
	b.keeper = keeper.New(b.reindex)
	if opts.Choose == nil {
		opts.Choose = found
	}
	b.path, b.declaredIn, b.absent = opts.Choose()
	if b.absent != nil && !opts.Offline {
		opts.Cached = nil
	}
	b.catalog = newCatalog(slices.DeleteFunc(slices.Clone(opts.Cached), func(p graph.Project) bool { return p.Graph != Name }))
	b.life, b.stop = context.WithCancelCause(context.Background())
	if b.absent == nil && !opts.Offline {
		b.session = b.openSession()
		b.running.Go(func() { b.catalog.follow(b.life, b.session) })
		b.running.Go(func() { b.keeper.Run(b.life) })
		b.running.Go(func() { b.yieldToOtherBuild(b.life) })
	}
	return b
}

func (b *Backend) openSession() *graphclient.Client {
	return graphclient.Open(graphclient.Options{Command: b.path, Handshake: handshakeLimit, Reply: replyLimit, Backoff: 10 * time.Second})
}

// withSecondSession runs slow work on a session that no hook is waiting for.
func (b *Backend) withSecondSession(ctx context.Context, work func(*graphclient.Client) error) error {
	if b.life.Err() != nil {
		return context.Cause(b.life)
	}
	c := b.openSession()
	defer c.Close()
	defer context.AfterFunc(b.life, func() { c.Close() })()
	if err := c.Ready(ctx); err != nil {
		return explain(err)
	}
	return explain(work(c))
}

// Close ends the session, and any reindex. CBM's shared daemon is left alone.
func (b *Backend) Close() {
	b.stop(nil)
	if b.session != nil {
		b.session.Close()
	}
	b.running.Wait()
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
	case errors.Is(err, graphclient.ErrClosed): // nothing is asked of a backend that was closed
		return errYielded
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
