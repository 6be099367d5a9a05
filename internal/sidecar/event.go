package sidecar

import (
	"cmp"
	"context"
	"net"
	"strings"
	"time"

	"graphside/internal/block"
	"graphside/internal/config"
	"graphside/internal/engine"
	"graphside/internal/graph"
	"graphside/internal/host"
	"graphside/internal/journal"
	"graphside/internal/lookup"
	"graphside/internal/paths"
	"graphside/internal/plain"
	"graphside/internal/wire"
)

const (
	// This much of a deadline, at most, is left for the reply's way back.
	replyMargin = 15 * time.Millisecond
	// Searches in one command share the budget, but a block needs about this many bytes.
	leastShare = 300
	warmLimit  = 10 * time.Minute
)

// A response is what one event gets.
type response struct {
	text, notice string
	// keys are remembered once the response has been delivered.
	keys  []string
	entry journal.Entry
}

func (s *server) serveEvent(conn net.Conn, body []byte) {
	hook, payload, err := wire.ParseEvent(body)
	if err != nil {
		return
	}
	ctx, cancel := context.WithDeadline(s.ctx, hook.Began.Add(hook.Deadline-min(replyMargin, hook.Deadline/10)))
	defer cancel()

	ev, err := host.Parse(hook.Host, payload)
	who := reader{hook.Host, ev.Session, ev.Agent}
	var r response
	switch {
	case err != nil:
		r.entry = journal.Entry{Outcome: journal.BadEvent, Cause: err.Error()}
	case ev.Kind == host.Start:
		r.entry = journal.Entry{Event: "start", Outcome: journal.Noted}
		s.memory.forget(who)
		s.requests.Go(func() { s.warm(hook.Host, ev.Dir) })
	case ev.Kind == host.Reset:
		r.entry = journal.Entry{Event: "reset", Outcome: journal.Noted}
		s.memory.forget(who)
	case len(ev.Lookups) == 0:
		r.entry = journal.Entry{Event: "tool", Outcome: journal.NoSearch}
	default:
		r = s.respond(ctx, who, ev.Dir, ev.Lookups)
	}
	if hook.Shadow {
		if r.text != "" {
			r.entry.Outcome = journal.Shadowed
		}
		r.text, r.notice = "", ""
	}

	// Remembering comes first, since the next hook may start the moment this one has its reply.
	reply := host.Reply(hook.Host, ev, r.text, r.notice)
	took := time.Since(hook.Began)
	if took >= hook.Deadline {
		return // the hook has given up, and logs that itself
	}
	s.memory.remember(who, r.keys)
	if send(conn, wire.Reply, reply) != nil {
		s.memory.retract(who, r.keys)
		return
	}
	r.entry.Time, r.entry.Host, r.entry.Micros = hook.Began, hook.Host, took.Microseconds()
	journal.Append(s.address.Dir, r.entry)
}

// respond answers an event's lookups in turn, under one budget.
func (s *server) respond(ctx context.Context, who reader, workDir string, lookups []lookup.Lookup) response {
	settings, _ := config.Load()
	r := response{entry: journal.Entry{Event: string(lookups[0].Kind)}}
	var texts []string
	var problem *engine.Problem
	repeats, symbols, budget := 0, settings.Limit, settings.Budget
	for i, l := range lookups {
		sharers := 1 + searches(lookups[i+1:])
		a, err := s.engine.Find(ctx, workDir, graph.Question{
			Lookup: l, Allowed: lookup.NewScope(settings.Include, settings.Exclude),
			Limit: max(symbols/sharers, 1), Rows: block.CallerRows, Callers: block.CallersPerRow,
		})
		if err != nil {
			problem = cmp.Or(problem, engine.AsProblem(err))
			continue
		}
		given := s.memory.given(who, a.Root, l.Kind == lookup.Read, r.keys)
		r.keys = append(r.keys, s.memory.dropForeign(who, &a, l.Kind == lookup.Read)...)
		b := block.Write(a.Findings, block.Options{Graph: a.Graph, Live: a.Source == engine.Live, Budget: max(budget/sharers, min(budget, leastShare)), Given: given})
		repeats, r.entry.Source = repeats+b.Repeats, a.Source
		if b.Text == "" {
			continue
		}
		for _, key := range b.Keys {
			r.keys = append(r.keys, a.Root+key)
		}
		texts = append(texts, b.Text)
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
func (s *server) notify(r *response, who reader, p *engine.Problem, l lookup.Lookup) {
	lasting := p.Reason == engine.NoGraph || p.Reason == engine.NotIndexed || p.Reason == engine.Refused
	if !lasting || !paths.Within(l.Dir, l.Target()) {
		return
	}
	if s.memory.firstNotice(who, p.Reason) {
		r.notice = "graphside: " + plain.Cut(p.Cause, 400) + ". Fix: " + plain.Cut(p.Fix, 400)
	}
}

// warm gets a new session's project ready, and logs how that went.
func (s *server) warm(hostName, dir string) {
	if dir == "" {
		return
	}
	defer s.survive()
	ctx, cancel := context.WithTimeout(s.ctx, warmLimit)
	defer cancel()
	entry := journal.Entry{Time: time.Now(), Host: hostName, Event: "warm", Outcome: journal.Warmed}
	if err := s.engine.Wait(ctx, dir, engine.ForServer, func(string) {}); err != nil {
		p := engine.AsProblem(err)
		entry.Outcome, entry.Cause, entry.Fix = p.Reason, p.Cause, p.Fix
	}
	entry.Micros = time.Since(entry.Time).Microseconds()
	journal.Append(s.address.Dir, entry)
}
