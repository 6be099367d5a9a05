package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"graphside/internal/base/plain"
	"graphside/internal/sidecar/engine"
)

// String is the report for a terminal.
func (s Status) String() string {
	var out strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&out, "%-9s %s\n", label, plain.Cut(fmt.Sprintf(format, args...), 1000))
	}
	line("augment", "%s, mode %s, deadline %s", s.Version, s.Mode, s.Deadline)
	if p := s.Sidecar; p != nil {
		line("sidecar", "pid %d, started %s, state in %s", p.PID, ago(p.Started), s.StateDir)
	}
	if c := s.CBM; c != nil {
		line("cbm", "%s, %s", c.Path, cmp.Or(c.Version, "version unknown"))
	}
	if len(s.Covering) == 0 {
		line("project", "none covers %s", s.Dir)
	}
	for _, p := range s.Covering {
		line("project", "%s at %s, from the %s", p.Name, p.Root, p.Describe())
		line("answers", "%s", Freshness(p))
	}
	for _, h := range s.Hosts {
		if h.Detected || h.Registered || !h.LastEvent.IsZero() {
			line(h.Host, "%s", h.summary())
		}
	}
	c := s.Counters
	line("events", "%d logged, %d appended (%d bytes), %d past the deadline", c.Events, c.Appends, c.Bytes, c.DeadlineMisses)
	if len(c.Silences) > 0 {
		var reasons []string
		for _, reason := range slices.Sorted(maps.Keys(c.Silences)) {
			reasons = append(reasons, fmt.Sprintf("%s %d", reason, c.Silences[reason]))
		}
		line("silent", "%s", strings.Join(reasons, ", "))
	}
	if c.MedianMicros > 0 {
		line("latency", "median %v, p99 %v", time.Duration(c.MedianMicros)*time.Microsecond, time.Duration(c.P99Micros)*time.Microsecond)
	}
	for _, note := range s.Notes {
		line("note", "%s", note)
	}
	for _, p := range s.Problems {
		line("problem", "%s", p.Cause)
		if p.Fix != "" {
			line("  fix", "%s", p.Fix)
		}
	}
	return out.String()
}

// Freshness says where a project's answers come from, and how recent that is.
func Freshness(p engine.Covering) string {
	if !p.Ready {
		return "none for now"
	}
	text := "live"
	if p.Source == engine.Mirror {
		state := "up to date with the graph"
		switch {
		case p.StaleFiles > 0:
			state = staleFiles(p.StaleFiles)
		case p.Unchecked:
			state = "not checked against the graph"
		case p.Behind:
			state = "behind the graph until its next refresh"
		}
		text = fmt.Sprintf("mirror of %d symbols, %s", p.Symbols, state)
	}
	if indexed, err := time.Parse(time.RFC3339, p.Generation); err == nil {
		text += ", indexed " + ago(indexed)
	}
	if p.StaleFix != "" {
		text += "; " + p.StaleFix
	}
	return text
}

func staleFiles(n int) string {
	if n == 1 {
		return "with 1 stale file"
	}
	return fmt.Sprintf("with %d stale files", n)
}

func (h Host) summary() string {
	text := "not registered"
	if h.Plugin != "" {
		text = "registered by the plugin " + h.Plugin + ", in " + h.File
	} else if h.Registered {
		text = "registered in " + h.File
	}
	if h.LastEvent.IsZero() {
		return text + ", no event yet"
	}
	return text + ", last event " + ago(h.LastEvent)
}
