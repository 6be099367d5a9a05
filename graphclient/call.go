package graphclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
)

// Arguments that only releases after the harvested one declare. Older ones ignore them.
const (
	argFormat    = "format"
	argMaxTokens = "max_output_tokens"
	argPathLimit = "path_limit"
	argStatus    = "status"
)

// Only the built-in graph declares this argument.
const argFresh = "fresh"

const (
	maxTokens = 1_000_000
	// No listing has this many pages, so a server that claims more is going in circles.
	maxPages = 1000
)

var errEndless = errors.New("the graph server's pages do not end")

// A ToolError is the server's own refusal of a call. The session is still good.
type ToolError struct {
	Message string `json:"error"`
	Hint    string `json:"hint"`
	// Status is the server's word for the case, or a JSON-RPC error code.
	Status string `json:"status"`
}

func (e *ToolError) Error() string { return e.Message }

type arguments map[string]any

// set adds an argument unless it has its zero value.
func set[T comparable](a arguments, name string, value T) {
	var zero T
	if value != zero {
		a[name] = value
	}
}

// call runs a tool and decodes its JSON payload as a T.
func call[T any](ctx context.Context, c *Client, tool string, args arguments) (T, error) {
	args[argFormat], args[argMaxTokens] = "json", maxTokens
	params := mcp.CallToolParams{Name: tool, Arguments: args}
	value, err := request(ctx, c, string(mcp.MethodToolsCall), params, decodeResult[T])
	if err != nil {
		return value, fmt.Errorf("%s: %w", tool, err)
	}
	return value, nil
}

func decodeResult[T any](raw json.RawMessage) (T, error) {
	var value T
	var result struct {
		Content    []struct{ Text string }
		Structured json.RawMessage `json:"structuredContent"`
		IsError    bool
	}
	if err := json.Unmarshal(raw, &result); err != nil {
		return value, fmt.Errorf("unreadable reply: %w", err)
	}
	// Some releases send an empty structuredContent beside the real text, which follows any
	// notice of an update.
	payload := []byte(result.Structured)
	if len(payload) <= len("null") && len(result.Content) > 0 {
		payload = []byte(result.Content[len(result.Content)-1].Text)
	}
	if result.IsError {
		var refusal ToolError
		if json.Unmarshal(payload, &refusal) != nil || refusal.Message == "" {
			refusal.Message = cmp.Or(refusal.Hint, string(payload))
		}
		return value, &refusal
	}
	if err := json.Unmarshal(payload, &value); err != nil {
		return value, fmt.Errorf("unreadable reply: %w", err)
	}
	return value, nil
}

// A Tool is one of the server's tools, with its arguments' names in order.
type Tool struct {
	Name      string
	Arguments []string
}

// Tools lists the server's tools.
func (c *Client) Tools(ctx context.Context) ([]Tool, error) {
	var tools []Tool
	var params mcp.PaginatedParams
	for range maxPages {
		page, err := request(ctx, c, string(mcp.MethodToolsList), params, func(raw json.RawMessage) (page mcp.ListToolsResult, err error) {
			err = json.Unmarshal(raw, &page)
			return page, err
		})
		if err != nil {
			return nil, fmt.Errorf("listing tools: %w", err)
		}
		for _, t := range page.Tools {
			tools = append(tools, Tool{t.Name, slices.Sorted(maps.Keys(t.InputSchema.Properties))})
		}
		if params.Cursor = page.NextCursor; params.Cursor == "" {
			return tools, nil
		}
	}
	return nil, errEndless
}
