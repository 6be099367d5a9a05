// Package graphclient keeps one stdio MCP session to a code graph server, such as
// codebase-memory-mcp (CBM), and makes typed calls on it. Only Index changes anything.
//
// No call waits for a handshake, and none outlasts its context. A server that dies or
// wedges is reopened twice at once, and after that with a long back-off.
package graphclient

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"graphside/internal/base/paths"
)

// ErrStarting is returned by a call made before the handshake has ended.
var ErrStarting = errors.New("the graph server is still starting")

// ErrClosed is returned by a call made after Close.
var ErrClosed = errors.New("the graph session is closed")

const (
	quickRestarts = 2
	// A session that lasted this long was healthy, so its end starts the count anew.
	healthyAfter = time.Minute
	maxBackoff   = 5 * time.Minute
)

// Find returns the CBM executable to use: the one that AUGMENT_GRAPH names, a pinned
// managed copy, the one on PATH, the one in ~/.local/bin, or the managed copy.
func Find() (string, error) { return paths.CBM() }

// Options says how to run the server. Only Command is required.
type Options struct {
	Command string
	Args    []string
	// Env is the server's whole environment; nil inherits this process's.
	Env []string
	// Dir is the server's working directory. The default is an empty one, so that
	// CBM's auto-index has nothing to take.
	Dir string

	// Parallel is how many calls the server takes at once. The default, 1, suits CBM.
	// Further calls wait on this side, so that one whose context ends is never sent.
	Parallel int
	// Handshake bounds the server's start. The default is 30 s.
	Handshake time.Duration
	// Stall is how long a call may go on after its context has ended, before the
	// server counts as wedged. The default is 5 s.
	Stall time.Duration
	// Reply, if set, is how long one reply may take before the server counts as wedged,
	// however long the call's context allows.
	Reply time.Duration
	// Backoff is the first long pause between restarts, which then doubles.
	// The default is 30 s.
	Backoff time.Duration
}

// Info describes the server and the state of its session.
type Info struct {
	Name, Version string
	// PID is zero while no session is open, and Err then says why.
	PID int
	Err error
	// Starts counts the times that the server was started.
	Starts int
}

// A Client is safe for concurrent use.
type Client struct {
	opts Options
	stop context.CancelFunc
	done chan struct{}

	mu       sync.Mutex
	session  *session
	info     Info
	endPause context.CancelFunc // set during a back-off
	changed  chan struct{}      // closed and replaced when session or info.Err changes
}

// Open starts the server in the background and returns at once.
func Open(opts Options) *Client {
	opts.Parallel = max(opts.Parallel, 1)
	opts.Handshake = cmp.Or(opts.Handshake, 30*time.Second)
	opts.Stall = cmp.Or(opts.Stall, 5*time.Second)
	opts.Backoff = cmp.Or(opts.Backoff, 30*time.Second)
	ctx, stop := context.WithCancel(context.Background())
	c := &Client{
		opts: opts, stop: stop, info: Info{Err: ErrStarting},
		done: make(chan struct{}), changed: make(chan struct{}),
	}
	go c.supervise(ctx)
	return c
}

// Ready waits until a session is open. During a back-off it returns the failure that led to it.
func (c *Client) Ready(ctx context.Context) error {
	for {
		c.mu.Lock()
		err, changed := c.info.Err, c.changed
		c.mu.Unlock()
		if !errors.Is(err, ErrStarting) {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return errors.Join(err, ctx.Err())
		}
	}
}

// Retry cuts a back-off short, for when the cause may have been mended.
func (c *Client) Retry() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.endPause != nil {
		c.endPause()
		c.endPause, c.info.Err = nil, ErrStarting
	}
}

// Info returns the current state without waiting.
func (c *Client) Info() Info {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.info
}

// Close ends the server and waits until it is gone. CBM's shared daemon is left alone.
func (c *Client) Close() error {
	c.stop()
	<-c.done
	return nil
}

func (c *Client) supervise(ctx context.Context) {
	defer close(c.done)
	defer c.publish(nil, ErrClosed)
	for failures, pause := 0, c.opts.Backoff; ctx.Err() == nil; {
		lasted, err := c.run(ctx)
		if lasted > healthyAfter {
			failures, pause = 0, c.opts.Backoff
		}
		if failures++; failures <= quickRestarts {
			continue
		}
		c.backOff(ctx, pause, err)
		pause = min(2*pause, maxBackoff)
	}
}

func (c *Client) backOff(ctx context.Context, pause time.Duration, cause error) {
	ctx, end := context.WithTimeout(ctx, pause)
	defer end()
	c.mu.Lock()
	c.endPause = end
	c.publishLocked(nil, cause)
	c.mu.Unlock()
	<-ctx.Done()
	c.Retry()
}

// run sees one session through, and returns how long it served and why it ended.
func (c *Client) run(ctx context.Context) (time.Duration, error) {
	c.mu.Lock()
	c.info.Starts++
	c.mu.Unlock()
	s, err := openSession(ctx, c.opts)
	if err != nil {
		return 0, err
	}
	opened := time.Now()
	c.publish(s, nil)
	<-s.ctx.Done()
	c.publish(nil, ErrStarting)
	return time.Since(opened), s.close()
}

func (c *Client) publish(s *session, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.publishLocked(s, err)
}

func (c *Client) publishLocked(s *session, err error) {
	c.session, c.info.Err, c.info.PID = s, err, 0
	if s != nil {
		c.info.Name, c.info.Version, c.info.PID = s.name, s.version, s.child.cmd.Process.Pid
	}
	close(c.changed)
	c.changed = make(chan struct{})
}

func (c *Client) current() (*session, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session, c.info.Err
}
