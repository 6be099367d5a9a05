package sidecar

import (
	"fmt"

	"graphside/internal/harness"
)

// A call is one tool call of one agent. A harness may run several of our hooks after it, one by
// one or all at once: Copilot runs Claude Code's as well as its own.
type call struct {
	who reader
	id  string
}

// callKey is remembered with a reply that had something to say. borrowed says that the hook was
// registered for another harness.
func callKey(id string, borrowed bool) string { return fmt.Sprint("call ", id, borrowed) }

// takeCall reports whether a hook is to answer ev. It is not if another hook is doing so, or has done.
func (s *server) takeCall(who reader, ev harness.Event, borrowed bool) (taken bool, release func()) {
	c := call{who, ev.Call}
	if c.id == "" {
		return true, func() {}
	}
	if _, busy := s.calls.LoadOrStore(c, nil); busy {
		return false, func() {}
	}
	answered := s.memory.has(who, callKey(c.id, !borrowed)) || !ev.CallRecurs && s.memory.has(who, callKey(c.id, borrowed))
	return !answered, func() { s.calls.Delete(c) }
}
