package sidecar

import (
	"path/filepath"

	"graphside/internal/backend"
	"graphside/internal/base/config"
	"graphside/internal/base/paths"
	"graphside/internal/base/watch"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
	"graphside/internal/harness/install"
	"graphside/internal/hook/wire"
	"graphside/internal/sidecar/engine"
)

// Mirrors may hold this share of the memory limit, and never more than maxMirrorBytes.
const (
	mirrorShare    = 8
	maxMirrorBytes = 256 << 20
)

// A purpose is what an engine is set up for.
type purpose uint8

const (
	forHooks purpose = iota
	forCommand
	fromCache // a command that starts no backend
)

// newEngine sets up the backends and the engine from the user's settings.
func newEngine(self string, address wire.Address, p purpose) *engine.Engine {
	settings, _ := config.Load()
	offline := p == fromCache
	opts := engine.Options{
		Mirror: settings.Mirror, History: settings.Breaks && p == forHooks, Offline: offline, Watcher: watch.New(),
		MirrorBytes: int(min(settings.Memory/mirrorShare, maxMirrorBytes)),
	}
	var cached []graph.Project
	if settings.Mirror && paths.Trusted(address.Dir) == nil {
		opts.Cache = mirror.Cache{Dir: filepath.Join(address.Dir, "mirrors")}
		cached = opts.Cache.List()
	}
	opts.Backends = backend.Open(backend.Options{Self: self, Memory: settings.Memory, Cached: cached, Offline: offline, CBM: install.ChooseCBM})
	return engine.New(opts)
}
