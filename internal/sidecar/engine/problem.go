package engine

import (
	"context"
	"errors"

	"mvdan.cc/sh/v3/syntax"

	"graphside/graphclient"
	"graphside/internal/base/paths"
	"graphside/internal/hook/journal"
)

// A Problem is why the graph cannot answer, with what the user can do about it.
type Problem struct {
	Reason string `json:"reason"`
	Cause  string `json:"cause"`
	Fix    string `json:"fix,omitempty"`
}

// The reasons. Starting ends by itself.
const (
	Starting    = "starting"
	NoGraph     = "no-graph"
	NotIndexed  = "not-indexed"
	Refused     = "refused"
	ServerError = "server-error"
)

func (p *Problem) Error() string {
	if p.Fix == "" {
		return p.Cause
	}
	return p.Cause + "\nfix: " + p.Fix
}

// AsProblem gives any error of a lookup a reason.
func AsProblem(err error) *Problem {
	var p *Problem
	var refusal *graphclient.ToolError
	isRefusal := errors.As(err, &refusal)
	switch {
	case errors.As(err, &p):
		return p
	case errors.Is(err, graphclient.ErrStarting):
		return &Problem{Starting, graphclient.ErrStarting.Error(), "wait for it with: augment warm"}
	case errors.Is(err, context.DeadlineExceeded):
		return &Problem{journal.Late, "the graph server did not answer in time", ""}
	case isRefusal && refusal.Status == "indexing":
		return &Problem{Starting, refusal.Message, "wait for it with: augment warm"}
	case isRefusal && refusal.Status == "refused":
		return &Problem{Refused, refusal.Message, refusal.Hint}
	}
	return &Problem{ServerError, err.Error(), "mend what the server names; if a harness strips CBM_CACHE_DIR or runs another build of CBM, make them agree"}
}

const getCBM = "augment cbm install"

func (e *Engine) uncovered(dir string) *Problem {
	index := "ask the agent to index the repository, or run in its root: " + e.indexCommand()
	switch {
	case e.cbm != nil:
		return &Problem{NotIndexed, dir + " is not indexed", index}
	case e.noCBM == nil:
		return &Problem{NotIndexed, dir + " is in no Go module, and the built-in graph is for Go alone", "unset AUGMENT_GRAPH, so that CBM is used for other languages"}
	case errors.Is(e.noCBM, paths.ErrNoCBM):
		return &Problem{NoGraph, e.noCBM.Error() + ", and the built-in graph is for Go modules alone", getCBM}
	}
	return &Problem{NoGraph, e.noCBM.Error(), "correct or unset AUGMENT_GRAPH"}
}

func (e *Engine) indexCommand() string {
	command := e.cbmPath
	if command == paths.OnPath(paths.CBMName) {
		command = paths.CBMName
	}
	return shellWord(command) + ` cli index_repository --repo-path "$PWD"`
}

func shellWord(text string) string {
	word, err := syntax.Quote(text, syntax.LangBash)
	if err != nil {
		return text
	}
	return word
}
