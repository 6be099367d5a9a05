package sidecar

import (
	"context"
	"time"

	"graphside/internal/graph"
	"graphside/internal/hook/journal"
	"graphside/internal/lookup"
	"graphside/internal/sidecar/engine"
)

const warmLimit = 10 * time.Minute

// warm gets a new session's project ready, and logs how that went.
func (s *server) warm(hostName, dir string) {
	if dir == "" {
		return
	}
	defer s.survive()
	ctx, cancel := context.WithTimeout(s.ctx, warmLimit)
	defer cancel()
	entry := journal.Entry{Time: time.Now(), Host: hostName, Event: "warm", Outcome: journal.Warmed}
	if err := s.engine.Wait(ctx, engine.Request{Lookup: lookup.Lookup{Dir: dir}, WorkDir: dir}, engine.ForAnswer, func(string) {}); err != nil {
		p := graph.AsProblem(err)
		entry.Outcome, entry.Cause, entry.Fix = p.Reason, p.Cause, p.Fix
	}
	entry.Micros = time.Since(entry.Time).Microseconds()
	journal.Append(s.address.Dir, entry)
}
