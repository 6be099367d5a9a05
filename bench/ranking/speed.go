package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"runtime/metrics"
	"slices"
	"time"

	"graphside/bench/internal/machine"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

const megabyte = 1 << 20

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// reportMirror measures what a mirror costs once it is built.
func reportMirror(ctx context.Context, w io.Writer, m *mirror.Mirror, all []graph.Symbol, ext string) error {
	if err := reportCache(w, m); err != nil {
		return err
	}
	return reportLookups(ctx, w, m, all, ext)
}

func reportCache(w io.Writer, m *mirror.Mirror) error {
	dir, err := os.MkdirTemp("", "ranking")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	cache := mirror.Cache{Dir: dir}
	if err := cache.Save(m); err != nil {
		return err
	}
	var times []time.Duration
	var held uint64
	for range 9 {
		runtime.GC()
		before, start := heapBytes(), time.Now()
		opened, err := cache.Open(m.Project())
		if err != nil {
			return err
		}
		times = append(times, time.Since(start))
		runtime.GC()
		held = max(heapBytes(), before) - before
		runtime.KeepAlive(opened)
	}
	fmt.Fprintf(w, "held\t%.1f MB of heap (%.1f MB by its own count)\n", float64(held)/megabyte, float64(m.Bytes())/megabyte)
	fmt.Fprintf(w, "cache open\t%v\n", machine.Percentile(times, 50).Round(100*time.Microsecond))
	return nil
}

// reportLookups times Match with reach and callers, for the lookups that match the most.
func reportLookups(ctx context.Context, w io.Writer, m *mirror.Mirror, all []graph.Symbol, ext string) error {
	root := m.Project().Root
	var popular, wild []string
	for _, s := range all[:min(len(all), 100)] {
		popular = append(popular, regexp.QuoteMeta(s.Name))
	}
	common, everywhere := commonWords(all), glob(root, "**/*"+ext)
	scoped := slices.Clone(common)
	for i, q := range common {
		scoped[i].filter.Scope = everywhere.filter.Scope
		wild = append(wild, q.text+`\w+`)
	}
	pairs := commonest(all, func(name string) []string { return twoLetters.FindAllString(name, -1) })

	var every []time.Duration
	for _, class := range []struct {
		name      string
		questions []question
	}{
		{"the 100 best names", greps(popular, false, 100)},
		{"fmt.Errorf", greps([]string{`fmt\.Errorf`}, false, 1)},
		{"common words, any case", common},
		{"the same in " + everywhere.text, scoped},
		{`the same with \w+`, greps(wild, true, 100)},
		{"two letters, any case", greps(pairs, true, 100)},
		{"directories", directories(root, all)},
		{everywhere.text, []question{everywhere}},
	} {
		const runs = 2000
		var times []time.Duration
		total := 0
		for i := 0; i < runs && len(class.questions) > 0; i++ {
			start := time.Now()
			matches, err := m.Match(ctx, class.questions[i%len(class.questions)].filter)
			if err != nil {
				return err
			}
			times, total = append(times, time.Since(start)), total+matches.Total
		}
		every = append(every, times...)
		if len(times) > 0 {
			fmt.Fprintf(w, "lookup: %s\t%s, %d matches each\n", class.name, spread(times), total/runs)
		}
	}
	fmt.Fprintf(w, "lookup: all of these\t%s\n", spread(every))
	return nil
}

func spread(times []time.Duration) string {
	return fmt.Sprintf("median %d µs, p99 %d µs", machine.Percentile(times, 50).Microseconds(), machine.Percentile(times, 99).Microseconds())
}
