package cbm

import (
	"context"
	"errors"
	"slices"
	"strings"

	"graphside/generated"
	"graphside/graphclient"
	"graphside/internal/graph"
)

var neededTools = []string{generated.ToolListProjects, generated.ToolSearchGraph, generated.ToolCheckIndexCoverage, generated.ToolQueryGraph}

// Health says whether CBM answers, and what has kept a repository from being indexed.
func (b *Backend) Health(ctx context.Context) (h graph.Health) {
	if b.session != nil {
		h = b.serverHealth(ctx)
		h.Problems = append(h.Problems, b.indexProblems()...)
		if b.declaredIn != "" {
			h.Notes = append(h.Notes, "CBM is the build that the MCP entry in "+b.declaredIn+" runs, since only one can be live")
		}
	}
	return h
}

// serverHealth says whether CBM starts, and has the tools that are needed.
func (b *Backend) serverHealth(ctx context.Context) (h graph.Health) {
	err := b.session.Ready(ctx)
	info := b.session.Info()
	h.Server = &graph.Server{Path: b.path, Version: info.Version, PID: info.PID, Starts: info.Starts}
	var tools []graphclient.Tool
	if err == nil {
		tools, err = b.session.Tools(ctx)
	}
	if err != nil {
		if info.Err != nil || !errors.Is(err, ctx.Err()) {
			h.Problems = []graph.Problem{*graph.AsProblem(explain(err))}
		}
		return h
	}
	if info.Version != generated.CBMVersion {
		h.Notes = []string{"CBM is version " + info.Version + ", and graphside's tool names come from " + generated.CBMVersion}
	}
	missing := slices.DeleteFunc(slices.Clone(neededTools), func(name string) bool {
		return slices.ContainsFunc(tools, func(t graphclient.Tool) bool { return t.Name == name })
	})
	if len(missing) > 0 {
		h.Problems = []graph.Problem{{
			Reason: "missing-tool", Cause: "CBM lacks a tool that is needed: " + strings.Join(missing, ", "),
			Fix: "use CBM " + generated.CBMVersion + " or later: " + getCBM,
		}}
	}
	return h
}
