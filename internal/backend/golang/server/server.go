// Package server is "augment graph-server": an MCP server for one tree of Go source, with the
// tool names and reply shapes of CBM. It is a view of the facts that the Go backend builds.
package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"graphside/generated"
	"graphside/internal/base/language"
)

const serverName = "graphside-builtin"

// Serve indexes root and answers MCP requests until in ends.
func Serve(ctx context.Context, root string, in io.Reader, out io.Writer) error {
	root, err := directory(root)
	if err != nil {
		return fmt.Errorf("cannot serve a graph: %w", err)
	}
	k := newFollower(root, defaultLimits)
	ctx, stop := context.WithCancel(ctx)
	ended, end := context.WithCancel(context.Background())
	go func() {
		defer end()
		k.run(ctx)
	}()
	// The build gets a moment to clean up, but a type check cannot be interrupted.
	defer sleep(ended, 300*time.Millisecond, nil)
	defer stop()
	err = mcpserver.NewStdioServer(newServer(k)).Listen(ctx, in, out)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func isSource(file string) bool { return language.Of(file) != "" }

func directory(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil {
		return "", err
	} else if !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory", path)
	}
	return filepath.EvalSymlinks(path)
}

// object is a JSON object of a reply.
type object = map[string]any

// A failure is the payload of a call that did not succeed.
type failure struct {
	Cause  string `json:"error"`
	Hint   string `json:"hint,omitempty"`
	Status string `json:"status,omitempty"`
}

func (f *failure) Error() string { return f.Cause }

func newServer(k *follower) *mcpserver.MCPServer {
	s := mcpserver.NewMCPServer(serverName, "1", mcpserver.WithToolCapabilities(false), mcpserver.WithRecovery())
	addTool(s, generated.ToolListProjects, "List the one project that this server holds.",
		func(_ context.Context, args paging) (object, error) {
			all := []object{{"name": filepath.Base(k.root), "root_path": k.root}}
			projects, more := page(all, args.Offset, args.Limit, defaultPage)
			return object{
				"projects": projects, "total": len(all), "offset": args.Offset, "limit": cmp.Or(args.Limit, defaultPage),
				"returned": len(projects), "has_more": more,
			}, nil
		})
	addTool(s, generated.ToolSearchGraph, "Find definitions and files by name, path, label or degree.", onGraph(k, search))
	addTool(s, generated.ToolTracePath, "List a function's callers or callees by hop.", onGraph(k, trace))
	addTool(s, generated.ToolQueryGraph, "Read nodes or edges in bulk, with a subset of Cypher.", onGraph(k, query))
	addTool(s, generated.ToolCheckIndexCoverage, "Tell where the graph has gaps or is out of date, and look for edits.",
		func(ctx context.Context, args coverageArgs) (object, error) {
			if args.Fresh {
				args.unsettled = !k.lookNow(ctx)
			} else if looked := k.look(); !slices.ContainsFunc(args.Paths, isSource) {
				looked(ctx) // a question about source files comes from a hook, and their own stamps answer it
			}
			return onGraph(k, coverage)(ctx, args)
		})
	return s
}

// addTool declares a read-only tool whose arguments are the fields of A.
func addTool[A any](s *mcpserver.MCPServer, name, description string, answer func(context.Context, A) (object, error)) {
	tool := mcp.NewTool(name, mcp.WithDescription(description), mcp.WithInputSchema[A](),
		mcp.WithReadOnlyHintAnnotation(true), mcp.WithDestructiveHintAnnotation(false), mcp.WithOpenWorldHintAnnotation(false))
	s.AddTool(tool, func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var args A
		var reply any
		err := req.BindArguments(&args)
		if err == nil {
			reply, err = answer(ctx, args)
		}
		if err != nil {
			f := &failure{Cause: err.Error()}
			errors.As(err, &f)
			reply = f
		}
		text, marshalErr := json.Marshal(reply)
		// CBM repeats the payload as structuredContent, which only doubles the work.
		result := mcp.NewToolResultText(string(text))
		result.IsError = err != nil
		return result, marshalErr
	})
}

// inProject is the argument that every tool on a graph takes.
type inProject struct {
	Project string `json:"project"`
}

func (p inProject) project() string { return p.Project }

// onGraph has a tool answer from the newest graph.
func onGraph[A interface{ project() string }](k *follower, tool func(snapshot, A) (object, error)) func(context.Context, A) (object, error) {
	return func(_ context.Context, args A) (object, error) {
		if args.project() != filepath.Base(k.root) {
			return nil, &failure{Cause: "project not found or not indexed", Hint: "list_projects gives the name of the one project here"}
		}
		snap, err := k.current()
		if err != nil {
			return nil, err
		}
		return tool(snap, args)
	}
}

const defaultPage = 50

type paging struct {
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
}

// page cuts one page out of all, and says whether more follow.
func page[T any](all []T, offset, limit, defaultLimit int) (items []T, more bool) {
	if limit <= 0 {
		limit = defaultLimit
	}
	rest := all[min(max(offset, 0), len(all)):]
	return rest[:min(limit, len(rest))], limit < len(rest)
}
