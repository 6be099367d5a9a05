package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime"
	"time"

	"graphside/bench/internal/machine"
	"graphside/internal/backend/cbm"
	"graphside/internal/backend/cbm/loader"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

// A server is a CBM instance that has indexed one corpus.
type server struct {
	machine.Index
	root string
}

// A load is a mirror with what it cost.
type load struct {
	*mirror.Mirror
	took time.Duration
	peak float64
}

// measureCBM reports on CBM alone. builtin is the built-in backend's time to its first answer, or zero.
func (c corpus) measureCBM(ctx context.Context, w io.Writer, m *machine.Machine, builtin time.Duration) (err error) {
	if *speed { // an index from an earlier run has no time to compare
		if m, err = machine.Fresh(ctx); err != nil {
			return err
		}
		defer m.Close()
	}
	index, err := m.Index(ctx, c.Root)
	if err != nil {
		return err
	}
	defer index.Close()
	s := &server{index, c.Root}
	first, err := s.load(ctx, nil)
	if err != nil {
		return err
	}
	all, err := first.Match(ctx, graph.Filter{Limit: math.MaxInt})
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s\t%d symbols, through CBM %s\n", c.name(), all.Total, s.Info().Version)
	if *speed {
		if err := s.reportLoads(ctx, w, first, builtin); err != nil {
			return err
		}
		if err := reportMirror(ctx, w, first.Mirror, all.Top, c.Extension()); err != nil {
			return err
		}
	}
	if !*accuracy {
		return nil
	}
	j := newJudge(first, all.Top, c.truth, missLog())
	if err := j.reportAgreement(ctx, w, c, all.Top, true); err != nil {
		return err
	}
	if err := j.reportCallers(ctx, w, all.Top); err != nil {
		return err
	}
	return c.reportAccounting(ctx, w, first.Mirror, c.truth)
}

func (s *server) load(ctx context.Context, memo []byte) (l load, err error) {
	runtime.GC()
	before, start := heapBytes(), time.Now()
	p := graph.Project{Graph: cbm.Name, Name: s.Project, Root: s.root}
	l.peak, err = machine.PeakDuring(func() float64 { return float64(heapBytes()) - float64(before) }, func() (err error) {
		l.Mirror, err = mirror.Build(ctx, p, nil, func(to graph.Receiver) (graph.Summary, error) { return loader.Load(ctx, s.Client, p, memo, to) })
		l.took = time.Since(start)
		return err
	})
	return l, err
}

func (s *server) reportLoads(ctx context.Context, w io.Writer, first load, builtin time.Duration) error {
	fmt.Fprintf(w, "first load\t%v, with at most %.0f MB of heap\n", rounded(first.took), first.peak/megabyte)
	fmt.Fprintf(w, "indexing\t%v, of which the first load is %.2f\n", rounded(s.Took), float64(first.took)/float64(s.Took))
	if both := s.Took + first.took; builtin > 0 {
		fmt.Fprintf(w, "first answer\t%v, which is %.1f times the built-in backend's\n", rounded(both), float64(both)/float64(builtin))
	}
	again, err := s.load(ctx, first.Memo())
	if err == nil {
		fmt.Fprintf(w, "refresh with no file changed\t%v\n", rounded(again.took))
	}
	return err
}
