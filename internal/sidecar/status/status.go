// Package status gathers all that explains why a block appears or does not.
package status

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"graphside/internal/base/config"
	"graphside/internal/base/paths"
	"graphside/internal/graph"
	"graphside/internal/harness"
	"graphside/internal/harness/install"
	"graphside/internal/hook/journal"
	"graphside/internal/lookup"
	"graphside/internal/sidecar"
)

const (
	// All steps together take no longer than this.
	budget = 10 * time.Second
	// Of that, this much is kept for the sidecar to report what it was waiting for.
	reportTime = time.Second
)

// Status is what --json prints.
type Status struct {
	Version  string `json:"version"`
	Dir      string `json:"dir"`
	StateDir string `json:"state_dir"`
	Mode     string `json:"mode"`
	Deadline string `json:"deadline"`
	sidecar.Report
	Hosts    []Host   `json:"hosts"`
	Counters Counters `json:"counters"`
}

// A Host is one harness: how it is set up, and when it was last heard from.
type Host struct {
	install.State
	LastEvent time.Time `json:"last_event,omitzero"`
}

// Gather finds out how things stand for dir. self is the augment executable.
func Gather(ctx context.Context, self, version, dir string, progress func(string)) Status {
	end := time.Now().Add(budget - reportTime/2)
	ctx, cancel := context.WithDeadline(ctx, end)
	defer cancel()
	settings, mistakes := config.Load()
	s := Status{Version: version, Dir: dir, StateDir: paths.State(), Mode: string(settings.Mode), Deadline: settings.Deadline.String()}

	var err error
	s.Report, err = sidecar.Inspect(ctx, self, sidecar.Command{Verb: sidecar.Status, Lookup: lookup.Lookup{Dir: dir}, Until: end.Add(-reportTime)}, progress)
	s.Problems, s.Notes = append([]graph.Problem{}, s.Problems...), append([]string{}, s.Notes...)
	if err != nil {
		s.problem(journal.NoSidecar, err.Error(), "augment stop")
	}
	for _, mistake := range mistakes {
		s.problem("config", mistake.Error(), "correct it; until then that setting has its default")
	}
	if settings.Mode != config.On {
		s.problem("mode", "the mode is "+string(settings.Mode)+", so nothing is appended", "unset AUGMENT_MODE, and mode in "+paths.Config())
	}
	if _, err := paths.Sibling("augment-hook"); err != nil {
		s.problem("no-hook", err.Error(), "install all the programs, as with: go install ./cmd/augment ./cmd/augment-hook ./cmd/augment-ts")
	}
	if err := tryWrite(s.StateDir); err != nil {
		s.problem("state", "nothing can be logged or cached: "+err.Error(), "make room there, or set AUGMENT_STATE_DIR")
	}
	log := readLog(s.StateDir)
	s.Counters = count(log)
	s.checkHosts(log)
	s.checkDeadlines(log, settings.Deadline)
	s.checkCrashes(log)
	return s
}

func (s *Status) problem(reason, cause, fix string) {
	s.Problems = append(s.Problems, graph.Problem{Reason: reason, Cause: cause, Fix: fix})
}

func (s *Status) checkHosts(log []journal.Entry) {
	heard := false
	for _, state := range install.Inspect(s.Dir) {
		h := Host{State: state}
		var last journal.Entry // the last that says whether the graph could be reached
		for _, e := range log {
			if e.Host != h.Host {
				continue
			}
			if h.LastEvent = e.Time; e.Outcome != journal.Noted && e.Outcome != journal.NoSearch && e.Outcome != graph.Starting {
				last = e
			}
		}
		s.Hosts = append(s.Hosts, h)
		heard = heard || h.Registered || h.Problem != "" || !h.LastEvent.IsZero()
		switch {
		case h.Problem != "":
			s.problem("host", h.Host+": "+h.Problem, h.Fix)
		case h.Registered && h.LastEvent.IsZero() && gateOf(h.Host) != nil:
			s.Notes = append(s.Notes, h.Host+" has sent no event yet: "+gateOf(h.Host).ChangeNote)
		}
		if h.Note != "" {
			s.Notes = append(s.Notes, h.Host+": "+h.Note)
		}
		s.checkLast(last)
	}
	s.checkUnknownHosts(log)
	if !heard {
		s.problem("host", "the hook is not registered with any harness", "augment install HOST")
	}
	if s.CBM != nil && s.CBM.Version != "" && install.HarvestDue(s.CBM.Version) {
		s.Notes = append(s.Notes, "a harvest is due, since OMP lacks this CBM's skill, rule and agents: augment cbm harvest")
	}
}

