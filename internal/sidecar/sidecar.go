// Package sidecar is the long-lived process that answers hooks and commands, and the
// client that commands reach it with.
//
// One sidecar serves all of a user's sessions. A request's deadline runs from the start of
// its hook, so queueing counts, and a panic costs only the request that caused it.
package sidecar

import (
	"bufio"
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"graphside/internal/base/config"
	"graphside/internal/base/paths"
	"graphside/internal/hook/journal"
	"graphside/internal/hook/wire"
	"graphside/internal/sidecar/engine"
)

const (
	// How often the sidecar checks whether it should end.
	watchEvery = 2 * time.Second
	// A client gets this long to send its request, and as long again to take the reply and to confirm it.
	ioLimit         = 5 * time.Second
	maxRequestBytes = 8 * wire.MaxEventBytes
)

type server struct {
	self    string
	address wire.Address
	engine  *engine.Engine
	memory  memory
	debts   debts
	calls   sync.Map // holds each call that is being answered
	began   time.Time
	ctx     context.Context
	stop    context.CancelCauseFunc

	requests    sync.WaitGroup
	busy        atomic.Int64
	lastUsed    atomic.Int64 // as time since began
	firstServed sync.Once
}

// Run serves until ctx ends, it is told to stop or it is no longer wanted, and then says
// which. self is the augment executable.
func Run(ctx context.Context, self string) (why string, err error) {
	s := &server{self: self, address: wire.Find(self), began: time.Now()}
	claim, err := claimAddress(ctx, s.address)
	if err != nil {
		if !errors.Is(err, errRunning) && paths.Trusted(s.address.Dir) == nil {
			journal.Append(s.address.Dir, journal.Entry{Time: s.began, Outcome: journal.NoSidecar, Cause: err.Error()})
		}
		return "", err
	}
	cbm := currentCBM()
	s.engine = newEngine(self, s.address, forHooks)
	s.ctx, s.stop = context.WithCancelCause(ctx)

	s.requests.Go(func() {
		s.stop(s.watch(claim, cbm))
		claim.listener.Close()
	})
	for s.ctx.Err() == nil {
		conn, err := claim.listener.Accept()
		if err != nil {
			time.Sleep(5 * time.Millisecond) // out of descriptors, or stopping
			continue
		}
		s.requests.Go(func() { s.serve(conn) })
	}
	// These are not deferred, since a panic would then wait for the requests and lose its trace.
	s.requests.Wait()
	s.engine.Close()
	claim.release()
	return context.Cause(s.ctx).Error(), nil
}

// watch returns why the sidecar should end.
func (s *server) watch(claim *claim, cbm *cbmChoice) error {
	for {
		settings, _ := config.Load()
		idle := time.Since(s.began) - time.Duration(s.lastUsed.Load())
		switch {
		case s.busy.Load() == 0 && idle >= settings.Idle:
			return errors.New("idle")
		case !claim.held():
			return errors.New("its socket or lock was removed")
		// Holding on to a replaced CBM would lock the user out of the new one. A command
		// under "go run" may still be at work, though its executable has gone.
		case (wire.Find(s.self) != s.address || cbm.isOutdated()) && s.busy.Load() == 0:
			return errors.New("augment or CBM was replaced")
		}
		s.engine.Trim()
		select {
		case <-time.After(min(watchEvery, settings.Idle)):
		case <-s.ctx.Done():
			return nil
		}
	}
}

func (s *server) serve(conn net.Conn) {
	growStack(0)
	s.busy.Add(1)
	defer func() {
		conn.Close()
		s.lastUsed.Store(int64(time.Since(s.began)))
		s.busy.Add(-1)
	}()
	defer s.survive()
	_ = conn.SetReadDeadline(time.Now().Add(ioLimit))
	kind, body, err := wire.Read(bufio.NewReader(conn), maxRequestBytes)
	if err != nil {
		return
	}
	switch kind {
	case wire.Event:
		s.serveEvent(conn, body)
	case wire.Command:
		s.serveCommand(conn, body)
	case wire.Ping:
		s.address.Serving()
		_ = send(conn, wire.Reply, nil)
	case wire.Stop:
		s.stop(errors.New("asked to stop"))
	}
	s.firstServed.Do(s.address.Serving)
}

// growStack makes room for a whole answer while the stack is shallow. Doubling it several times
// in the midst of one would move every frame each time, which is slow.
//
//go:noinline
func growStack(i int) byte {
	var room [20 << 10]byte
	return room[i]
}

func send(conn net.Conn, kind wire.Kind, body []byte) error {
	_ = conn.SetWriteDeadline(time.Now().Add(ioLimit))
	return wire.Write(conn, kind, body)
}
