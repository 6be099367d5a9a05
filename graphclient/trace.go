package graphclient

import (
	"context"

	"graphside/generated"
)

// A TraceRequest asks who calls a function, tests included.
type TraceRequest struct {
	Project string
	// Function is a qualified name, or a short one that is unique.
	Function string
	// Depth is the number of hops, 3 by default.
	Depth int
}

// A Trace holds a function's callers, or the candidates when its name was ambiguous.
type Trace struct {
	Callers []TraceCaller
	// Total counts the callers, of which at most 5,000 are listed.
	Total int
	// Candidates are qualified names.
	Candidates []string
}

// A TraceCaller reaches the function in Hop calls.
type TraceCaller struct {
	Name, QualifiedName string
	Hop                 int
}

type traceReply struct {
	Callers     table
	Total       int `json:"callers_total"`
	Suggestions []struct {
		QualifiedName string `json:"qualified_name"`
	}
}

// Trace lists callers by hop. For a popular function it can hold the session for seconds.
func (c *Client) Trace(ctx context.Context, req TraceRequest) (Trace, error) {
	args := arguments{
		generated.TracePathProject:      req.Project,
		generated.TracePathFunctionName: req.Function,
		generated.TracePathDirection:    "inbound",
		generated.TracePathIncludeTests: true,
		generated.TracePathLimit:        5000,
	}
	set(args, generated.TracePathDepth, req.Depth)
	reply, err := call[traceReply](ctx, c, generated.ToolTracePath, args)
	if err != nil {
		return Trace{}, err
	}
	rows, err := reply.Callers.rows()
	if err != nil {
		return Trace{}, err
	}
	trace := Trace{Total: reply.Total}
	for _, row := range rows {
		var caller TraceCaller
		caller.Name, caller.QualifiedName = row.names()
		if caller.Hop, err = row.number("hop"); err != nil {
			return Trace{}, err
		}
		trace.Callers = append(trace.Callers, caller)
	}
	for _, s := range reply.Suggestions {
		trace.Candidates = append(trace.Candidates, s.QualifiedName)
	}
	return trace, nil
}
