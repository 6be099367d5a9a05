package engine

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"graphside/graphclient"
	"graphside/internal/base/ignore"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

const (
	// After a load, none starts for this many times as long, which holds them under a
	// tenth of a core.
	restFactor = 12
	// A load that failed is not tried again sooner than this.
	retryAfter = 10 * time.Second
	loadLimit  = 14 * time.Minute
	// How often the server is asked while it is known to be at work, or files are stale.
	busyPoll  = 100 * time.Millisecond
	stalePoll = time.Second

	queued = "waiting to mirror the graph"
)

// A keeper holds one project's mirror, and keeps it in step with the server.
type keeper struct {
	engine  *Engine
	project mirror.Project
	// client is CBM's serving session, or the project's own built-in server. Offline it is nil.
	client *graphclient.Client
	ctx    context.Context
	stop   context.CancelFunc
	chore  *chore
	opened chan struct{} // closed once the cache has been read
	// used and rebuilt are guarded by the engine's lock.
	used, rebuilt time.Time

	mu  sync.Mutex
	now state
}

type state struct {
	mirror *mirror.Mirror
	rules  *ignore.Rules
	// generation is the server's. The mirror is behind when the server has moved on.
	generation      string
	behind, pending bool
	// serverErr is why the server cannot answer, and loadErr why it was not mirrored.
	serverErr, loadErr error
	// saveErr is why the mirror is not in the cache.
	saveErr  error
	progress string // of the load that is running, if one is

	suspects []string // files that the mirror has lately called stale or unindexed
	nextLoad time.Time
	lastCost time.Duration
}

func newKeeper(e *Engine, p mirror.Project) *keeper {
	k := &keeper{engine: e, project: p, client: e.cbm, chore: newChore(), opened: make(chan struct{}), used: time.Now()}
	k.now.rules = ignore.New(p.Root)
	k.ctx, k.stop = context.WithCancel(e.ctx)
	if p.Graph == Builtin && !e.opts.Offline {
		k.client = graphclient.Open(graphclient.Options{
			Command: e.opts.Self, Args: []string{"graph-server", p.Root}, Parallel: 4, Reply: replyLimit, Backoff: 10 * time.Second,
		})
	}
	return k
}

func (k *keeper) state() state {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.now
}

func (k *keeper) update(change func(*state)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	change(&k.now)
}

func (k *keeper) run() {
	if k.client != k.engine.cbm {
		defer k.client.Close()
	}
	if opts := k.engine.opts; opts.Mirror && opts.Cache.Dir != "" {
		if m, err := opts.Cache.Open(k.project); err == nil { // a damaged one is loaded anew
			k.update(func(s *state) { s.mirror = m })
		}
	}
	close(k.opened)
	k.chore.run(k.ctx, k.sync, func(err error) { k.update(func(s *state) { s.serverErr = err }) })
}

// suspect notes the files among gaps that a newer graph may have caught up with.
func (k *keeper) suspect(gaps []graph.Gap) {
	const most = 16
	for _, g := range gaps {
		if g.Kind == graph.Stale || g.Kind == graph.Unindexed {
			k.update(func(s *state) {
				if len(s.suspects) < most && !slices.Contains(s.suspects, g.File) {
					s.suspects = append(s.suspects, g.File)
				}
			})
		}
	}
}

// sync asks the server how it stands, and loads the mirror if that is due.
func (k *keeper) sync(ctx context.Context) (rest time.Duration) {
	if k.client == nil {
		return time.Hour
	}
	var suspects []string
	k.update(func(s *state) { suspects, s.suspects, s.rules = s.suspects, nil, ignore.New(k.project.Root) })
	coverage, err := k.ask(ctx, suspects)
	k.update(func(s *state) { s.serverErr, s.pending = err, coverage.Pending })
	if err != nil {
		if AsProblem(err).Reason != Starting {
			return stalePoll
		}
		k.chore.want()
		return busyPoll
	}

	// CBM's generations are times in whole seconds, so two can be the same.
	s := k.state()
	caughtUp := s.mirror != nil && slices.ContainsFunc(coverage.Paths, func(p graphclient.PathCoverage) bool {
		gaps, _ := s.mirror.Gaps(ctx, []string{p.Path})
		return p.Freshness == graphclient.Unchanged && slices.ContainsFunc(gaps, func(g graph.Gap) bool {
			return g.Kind == graph.Stale || g.Kind == graph.Unindexed
		})
	})
	behind := s.mirror == nil || s.behind || s.mirror.Generation() != coverage.Generation || caughtUp
	tooLarge := errors.Is(s.loadErr, mirror.ErrTooLarge) && s.generation == coverage.Generation
	k.update(func(s *state) { s.generation, s.behind = coverage.Generation, behind })
	if behind && k.engine.opts.Mirror && !tooLarge && !time.Now().Before(s.nextLoad) {
		k.load(ctx, s.mirror)
		if k.project.Graph == Builtin && s.mirror != nil {
			rest = k.engine.turnAfter(k)
		}
	}
	if coverage.Pending {
		k.chore.want()
	}
	if coverage.Pending || len(suspects) > 0 {
		return max(rest, stalePoll)
	}
	return max(rest, checkEvery)
}

func (k *keeper) ask(ctx context.Context, files []string) (graphclient.Coverage, error) {
	if err := k.client.Ready(ctx); err != nil {
		return graphclient.Coverage{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	return k.client.Coverage(ctx, graphclient.CoverageRequest{Project: k.project.Name, Paths: files})
}

func (k *keeper) load(ctx context.Context, prev *mirror.Mirror) {
	report := func(text string) { k.update(func(s *state) { s.progress = text }) }
	defer report("")
	report(queued)
	select {
	case k.engine.loading <- struct{}{}:
		defer func() { <-k.engine.loading }()
	case <-ctx.Done():
		return
	}
	ctx, cancel := context.WithTimeout(ctx, loadLimit)
	defer cancel()

	report("mirroring the graph")
	var m *mirror.Mirror
	var cost time.Duration
	err := k.aside(ctx, func(c *graphclient.Client) (err error) {
		began := time.Now()
		m, err = mirror.Load(ctx, c, k.project, prev, report)
		cost = time.Since(began)
		return err
	})
	k.update(func(s *state) {
		s.loadErr, s.lastCost, s.nextLoad = err, cost, time.Now().Add(restFactor*cost)
		switch {
		case err == nil:
			s.mirror, s.generation, s.behind = m, m.Generation(), false
		case errors.Is(err, mirror.ErrTooLarge):
			s.mirror = nil
		case !errors.Is(err, mirror.ErrChanged):
			s.nextLoad = s.nextLoad.Add(retryAfter)
		}
	})
	if cache := k.engine.opts.Cache; err == nil && cache.Dir != "" {
		err := cache.Save(m)
		k.update(func(s *state) { s.saveErr = err })
	}
	k.engine.Trim()
	debug.FreeOSMemory() // a load leaves far more garbage than mirror
}

// aside runs slow work on a session that no hook is waiting for. The built-in server
// takes calls side by side, but CBM needs a second session.
func (k *keeper) aside(ctx context.Context, work func(*graphclient.Client) error) error {
	if k.project.Graph == Builtin {
		return work(k.client)
	}
	c := k.engine.openCBM()
	defer c.Close()
	if err := c.Ready(ctx); err != nil {
		return err
	}
	return work(c)
}
