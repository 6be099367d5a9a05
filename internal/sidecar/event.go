package sidecar

import (
	"context"
	"net"
	"time"

	"graphside/internal/base/checkout"
	"graphside/internal/harness"
	"graphside/internal/hook/journal"
	"graphside/internal/hook/wire"
)

// Up to this much of a deadline is kept for sending the reply and printing it.
const replyMargin = 15 * time.Millisecond

// serveEvent answers one event of a harness, and logs what the agent got.
func (s *server) serveEvent(conn net.Conn, body []byte) {
	hook, payload, err := wire.ParseEvent(body)
	if err != nil {
		return
	}
	ctx, cancel := context.WithDeadline(s.ctx, hook.Began.Add(hook.Deadline-min(replyMargin, hook.Deadline/10)))
	defer cancel()

	ev, err := harness.Parse(hook.Host, payload)
	who := reader{hook.Host, ev.Session, ev.Agent}
	if len(ev.Edited) > 0 {
		s.noteEdits(who, ev.Dir, ev.Edited)
	}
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
	case len(ev.Lookups) == 0 && len(ev.Edited) > 0:
		r.entry = journal.Entry{Event: "edit", Outcome: journal.Noted}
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
	s.memory.remember(who, r.keys)
	reply := harness.Reply(hook.Host, ev, r.text, r.notice)
	took := time.Since(hook.Began)
	receipt := deliver(conn, hook, reply)
	if receipt != wire.Delivered {
		s.memory.retract(who, r.keys)
		if receipt == wire.GaveUp {
			return // the hook has logged the event
		}
		took = time.Since(hook.Began)
		r.entry = undelivered(r.entry, took >= hook.Deadline)
	}
	r.entry.Time, r.entry.Host, r.entry.Micros = hook.Began, hook.Host, took.Microseconds()
	journal.Append(s.address.Dir, r.entry)
}

// noteEdits has the graph follow an agent's edits while that agent goes on.
func (s *server) noteEdits(who reader, workDir string, files []string) {
	keys := make([]string, len(files))
	for i, file := range files {
		keys[i] = editKey(checkout.Real(file))
	}
	s.memory.remember(who, keys)
	s.requests.Go(func() {
		defer s.survive()
		ctx, cancel := context.WithTimeout(s.ctx, ioLimit)
		defer cancel()
		s.engine.Edited(ctx, workDir, files)
	})
}

// undelivered returns the entry for an event whose hook ended without a receipt.
func undelivered(e journal.Entry, late bool) journal.Entry {
	if e.Outcome == journal.BadEvent {
		return e // it would have got nothing in any case, and this cause is the one to mend
	}
	e = journal.Entry{Event: e.Event, Outcome: journal.Undelivered, Cause: "the hook did not pass the reply on"}
	if late {
		e.Outcome = journal.Late
	}
	return e
}

// deliver sends a reply and returns the hook's receipt, or zero if there is none. That the
// socket takes the reply proves nothing, since the hook may be giving up at that moment.
func deliver(conn net.Conn, hook wire.Hook, reply []byte) wire.Kind {
	// A hook that has gone may still have left its receipt.
	if err := send(conn, wire.Reply, reply); err == nil && hook.NoReceipt {
		return wire.Delivered
	}
	_ = conn.SetReadDeadline(time.Now().Add(ioLimit))
	receipt, _, err := wire.Read(conn, 0)
	if err != nil {
		return 0
	}
	return receipt
}
