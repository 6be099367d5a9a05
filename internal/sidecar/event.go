package sidecar

import (
	"cmp"
	"context"
	"net"
	"strings"
	"time"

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
	borrowed := ev.Host != hook.Host
	hook.Host = cmp.Or(ev.Host, hook.Host)
	who := reader{hook.Host, ev.Session, ev.Agent}
	taken, release := s.takeCall(who, ev, borrowed)
	defer release()
	var w warning
	if ev.Kind == harness.Tool && taken {
		w = s.warn(ctx, who, ev, hook.Began)
	}
	var r response
	switch {
	case err != nil:
		r.entry = journal.Entry{Outcome: journal.BadEvent, Cause: err.Error()}
	case !taken:
		r.entry = journal.Entry{Event: "tool", Outcome: journal.Repeated}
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
		r = s.respond(ctx, who, ev, len(w.text))
	}
	if w.text != "" {
		r.text = strings.TrimSuffix(w.text+"\n"+r.text, "\n")
		r.entry = journal.Entry{Event: r.entry.Event, Outcome: journal.Appended, Source: r.entry.Source, Bytes: len(r.text)}
	}
	if hook.Shadow {
		if r.text != "" {
			r.entry.Outcome = journal.Shadowed
		}
		r.text, r.notice = "", ""
	}

	if r.text != "" && ev.Call != "" {
		r.lesson.keys = append(r.lesson.keys, callKey(ev.Call, borrowed))
	}
	// Remembering comes first, since the next hook may start the moment this one has its reply.
	s.memory.remember(who, r.lesson)
	reply := harness.Reply(hook.Host, ev, r.text, r.notice)
	took := time.Since(hook.Began)
	receipt := deliver(conn, hook, reply)
	if receipt != wire.Delivered {
		if s.memory.retract(who, r.lesson); w.text != "" {
			w.putBack()
		}
		if receipt == wire.GaveUp {
			return // the hook has logged the event
		}
		took = time.Since(hook.Began)
		r.entry = undelivered(r.entry, took >= hook.Deadline)
	}
	r.entry.Time, r.entry.Host, r.entry.Micros = hook.Began, hook.Host, took.Microseconds()
	journal.Append(s.address.Dir, r.entry)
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
