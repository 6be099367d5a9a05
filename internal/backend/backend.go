// Package backend is the one place that knows which backends there are.
package backend

import (
	"fmt"
	"io"

	"graphside/internal/backend/cbm"
	"graphside/internal/backend/golang"
	"graphside/internal/backend/python"
	"graphside/internal/backend/tree"
	"graphside/internal/backend/typescript"
	"graphside/internal/backend/worker"
	"graphside/internal/base/config"
	"graphside/internal/base/paths"
	"graphside/internal/graph"
)

// Options configures the backends.
type Options struct {
	// Self is the augment executable, which runs the built-in backends' builds.
	Self string
	// Memory bounds those builds together with the process that starts them, in bytes.
	Memory int64
	// Cached are the projects that have a cached mirror.
	Cached []graph.Project
	// Offline starts no server.
	Offline bool
	// CBM, if set, chooses CBM's executable.
	CBM cbm.Chooser
}

// Open returns the backends that AUGMENT_GRAPH allows, in order of preference.
func Open(opts Options) (backends []graph.Backend) {
	choice := paths.Graph()
	if choice == paths.Auto || choice == paths.Builtin {
		pool := worker.NewPool(opts.Self, opts.Memory)
		backends = append(backends, golang.New(pool), tree.New(typescript.Language, pool), tree.New(python.Language, pool))
	}
	if choice != paths.Builtin {
		backends = append(backends, cbm.New(cbm.Options{Cached: opts.Cached, Offline: opts.Offline, Index: indexSetting, Choose: opts.CBM}))
	}
	return backends
}

func indexSetting() config.Index {
	settings, _ := config.Load() // status names the mistakes
	return settings.Index
}

// Work runs the named worker of a built-in backend in this process.
func Work(name string, in io.Reader, out io.Writer) error {
	switch name {
	case golang.Worker:
		return golang.Work(in, out)
	case python.Language.Worker:
		return python.Work(in, out)
	}
	return fmt.Errorf("there is no worker named %q", name)
}
