package graphclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// Naming the version spares mcp-go's discovery probe, which costs 5 s where it is ignored.
const protocolVersion = "2025-06-18"

var errExited = errors.New("it exited")

// A session is one life of the server. Its context ends, with the cause, when it can
// serve no more.
type session struct {
	ctx  context.Context
	fail context.CancelCauseFunc

	child         *child
	transport     *transport.Stdio
	name, version string
	stall, reply  time.Duration
	turns         chan struct{}
	lastID        atomic.Int64
}

func openSession(ctx context.Context, opts Options) (*session, error) {
	s := &session{stall: opts.Stall, reply: opts.Reply, turns: make(chan struct{}, opts.Parallel)}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	var err error
	if s.child, err = startChild(opts, s.fail); err != nil {
		s.fail(err)
		return nil, fmt.Errorf("cannot start the graph server: %w", err)
	}
	s.transport = transport.NewIO(s.child, s.child.stdin, nil)
	late := time.AfterFunc(opts.Handshake, func() {
		s.fail(fmt.Errorf("it did not finish its handshake in %v", opts.Handshake))
	})
	defer late.Stop()
	if err := s.handshake(); err != nil {
		s.broke(fmt.Errorf("it refused the handshake: %w", err))
		return nil, s.close()
	}
	return s, nil
}

func (s *session) handshake() error {
	c := client.NewClient(s.transport, client.WithProtocolVersion(protocolVersion))
	if err := c.Start(s.ctx); err != nil {
		return err
	}
	var req mcp.InitializeRequest
	req.Params.ProtocolVersion = protocolVersion
	req.Params.ClientInfo = mcp.Implementation{Name: "graphside", Version: "1"}
	res, err := c.Initialize(s.ctx, req)
	if err != nil {
		return err
	}
	s.name, s.version = res.ServerInfo.Name, res.ServerInfo.Version
	return nil
}

// broke ends the session. A broken pipe is most often the first sign of an exit, which
// is the better cause to report, so that gets a moment to come first.
func (s *session) broke(err error) {
	if s.ctx.Err() == nil && s.child.exitsWithin(exitGrace/5) {
		err = errExited
	}
	s.fail(err)
}

// close tears a failed session down and says why it failed.
func (s *session) close() error {
	said := s.child.stop()
	s.transport.Close()
	err := fmt.Errorf("the graph server failed: %w", context.Cause(s.ctx))
	if errors.Is(err, errExited) {
		err = fmt.Errorf("%w (%v)", err, s.child.cmd.ProcessState)
	}
	if said != "" {
		err = fmt.Errorf("%w: %s", err, said)
	}
	return err
}

// request sends one request and returns what decode makes of its result. The exchange
// and the decoding run on their own goroutine, since neither heeds a context. A call
// that is given up keeps its turn until the server has answered it.
func request[T any](ctx context.Context, c *Client, method string, params any, decode func(json.RawMessage) (T, error)) (T, error) {
	var none T
	s, err := c.current()
	if err != nil {
		return none, err
	}
	if err := ctx.Err(); err != nil {
		return none, err
	}
	select {
	case s.turns <- struct{}{}:
	case <-ctx.Done():
		return none, ctx.Err()
	case <-s.ctx.Done():
		return none, s.lost()
	}

	var value T
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("decoding the reply: %v", p)
			}
		}()
		var raw json.RawMessage
		if raw, err = s.exchange(method, params); err == nil {
			value, err = decode(raw)
		}
	}()
	select {
	case <-done:
		return value, err
	case <-ctx.Done():
		go s.failIfWedged(done)
		return none, ctx.Err()
	}
}

func (s *session) exchange(method string, params any) (json.RawMessage, error) {
	defer func() { <-s.turns }()
	s.child.expectReply()
	if s.reply > 0 {
		late := time.AfterFunc(s.reply, func() { s.fail(fmt.Errorf("it did not answer a call in %v", s.reply)) })
		defer late.Stop()
	}
	// The handshake has used the low numbers.
	id := mcp.NewRequestId(100 + s.lastID.Add(1))
	res, err := s.transport.SendRequest(s.ctx, transport.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: id, Method: method, Params: params,
	})
	switch {
	case err != nil:
		s.broke(err)
		return nil, s.lost()
	case res.Error != nil:
		return nil, &ToolError{Message: res.Error.Message, Status: strconv.Itoa(res.Error.Code)}
	}
	return res.Result, nil
}

func (s *session) lost() error {
	return fmt.Errorf("lost the graph server: %w", context.Cause(s.ctx))
}

func (s *session) failIfWedged(answered <-chan struct{}) {
	select {
	case <-answered:
	case <-time.After(s.stall):
		s.fail(errors.New("it stopped answering"))
	}
}
