// Package engine keeps the graph servers and mirrors that lookups are answered from, and
// picks the best one that is ready. Whatever is slow happens in the background, and only
// while a project is in use.
package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"graphside/graphclient"
	"graphside/internal/base/paths"
	"graphside/internal/graph/mirror"
)

// The graphs that can answer.
const (
	CBM     = "cbm"
	Builtin = paths.Builtin
)

// Past one of these bounds, the project that was used longest ago is released.
const (
	maxProjects    = 32
	maxMirrorBytes = 256 << 20
	projectIdle    = loadLimit + time.Minute
)

// Loads take turns, so a server that hangs in one must not be given all of loadLimit.
const replyLimit = time.Minute

// Options configures an Engine.
type Options struct {
	// Self is the augment executable, which holds the built-in graph.
	Self string
	// Cache holds mirrors between runs. With no Dir, none are kept.
	Cache mirror.Cache
	// Mirror is false when every answer is to be live.
	Mirror bool
	// Offline answers from cached mirrors alone, and starts no server.
	Offline bool
}

// An Engine is safe for concurrent use.
type Engine struct {
	opts    Options
	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup

	// cbm is the serving session. It is nil when CBM is not to be used, or noCBM says why not.
	cbm     *graphclient.Client
	cbmPath string
	noCBM   error
	builtin bool
	catalog *catalog
	// loading is held for each load of a mirror, so that one runs at a time.
	loading chan struct{}

	mu      sync.Mutex
	keepers map[mirror.Project]*keeper
}

// New opens the session to CBM, if there is one, without waiting for it.
func New(opts Options) *Engine {
	choice := paths.Graph()
	e := &Engine{
		opts: opts, builtin: choice == paths.Auto || choice == paths.Builtin,
		loading: make(chan struct{}, 1), keepers: map[mirror.Project]*keeper{},
	}
	e.ctx, e.stop = context.WithCancel(context.Background())
	if choice != paths.Builtin {
		e.cbmPath, e.noCBM = graphclient.Find()
	}
	if e.cbmPath != "" && !opts.Offline {
		e.cbm = e.openCBM()
	}
	var cached []mirror.Project
	if opts.Mirror && opts.Cache.Dir != "" {
		cached = slices.DeleteFunc(opts.Cache.List(), func(p mirror.Project) bool {
			return p.Graph == CBM && e.cbm == nil && (!opts.Offline || choice == paths.Builtin)
		})
	}
	e.catalog = newCatalog(cached)
	if e.cbm != nil {
		e.workers.Go(func() { e.catalog.chore.run(e.ctx, e.listProjects, e.catalog.fail) })
	}
	return e
}

func (e *Engine) openCBM() *graphclient.Client {
	return graphclient.Open(graphclient.Options{Command: e.cbmPath, Handshake: 20 * time.Second, Reply: replyLimit, Backoff: 10 * time.Second})
}

// Close ends every server that the engine started, and waits until they are gone.
func (e *Engine) Close() {
	e.mu.Lock()
	e.stop()
	e.mu.Unlock()
	if e.cbm != nil {
		e.cbm.Close()
	}
	e.workers.Wait()
}

// keeperOf returns a project's keeper, and starts it if need be.
func (e *Engine) keeperOf(p mirror.Project) (*keeper, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ctx.Err() != nil {
		return nil, errors.New("the sidecar is stopping")
	}
	k := e.keepers[p]
	if k != nil {
		k.used = time.Now()
		return k, nil
	}
	k = newKeeper(e, p)
	e.keepers[p] = k
	e.workers.Go(k.run)
	e.trimLocked()
	return k, nil
}

// turnAfter notes that k's built-in graph was rebuilt, and returns how long k should leave its
// server unasked. Each server bounds only its own CPU, so those that are being edited take turns.
func (e *Engine) turnAfter(k *keeper) (wait time.Duration) {
	const lately = 2 * time.Minute
	e.mu.Lock()
	defer e.mu.Unlock()
	k.rebuilt = time.Now()
	for _, other := range e.keepers {
		if other != k && time.Since(other.rebuilt) < lately {
			wait += checkEvery
		}
	}
	return wait
}

// Trim releases the projects that are idle, and those past the bounds.
func (e *Engine) Trim() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.trimLocked()
}

func (e *Engine) trimLocked() {
	var all []*keeper
	for _, k := range e.keepers {
		all = append(all, k)
	}
	slices.SortFunc(all, func(a, b *keeper) int { return b.used.Compare(a.used) })
	bytes := 0
	for i, k := range all {
		size := 0
		if m := k.state().mirror; m != nil {
			size = m.Bytes()
		}
		if i >= maxProjects || i > 0 && bytes+size > maxMirrorBytes || time.Since(k.used) > projectIdle {
			e.releaseLocked(k.project)
		} else {
			bytes += size
		}
	}
}

func (e *Engine) releaseLocked(p mirror.Project) {
	if k := e.keepers[p]; k != nil {
		k.stop()
		delete(e.keepers, p)
	}
}

// forget drops all that is held of a project which its server no longer has.
func (e *Engine) forget(p mirror.Project) {
	e.mu.Lock()
	e.releaseLocked(p)
	e.mu.Unlock()
	if e.opts.Cache.Dir != "" {
		e.opts.Cache.Remove(p)
	}
}
