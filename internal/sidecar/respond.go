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
	"graphside/internal/graph/block"
	"graphside/internal/hook/journal"
	"graphside/internal/lookup"
	"graphside/internal/sidecar/engine"
)

// Searches in one command share the budget, but a block needs about this many bytes.
const leastShare = 300

// A response is what one event gets.
type response struct {
	text, notice string
	// keys are remembered once the response has been delivered.
	keys  []string
	entry journal.Entry
}

// respond answers an event's lookups in turn, under one budget. A warning may have taken some bytes of that.
func (s *server) respond(ctx context.Context, who reader, workDir string, lookups []lookup.Lookup, taken int) response {
	settings, _ := config.Load()
	r := response{entry: journal.Entry{Event: string(lookups[0].Kind)}}
	var texts []string
	var problem *graph.Problem
	repeats, symbols, budget := 0, settings.Limit, settings.Budget
	if taken > 0 {
		budget -= taken + len("\n")
	}
	for i, l := range lookups {
		sharers := 1 + searches(lookups[i+1:])
		a, err := s.engine.Find(ctx, engine.Request{
			Lookup: l, WorkDir: workDir, Include: settings.Include, Exclude: settings.Exclude,
			Limit: max(symbols/sharers, 1), Rows: block.CallerRows, Callers: block.CallersPerRow,
		})
		if err != nil {
			problem = cmp.Or(problem, graph.AsProblem(err))
			continue
		}
		opts := blockOptions(a, workDir, max(budget/sharers, min(budget, leastShare)))
		opts.Given = s.memory.given(who, l.Kind == lookup.Read, r.keys)
		opts.Edited = s.memory.edited(who, a.Root)
		r.keys = append(r.keys, s.memory.dropCommon(who, &a, l.Kind == lookup.Read)...)
		b := block.Write(a.Findings, opts)
		repeats, r.entry.Source = repeats+b.Repeats, a.Source
		if b.Text == "" {
			continue
		}
		r.keys, texts = append(r.keys, b.Keys...), append(texts, b.Text)
		if symbols, budget = symbols-len(b.Symbols), budget-len(b.Text)-1; symbols == 0 {
			break
		}
	}

	r.text = strings.Join(texts, "\n")
	switch {
	case r.text != "":
		r.entry.Outcome, r.entry.Bytes = journal.Appended, len(r.text)
	case problem != nil:
		r.entry.Outcome, r.entry.Cause, r.entry.Fix = problem.Reason, problem.Cause, problem.Fix
		s.notify(&r, who, problem, lookups[0])
	case repeats > 0:
		r.entry.Outcome = journal.Repeated
	default:
		r.entry.Outcome = journal.NoMatch
	}
	return r
}

func searches(lookups []lookup.Lookup) (n int) {
	for _, l := range lookups {
		if l.Kind != lookup.Read {
			n++
		}
	}
	return n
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
func blockOptions(a engine.Answer, dir string, budget int) block.Options {
	var graphs []string
	for _, p := range a.Projects {
		if !slices.Contains(graphs, p.Graph) {
			graphs = append(graphs, p.Graph)
		}
	}
	return block.Options{Graph: strings.Join(graphs, ", "), Live: a.Source == engine.Live, Paths: block.PathsFrom(a.Root, dir), Budget: budget}
}
