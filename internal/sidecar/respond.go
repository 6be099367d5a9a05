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
	"graphside/internal/hook/journal"
	"graphside/internal/lookup"
	"graphside/internal/sidecar/engine"
)

// Searches in one command share the budget, but a block needs about this many bytes.
const leastShare = 300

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
		agent.dropCommon(l, a.Root, &a.Findings)
		opts := blockOptions(a, ev.Dir)
		opts.Brief, opts.Escaped, opts.Known, opts.Edited = true, ev.Escaped, agent.knowledge(a.Root), s.memory.edited(who, a.Root)
		found, r.entry.Source = append(found, finding{l, a, opts}), a.Source
	}
	if taken > 0 {
		taken += len("\n")
	}
	var repeats int
	r.text, repeats = writeBlocks(found, agent, settings.Limit, settings.Budget-taken, settings.QuoteBudget-taken)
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

// writeBlocks shares the rows and bytes among the findings, and keeps room for the gaps of the later ones.
func writeBlocks(found []finding, agent *learner, limit, budget, quoteBudget int) (text string, repeats int) {
	reserved, sharers := make([]int, len(found)+1), make([]int, len(found)+1)
	for i, f := range slices.Backward(found) {
		if reserved[i], sharers[i] = reserved[i+1], sharers[i+1]; len(f.Symbols) > 0 {
			sharers[i]++
		}
		if i > 0 && len(f.Gaps) > 0 {
			f.opts.Budget, f.opts.Continued = min(leastShare, budget/2-reserved[i]), true
			reserved[i] += len(block.Write(answer.Findings{Gaps: f.Gaps}, f.opts).Text) + len("\n")
		}
	}
	var texts []string
	for i, f := range found {
		room, among := budget-reserved[i+1], max(sharers[i], 1)
		f.opts.Budget, f.opts.QuoteBudget = max(room/among, min(room, leastShare)), quoteBudget-reserved[i+1]-sharers[i+1]*leastShare
		if f.opts.Limit, f.opts.Continued = max(limit/among, 1), len(texts) > 0; limit == 0 {
			f.Findings = answer.Findings{Gaps: f.Gaps}
		}
		f.opts.Budget = min(f.opts.Budget, quoteBudget-reserved[i+1])
		b := block.Write(f.Findings, f.opts)
		if agent.learn(f.Lookup, f.Root, &f.Findings, b); b.Text != "" {
			texts, limit = append(texts, b.Text), limit-b.Named
			budget, quoteBudget = budget-min(len(b.Text), f.opts.Budget)-len("\n"), quoteBudget-len(b.Text)-len("\n")
		}
		repeats += b.Repeats
	}
	return strings.Join(texts, "\n"), repeats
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