// gateOf returns nil unless a harness runs only the hooks that its user has approved.
func gateOf(name string) *harness.Gate {
	for _, a := range harness.Adapters() {
		if hooks, ok := a.Setup.Registration.(harness.Hooks); ok && a.Name == name {
			return hooks.Gate
		}
	}
	return nil
}

// checkCrashes points to the stack of the last day's latest panic or crash.
func (s *Status) checkCrashes(log []journal.Entry) {
	for _, e := range slices.Backward(log) {
		if e.Outcome == journal.Panicked && e.Host == "" && time.Since(e.Time) < 24*time.Hour {
			s.Notes = append(s.Notes, e.Cause+", "+ago(e.Time)+"; please report it with its stack from "+journal.Files(s.StateDir)[1])
			return
		}
	}
}

// checkUnknownHosts reports a HOST that is none of ours, unless a real one has been heard since.
func (s *Status) checkUnknownHosts(log []journal.Entry) {
	for _, e := range slices.Backward(log) {
		if slices.Contains(harness.Names(), e.Host) && e.Event != "warm" {
			return
		}
		if e.Outcome == journal.BadEvent {
			s.problem(e.Outcome, "the last event, "+ago(e.Time)+", got nothing: "+e.Cause, "correct the registered command, or run: augment install HOST")
			return
		}
	}
}

// checkLast reports how a host's last search failed. A harness can run the hook in another
// environment than this command has, so that may be the only sign.
func (s *Status) checkLast(e journal.Entry) {
	for _, p := range s.Problems {
		if p.Cause == e.Cause {
			return
		}
	}
	cause := fmt.Sprintf("%s's last event, %s, got nothing: %s", e.Host, ago(e.Time), e.Cause)
	switch e.Outcome {
	case graph.ServerError, graph.NoGraph, journal.NoSidecar, journal.BadEvent, journal.TooLarge, journal.Panicked:
		s.problem(e.Outcome, cause, cmp.Or(e.Fix, "if it goes on, see "+journal.Files(s.StateDir)[1]))
	}
}

func (s *Status) checkDeadlines(log []journal.Entry, deadline time.Duration) {
	const window, mendedAfter = 20, 3
	searches, missed, since := 0, 0, 0
	var waited time.Duration // by the last miss, which tells its deadline
	for i := len(log) - 1; i >= 0 && searches < window; i-- {
		if !isSearch(log[i]) || log[i].Outcome == graph.Starting {
			continue
		}
		if log[i].Outcome == journal.Late {
			if missed++; missed == 1 {
				since, waited = searches, time.Duration(log[i].Micros)*time.Microsecond
			}
		}
		searches++
	}
	if missed*10 <= searches {
		return
	}
	cause := fmt.Sprintf("%d of the last %d searches missed the deadline", missed, searches)
	switch {
	case waited < deadline/2:
		s.Notes = append(s.Notes, fmt.Sprintf("%s, which was then shorter than this command's %v; if it goes on, raise AUGMENT_DEADLINE where the harness runs", cause, deadline))
	case since >= mendedAfter:
		s.Notes = append(s.Notes, fmt.Sprintf("%s, but not the last %d", cause, since))
	default:
		s.problem(journal.Late, fmt.Sprintf("%s of %v", cause, deadline),
			fmt.Sprintf(`run "augment warm", so that the mirror answers, or allow more time: AUGMENT_DEADLINE=%v, or deadline in %s`, 3*deadline, paths.Config()))
	}
}

func ago(t time.Time) string {
	d := max(time.Since(t), 0)
	if d < time.Minute {
		return d.Round(time.Second).String() + " ago"
	}
	return strings.TrimSuffix(d.Round(time.Minute).String(), "0s") + " ago"
}
