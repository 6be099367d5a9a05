package main

import (
	"context"
	"errors"
	"os"
	"time"

	"graphside/bench/internal/machine"
	"graphside/internal/backend"
	"graphside/internal/base/checkout"
	"graphside/internal/base/config"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

// A build is what a built-in backend made of a corpus, with what it cost.
type build struct {
	*mirror.Mirror
	facts []graph.Facts
	// took runs from opening the backends to the answer of a first lookup.
	took time.Duration
	// peak is the most that any one of the backend's processes held, in megabytes.
	peak float64
}

// buildIn builds the graph of a corpus's main language. This process must have no other child meanwhile.
func buildIn(ctx context.Context, m *machine.Machine, corpus machine.Sources) (b build, err error) {
	if err := os.Setenv("AUGMENT_GRAPH", "builtin"); err != nil {
		return b, err
	}
	settings, mistakes := config.Load()
	if len(mistakes) > 0 {
		return b, errors.Join(mistakes...)
	}
	began := time.Now()
	backends := backend.Open(backend.Options{Self: m.Path("augment"), Memory: settings.Memory})
	var summary graph.Summary
	defer func() {
		if summary.Session != nil {
			summary.Session.Close()
		}
		for _, each := range backends {
			each.Close()
		}
	}()
	b.peak, err = machine.PeakDuring(largestChild, func() error {
		owner, p, err := cover(ctx, backends, corpus)
		if err != nil {
			return err
		}
		whole := p
		whole.Root = corpus.Root
		b.Mirror, err = mirror.Build(ctx, whole, nil, func(to graph.Receiver) (_ graph.Summary, err error) {
			summary, err = owner.Load(ctx, p, nil, b.keeping(to, corpus, p))
			return summary, err
		})
		if err == nil {
			_, err = b.Match(ctx, graph.Filter{Limit: topRows})
		}
		b.took = time.Since(began)
		return err
	})
	return b, err
}

// largestChild returns the highest of the peaks that the kernel has recorded for this process's descendants.
func largestChild() (megabytes float64) {
	for _, pid := range machine.Descendants(os.Getpid()) {
		megabytes = max(megabytes, machine.Megabytes(pid, "VmHWM"))
	}
	return megabytes
}

// cover returns the project that holds the most of a corpus's files, and its backend.
func cover(ctx context.Context, backends []graph.Backend, corpus machine.Sources) (graph.Backend, graph.Project, error) {
	area := graph.Area{Paths: []string{corpus.Root}, Trees: []string{corpus.Root}, WorkDir: corpus.Root, Checkouts: &checkout.Finder{}}
	owners := map[graph.Project]graph.Backend{}
	var all []graph.Project
	var problems error
	for _, b := range backends {
		b.Rescan(ctx, area)
		projects, err := b.Cover(ctx, area)
		for _, p := range projects {
			owners[p] = b
		}
		all, problems = append(all, projects...), errors.Join(problems, err)
	}
	p, err := corpus.Project(all)
	if err != nil {
		return nil, p, errors.Join(err, problems)
	}
	return owners[p], p, nil
}

// keeping returns a receiver that keeps the facts of the corpus's files, by the corpus's paths, and passes them on.
func (b *build) keeping(to graph.Receiver, corpus machine.Sources, p graph.Project) graph.Receiver {
	return graph.Receiver{
		Progress: to.Progress,
		Add: func(f graph.Facts) error {
			var inside bool
			if f.Path, inside = corpus.Rebase(p, f.Path); !inside {
				return nil
			}
			b.facts = append(b.facts, f)
			return to.Add(f)
		},
		Restart: func() {
			b.facts = nil
			to.Restart()
		},
	}
}
