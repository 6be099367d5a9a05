package graph

import (
	"context"
	"errors"

	"graphside/internal/hook/journal"
)

// A Problem is why the graph cannot answer, with what the user can do about it.
type Problem struct {
	Reason string `json:"reason"`
	Cause  string `json:"cause"`
	Fix    string `json:"fix,omitempty"`
	// Err, if set, is the error that the problem explains.
	Err error `json:"-"`
}

// The reasons, which are also outcomes in the log. Starting ends by itself.
const (
	Starting    = "starting"
	NoGraph     = "no-graph"
	NotIndexed  = "not-indexed"
	Refused     = "refused"
	ServerError = "server-error"
	Late        = journal.Late
	Panicked    = journal.Panicked
)

func (p *Problem) Error() string {
	if p.Fix == "" {
		return p.Cause
	}
	return p.Cause + "\nfix: " + p.Fix
}

func (p *Problem) Unwrap() error { return p.Err }

// NotYet returns the problem of a graph that only needs more time.
func NotYet(cause string) *Problem {
	return &Problem{Reason: Starting, Cause: cause, Fix: "wait for it with: augment warm"}
}

// Fault returns the problem of a panic or a crash, whose stack has been logged.
func Fault(job string) *Problem {
	return &Problem{Reason: Panicked, Cause: "a fault in graphside ended " + job, Fix: "it is tried again; if it goes on, report it with the stack from log.ndjson"}
}

// AsProblem gives any error of a lookup a reason.
func AsProblem(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return &Problem{Reason: Late, Cause: "the graph server did not answer in time", Err: err}
	}
	return &Problem{Reason: ServerError, Cause: err.Error(), Fix: "if it goes on, run: augment stop", Err: err}
}
