package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"graphside/bench/internal/machine"
	"graphside/internal/graph"
	"graphside/internal/sidecar"
)

// timeRefs runs the real command on a warm sidecar, for the definition with the most references.
func (c corpus) timeRefs(ctx context.Context, w io.Writer, m *machine.Machine, src graph.Source, best []graph.Symbol) error {
	const candidates, runs = 50, 20
	var name string
	most := 0
	for _, s := range best[:min(len(best), candidates)] {
		refs, err := src.References(ctx, s)
		if err != nil {
			return err
		} else if len(refs) > most {
			name, most = fmt.Sprintf("%s:%d:%s", s.File, s.Start, s.Name), len(refs)
		}
	}
	builtin := *m
	builtin.Env = append(slices.Clone(m.Env), "AUGMENT_GRAPH=builtin")
	defer func() { _ = builtin.Augment(context.Background(), "stop").Run() }() // it may never have started
	if _, err := builtin.Warm(ctx, c.Root); err != nil || most == 0 {
		return err
	}
	var times []time.Duration
	var a sidecar.Answer
	for range runs {
		began := time.Now()
		out, err := machine.Output(builtin.Augment(ctx, "refs", "--json", "-C", c.Root, name))
		if times = append(times, time.Since(began)); err != nil {
			return err
		} else if err := json.Unmarshal([]byte(out), &a); err != nil {
			return err
		}
	}
	fmt.Fprintf(w, "augment refs, with %d references\t%v at the median, %v at the slowest\n",
		len(a.References), machine.Percentile(times, 50).Round(time.Millisecond), slices.Max(times).Round(time.Millisecond))
	return nil
}
