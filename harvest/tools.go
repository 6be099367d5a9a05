package harvest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"graphside/internal/base/proc"
)

// Pinning the protocol spares a discovery probe that CBM ignores for five seconds.
const protocolVersion = "2025-06-18"

// tools returns the argument names of each tool. It needs a session, and so a
// daemon, which is gone again when it returns.
func (c *cbm) tools(ctx context.Context) (map[string][]string, error) {
	tools, err := c.session(ctx)
	if err != nil {
		err = fmt.Errorf("ask %s for its tools: %w", c.binary, err)
	}
	return tools, errors.Join(err, c.awaitDaemonExit(context.WithoutCancel(ctx)))
}

func (c *cbm) session(ctx context.Context) (map[string][]string, error) {
	ctx, cancel := limited(ctx)
	defer cancel()
	var stderr transcript
	replies, stdout := io.Pipe()
	cmd := c.command(ctx, c.binary)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	group, err := proc.Start(cmd)
	if err != nil {
		return nil, err
	}
	defer group.Kill()
	// mcp-go does not notice that a server died, so the exit ends the calls.
	alive, died := context.WithCancelCause(ctx)
	go func() {
		_ = cmd.Wait() // the state below says it all
		stdout.Close()
		died(fmt.Errorf("the server ended early (%s)", cmd.ProcessState))
	}()
	session := client.NewClient(transport.NewIO(io.LimitReader(replies, 16<<20), stdin, nil), client.WithProtocolVersion(protocolVersion))
	tools, err := listTools(alive, session)
	if err != nil && alive.Err() != nil {
		err = context.Cause(alive)
	}
	session.Close()
	_, _ = io.Copy(io.Discard, replies) // until it exits, which it does at the end of stdin
	if err != nil {
		// A broken pipe can come before the server's last words have been read.
		err = stderr.explain(ctx, err)
	}
	return tools, err
}

func listTools(ctx context.Context, session *client.Client) (map[string][]string, error) {
	if err := session.Start(ctx); err != nil {
		return nil, err
	}
	hello := mcp.InitializeParams{ProtocolVersion: protocolVersion, ClientInfo: mcp.Implementation{Name: "graphside-harvest", Version: "1"}}
	if _, err := session.Initialize(ctx, mcp.InitializeRequest{Params: hello}); err != nil {
		return nil, err
	}
	list, err := session.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return nil, err
	}
	if len(list.Tools) == 0 {
		return nil, fmt.Errorf("%w: it lists no tools", ErrMissing)
	}
	tools := map[string][]string{}
	for _, tool := range list.Tools {
		tools[tool.Name] = slices.Collect(maps.Keys(tool.InputSchema.Properties))
	}
	return tools, nil
}

// awaitDaemonExit waits for the daemon, which normally follows its last session.
// One that lingers is asked to stop, which CBM declines while anyone else uses it.
func (c *cbm) awaitDaemonExit(ctx context.Context) error {
	ctx, cancel := limited(ctx)
	defer cancel()
	for try := 1; ; try++ {
		active, err := c.daemonActive(ctx)
		if active && try == 5 {
			_, err = c.run(ctx, c.binary, "daemon", "stop")
		}
		if err != nil {
			return fmt.Errorf("the scratch CBM daemon may still be running: %w", err)
		}
		if !active {
			return nil
		}
		time.Sleep(100 * time.Millisecond)
	}
}
