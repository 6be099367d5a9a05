package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"graphside/bench/internal/machine"
)

const (
	eventsPerKind = 50
	liveOnly      = "AUGMENT_MIRROR=off"
)

// A contender is one way to handle an event.
type contender struct {
	name string
	// It runs this many times in each ten rounds, so that the slow ones do not take all day.
	runs int
	run  func(context.Context, event) (block string, took time.Duration, err error)
}

// The contenders' names.
const (
	floor    = "floor"
	mirrored = "hook, mirror"
	live     = "hook, live"
	bare     = "bare query"
	peer     = "hook-augment"
)

func (b *bench) contenders() []contender {
	all := []contender{
		{floor, 50, func(_ context.Context, e event) (string, time.Duration, error) {
			return b.spawn([]string{b.Path("floor")}, e.payload("PostToolUse", b.newSession()))
		}},
		{mirrored, 50, func(_ context.Context, e event) (string, time.Duration, error) { return b.hook(e, b.newSession()) }},
		{live, 5, func(_ context.Context, e event) (string, time.Duration, error) {
			return b.hook(e, b.newSession(), liveOnly)
		}},
	}
	if *quick {
		return all[:2]
	} else if b.CBM == "" {
		return all
	}
	return append(all,
		contender{bare, 5, func(ctx context.Context, e event) (string, time.Duration, error) {
			began := time.Now()
			err := e.query(ctx)
			return "", time.Since(began), err
		}},
		contender{peer, 1, func(_ context.Context, e event) (string, time.Duration, error) {
			when := "PreToolUse"
			if e.tool == "Read" {
				when = "PostToolUse"
			}
			return b.spawn([]string{b.CBM, "hook-augment"}, e.payload(when, b.newSession()))
		}},
	)
}

// A series is one contender's runs on one kind of event in one corpus.
type series struct {
	contender
	corpus, kind string
	events       []event
	floor        *series
	times        []time.Duration
	blocks       int
}

func (s *series) step(ctx context.Context) error {
	e := s.events[len(s.times)%len(s.events)]
	block, took, err := s.run(ctx, e)
	s.times = append(s.times, took)
	if block != "" {
		s.blocks++
	}
	if err == nil && s.name == mirrored && (block == "") != (s.kind == noSearch) {
		err = fmt.Errorf("%s %v in %s got the block %q", e.tool, e.input, s.corpus, block)
	}
	return err
}

func (s *series) at(percentile int) time.Duration { return machine.Percentile(s.times, percentile) }

func (b *bench) plan(ctx context.Context) (all []*series, err error) {
	for _, c := range b.corpora {
		for _, kind := range kinds {
			events := make([]event, eventsPerKind)
			for i := range events {
				if events[i], err = kind.make(c, ctx); err != nil {
					return nil, err
				}
			}
			first := len(all)
			for _, who := range b.contenders() {
				if who.name != bare || events[0].query != nil {
					all = append(all, &series{contender: who, corpus: c.name, kind: kind.name, events: events})
					all[len(all)-1].floor = all[first]
				}
			}
		}
	}
	return all, nil
}

// settle waits for the build that an agent's first event starts where a built-in graph came from the cache.
func (b *bench) settle(ctx context.Context, c *corpus, env ...string) error {
	e, err := c.grep(ctx)
	if err = errors.Join(err, b.warm(ctx, c, env...)); err == nil {
		_, _, err = b.hook(e, b.newSession(), env...)
	}
	return errors.Join(err, b.warm(ctx, c, env...))
}

// latency shuffles all series together, so that a change in the machine's load hits each alike.
func (b *bench) latency(ctx context.Context, t table) error {
	all, err := b.plan(ctx)
	for _, c := range b.corpora {
		for _, env := range [][]string{nil, {liveOnly}} {
			if err == nil {
				err = b.settle(ctx, c, env...)
			}
		}
	}
	if err != nil {
		return err
	}
	var order []*series
	for _, s := range all {
		for range (s.runs**rounds + 9) / 10 {
			order = append(order, s)
		}
	}
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	fmt.Fprintln(os.Stderr, "timing", len(order), "runs")
	for _, s := range order {
		if err := s.step(ctx); err != nil || ctx.Err() != nil {
			return fmt.Errorf("%s: %w", s.name, errors.Join(err, ctx.Err()))
		}
	}

	t.row("corpus", "event", "contender", "runs", "blocks", "median ms", "p99 ms", "median/floor", "p99/floor's")
	for _, s := range all {
		t.row(s.corpus, s.kind, s.name, strconv.Itoa(len(s.times)), strconv.Itoa(s.blocks), millis(s.at(50)), millis(s.at(99)),
			fmt.Sprintf("%.2f", float64(s.at(50))/float64(s.floor.at(50))), fmt.Sprintf("%.2f", float64(s.at(99))/float64(s.floor.at(99))))
	}
	if *chart == "" {
		return nil
	}
	return os.WriteFile(*chart, draw(all), 0o644)
}

func millis(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%.0f", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.3g", d.Seconds()*1000)
}
