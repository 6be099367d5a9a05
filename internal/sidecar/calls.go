package sidecar

// A call is one tool call of one agent. A harness may run several of our hooks after it, one by
// one or all at once: Copilot runs Claude Code's as well as its own.
type call struct {
	who reader
	id  string
}

// key is remembered with a reply that had something to say.
func (c call) key() string { return "call " + c.id }

// takeCall reports whether a hook is to answer c. It is not if another hook is doing so, or has done.
func (s *server) takeCall(c call) (taken bool, release func()) {
	if c.id == "" {
		return true, func() {}
	}
	if _, busy := s.calls.LoadOrStore(c, nil); busy {
		return false, func() {}
	}
	return !s.memory.has(c.who, c.key()), func() { s.calls.Delete(c) }
}
