package sidecar

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"graphside/internal/base/config"
	"graphside/internal/base/paths"
	"graphside/internal/base/plain"
	"graphside/internal/graph"
	"graphside/internal/graph/answer"
	"graphside/internal/graph/block"
	"graphside/internal/harness"
	"graphside/internal/harness/shell"
	"graphside/internal/hook/journal"
	"graphside/internal/lookup"
	"graphside/internal/sidecar/engine"
)

// A response is what one event gets.
type response struct {
	text, notice string
	// lesson is remembered once the response has been delivered.
	lesson lesson
	entry  journal.Entry
}

// A finding is the answer to one of an event's lookups.
type finding struct {
	lookup.Lookup
	engine.Answer
	opts block.Options
}

// respond answers an event's lookups in turn, under one budget. A warning may have taken some bytes of that.
func (s *server) respond(ctx context.Context, who reader, ev harness.Event, taken int) response {
	settings, _ := config.Load()
	r := response{entry: journal.Entry{Event: string(ev.Lookups[0].Kind)}}
	if shell.MayWrite(ev.Command) {
		doubtLines(ev.Lookups)
	}
	agent := newLearner(&s.memory, who, ev.Lookups)
	var found []finding
	var problem *graph.Problem
	for _, l := range ev.Lookups {
		a, err := s.engine.Find(ctx, engine.Request{
			Lookup: l, WorkDir: ev.Dir, Include: settings.Include, Exclude: settings.Exclude,
			Limit: settings.Limit, Rows: block.CallerRows, Callers: block.CallersPerRow,
			Quotes: settings.Quotes, GapsOnly: !settings.Reads, Known: agent.knowledge(""),
		})
		if err != nil {
			problem = cmp.Or(problem, graph.AsProblem(err))
			continue
		}
		agent.see(a.Root, a.Context)
		agent.dropCommon(l, a.Root, &a.Findings)
		opts := blockOptions(a, ev.Dir)
		opts.Brief, opts.Escaped, opts.Known, opts.Edited = true, ev.Escaped, agent.knowledge(a.Root), s.memory.edited(who, a.Root)
		found, r.entry.Source = append(found, finding{l, a, opts}), a.Source
	}
	left := allowance{settings.Limit, settings.Budget, settings.QuoteBudget}
	if taken > 0 {
		left.spend(0, taken, 0)
	}
	var repeats int
	r.text, repeats = writeBlocks(found, agent, left)
	if !ev.Unread {
		r.lesson = agent.lasting
	}
	switch {
	case r.text != "":
		r.entry.Outcome, r.entry.Bytes = journal.Appended, len(r.text)
	case problem != nil:
		r.entry.Outcome, r.entry.Cause, r.entry.Fix = problem.Reason, problem.Cause, problem.Fix
		s.notify(&r, who, problem, ev.Lookups[0])
	case repeats > 0:
		r.entry.Outcome = journal.Repeated
	default:
		r.entry.Outcome = journal.NoMatch
	}
	return r
}

// doubtLines is for a command that may have changed a file after it looked at it. Its hits must be found again by their text.
func doubtLines(lookups []lookup.Lookup) {
	for i := range lookups {
		l := &lookups[i]
		if l.Inexact = l.Kind == lookup.Read; l.Result != nil {
			for j, hit := range l.Result.Hits {
				l.Result.Hits[j] = lookup.Hit{File: hit.File, Text: hit.Text}
			}
		}
	}
}

// notify tells the user, once, of a lasting problem with the working directory. A look at
// some file elsewhere is nothing to mend.
func (s *server) notify(r *response, who reader, p *graph.Problem, l lookup.Lookup) {
	lasting := p.Reason == graph.NoGraph || p.Reason == graph.NotIndexed || p.Reason == graph.Refused
	if !lasting || !paths.Within(l.Dir, l.Target()) {
		return
	}
	if s.memory.firstNotice(who, p.Reason) {
		r.notice = "graphside: " + plain.Cut(p.Cause, 400) + ". Fix: " + plain.Cut(p.Fix, 400)
	}
}

// blockOptions says how to write an answer for an agent that works in dir.
func blockOptions(a engine.Answer, dir string) block.Options {
	var graphs []string
	for _, p := range a.Projects {
		if !slices.Contains(graphs, p.Graph) {
			graphs = append(graphs, p.Graph)
		}
	}
	return block.Options{
		Graph: strings.Join(graphs, ", "), Live: a.Source == engine.Live, Paths: block.PathsFrom(a.Root, dir), Known: answer.Knowledge{Root: a.Root},
	}
}
