package sidecar

import (
	"context"
	"net"
	"time"

	"graphside/internal/harness"
	"graphside/internal/hook/journal"
	"graphside/internal/hook/wire"
)

// This much of a deadline, at most, is left for the reply's way back.
const replyMargin = 15 * time.Millisecond

func (s *server) serveEvent(conn net.Conn, body []byte) {
	hook, payload, err := wire.ParseEvent(body)
	if err != nil {
		return
	}
	ctx, cancel := context.WithDeadline(s.ctx, hook.Began.Add(hook.Deadline-min(replyMargin, hook.Deadline/10)))
	defer cancel()

	ev, err := harness.Parse(hook.Host, payload)
	who := reader{hook.Host, ev.Session, ev.Agent}
	var r response
	switch {
	case err != nil:
		r.entry = journal.Entry{Outcome: journal.BadEvent, Cause: err.Error()}
	case ev.Kind == harness.Start:
		r.entry = journal.Entry{Event: "start", Outcome: journal.Noted}
		s.memory.forget(who)
		s.requests.Go(func() { s.warm(hook.Host, ev.Dir) })
	case ev.Kind == harness.Reset:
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
	reply := harness.Reply(hook.Host, ev, r.text, r.notice)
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
