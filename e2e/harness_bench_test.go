package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// OMP runs handlers in the order of their extensions, so these two enclose ours.
const (
	startClock = `export default (api) => api.on("tool_result", () => { globalThis.started = performance.now(); });`
	stopClock  = `import { appendFileSync } from "node:fs";
export default (api) => api.on("tool_result", () => {
	appendFileSync(process.env.HOME + "/clock", (performance.now() - globalThis.started).toFixed(3) + "ms\n");
});`
)

// BenchmarkInsideOMP reports the time that the plugin adds to a tool call in
// real OMP: ns/op is the median. turn-ns is the median time between two model
// requests, which holds that time, the tool's and OMP's own. Give it a count,
// such as -benchtime 200x.
func BenchmarkInsideOMP(b *testing.B) {
	b.Run("grep", func(b *testing.B) {
		benchmarkInsideOMP(b, func(name string) step {
			return step{omp.grep(name), "func " + name, []string{name}}
		})
	})
	b.Run("no-search", func(b *testing.B) {
		benchmarkInsideOMP(b, func(name string) step { return echo(omp, name) })
	})
}

func benchmarkInsideOMP(b *testing.B, stepFor func(function string) step) {
	r := newRig(b)
	// Each call has a function of its own, so that none is silent as a repeat.
	source, steps := "package many\n", make([]step, b.N)
	for i := range steps {
		name := fmt.Sprintf("Task%05d", i)
		source += fmt.Sprintf("\nfunc %s() {}\n\nfunc run%05d() { %[1]s() }\n", name, i)
		steps[i] = stepFor(name)
	}
	r.write(filepath.Join(r.repo, "many", "many.go"), source)
	r.augment("warm")

	r.write("start.js", startClock)
	r.write("stop.js", stopClock)
	r.converse(append(omp.configure(r),
		"-e", filepath.Join(r.env.Home, "start.js"),
		"-e", filepath.Join(r.copyPlugin(), "extension", "omp-augment.ts"),
		"-e", filepath.Join(r.env.Home, "stop.js"),
	), steps...)

	clock, err := os.ReadFile(filepath.Join(r.env.Home, "clock"))
	r.must(err)
	var added, turns []time.Duration
	heard := r.model.heard()
	for i, reading := range strings.Fields(string(clock)) {
		d, err := time.ParseDuration(reading)
		r.must(err)
		added, turns = append(added, d), append(turns, heard[i+1].arrived.Sub(heard[i].arrived))
	}
	slices.Sort(added)
	slices.Sort(turns)
	b.ReportMetric(float64(added[b.N/2]), "ns/op")
	b.ReportMetric(float64(added[b.N*99/100]), "p99-ns")
	b.ReportMetric(float64(turns[b.N/2]), "turn-ns")
}
