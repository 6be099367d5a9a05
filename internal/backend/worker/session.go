package worker

import (
	"context"
	"slices"

	"graphside/internal/graph"
)

// A session is a process that has stayed after its build. It implements graph.Session.
type session struct {
	pool   *Pool
	child  *process
	memory int64
}

func (p *Pool) admit(child *process, memory int64) *session {
	s := &session{p, child, memory}
	p.change(func() { p.sessions = append(p.sessions, s) })
	return s
}

// kept returns the memory of the sessions. The caller holds the lock.
func (p *Pool) kept() (bytes int64) {
	for _, s := range p.sessions {
		bytes += s.memory
	}
	return bytes
}

// evictLocked takes out the sessions that the running builds leave no room for. The caller ends them.
func (p *Pool) evictLocked() (evicted []*session) {
	for len(p.sessions) > 0 && (p.granted+p.kept() > p.all() || p.running+len(p.sessions) > maxSessions) {
		evicted, p.sessions = append(evicted, p.sessions[0]), p.sessions[1:]
	}
	return evicted
}

func (s *session) Update(ctx context.Context, changed []string, to graph.Receiver) (graph.Summary, error) {
	last, err := s.child.ask(ctx, to, request{Changed: changed})
	if err != nil {
		s.Close()
		return graph.Summary{}, err
	}
	return *last.Summary, nil
}

func (s *session) Review(ctx context.Context, edits []graph.Edit, thorough bool) (graph.Review, error) {
	if len(edits) == 0 {
		return graph.Review{}, nil
	}
	last, err := s.child.ask(ctx, graph.Receiver{}, request{Edits: edits, Thorough: thorough})
	if err != nil {
		s.Close()
	}
	return last.Review, err
}

func (s *session) Keep() (kept bool) {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if kept = s.leaveLocked(); kept {
		s.pool.sessions = append(s.pool.sessions, s)
	}
	return kept
}

func (s *session) Close() {
	s.child.end()
	s.pool.change(func() { s.leaveLocked() })
}

func (s *session) leaveLocked() (wasThere bool) {
	i := slices.Index(s.pool.sessions, s)
	if i >= 0 {
		s.pool.sessions = slices.Delete(s.pool.sessions, i, i+1)
	}
	return i >= 0
}
