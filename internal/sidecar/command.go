package sidecar

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"slices"
	"time"

	"graphside/internal/base/worktree"
	"graphside/internal/graph"
	"graphside/internal/graph/block"
	"graphside/internal/graph/diagram"
	"graphside/internal/hook/wire"
	"graphside/internal/lookup"
	"graphside/internal/sidecar/engine"
)

// A query that the server has not answered in this time, once ready, is given up.
const queryLimit = time.Minute

// A Verb says what a Command asks for.
type Verb string

// The verbs. Status and Warm yield a Report, Impact an Assessment, and the others an Answer.
const (
	Find    Verb = "find"
	Callers Verb = "callers"
	Refs    Verb = "refs"
	Impact  Verb = "impact"
	Status  Verb = "status"
	Warm    Verb = "warm"
)

// A Command is a request from the command line. Unlike a hook, it waits for the graph.
type Command struct {
	Verb Verb
	// Lookup holds the directory, whatever the verb.
	Lookup           lookup.Lookup
	Include, Exclude []string
	Limit, Budget    int
	// QuoteBudget is as in block.Options, and zero for no quotes. GapsOnly is as in answer.Question.
	QuoteBudget int
	GapsOnly    bool
	// Base is for Impact.
	Base worktree.Base
	// Name is for Callers and Refs, Depth for Callers, and Format for Callers and Impact. Without a Format it writes text.
	Name   string
	Depth  int
	Format diagram.Format
	// Until ends the wait, unless it is zero.
	Until time.Time
}

// An Answer is what --json prints for a query.
type Answer struct {
	Graph   string `json:"graph"`
	Project string `json:"project"`
	Root    string `json:"root"`
	Source  string `json:"source"`
	Total   int    `json:"total"`
	// Incomplete says that Total is a lower bound, that a better symbol may exist, or that an edit is still being resolved.
	Incomplete bool           `json:"incomplete,omitempty"`
	Symbols    []graph.Symbol `json:"symbols"`
	Gaps       []graph.Gap    `json:"gaps"`
	// References is only in the answer to Refs.
	References []graph.Reference `json:"references,omitzero"`
	// Unresolved are the other lines that may refer to the symbol whose uses were asked for.
	Unresolved []graph.Place `json:"unresolved"`
	Text       string        `json:"text"`
	// Projects are all that the answer came from. Graph and Project name the first.
	Projects []graph.Project `json:"projects"`
}

// A Report is how the sidecar and its engine stand.
type Report struct {
	engine.Report
	// Sidecar is nil when the command had to do without one.
	Sidecar *Process `json:"sidecar"`
}

// A Process describes the running sidecar.
type Process struct {
	PID        int       `json:"pid"`
	Started    time.Time `json:"started"`
	Goroutines int       `json:"goroutines"`
}

func (c Command) request() engine.Request {
	return engine.Request{
		Lookup: c.Lookup, Include: c.Include, Exclude: c.Exclude, Limit: c.Limit, Name: c.Name, Depth: c.Depth,
		Quotes: c.QuoteBudget > 0, GapsOnly: c.GapsOnly,
	}
}

func (c Command) run(ctx context.Context, e *engine.Engine, process *Process, progress func(string)) (any, error) {
	if !c.Until.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, c.Until)
		defer cancel()
	}
	switch c.Verb {
	case Status:
		return Report{e.Report(ctx, c.Lookup.Dir, engine.ForAnswer, progress), process}, nil
	case Impact:
		return c.assess(ctx, e, progress)
	case Warm:
		return Report{e.Report(ctx, c.Lookup.Dir, engine.ForBest, progress), process}, nil
	}
	patience := engine.ForAWhile
	if c.Verb != Find {
		patience = engine.ForMirror
	}
	if err := e.Wait(ctx, c.request(), patience, progress); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, queryLimit)
	defer cancel()
	return c.query(ctx, e)
}

func (c Command) query(ctx context.Context, e *engine.Engine) (Answer, error) {
	ask := e.Uses
	if c.Verb == Find {
		ask = e.Find
	}
	a, err := ask(ctx, c.request())
	if err == nil && a.Total == 0 && slices.ContainsFunc(a.Gaps, func(g graph.Gap) bool { return g.Kind == graph.Uncovered }) {
		err = a.Unserved // what was asked about is in no graph
	}
	if err != nil {
		return Answer{}, err
	}
	b, err := c.write(a)
	if err != nil {
		return Answer{}, err
	}
	// A program should find a list where it expects one, and never null.
	var references []graph.Reference
	if c.Verb == Refs {
		references = append([]graph.Reference{}, a.References...)
	}
	symbols := append([]graph.Symbol{}, b.Symbols...)
	for i := range symbols {
		symbols[i].Callers = append([]graph.Caller{}, symbols[i].Callers...)
	}
	var first graph.Project
	if len(a.Projects) > 0 {
		first = a.Projects[0]
	}
	return Answer{
		Graph: first.Graph, Project: first.Name, Root: a.Root, Source: a.Source, Total: a.Total, Incomplete: a.AtLeast || a.Cut || a.Settling,
		Symbols: symbols, Gaps: append([]graph.Gap{}, b.Gaps...), Text: b.Text, Projects: append([]graph.Project{}, a.Projects...),
		References: references, Unresolved: append([]graph.Place{}, a.Unresolved...),
	}, nil
}

func (c Command) write(a engine.Answer) (block.Block, error) {
	opts := blockOptions(a, c.Lookup.Dir)
	opts.Budget = c.Budget
	switch {
	case c.Verb == Find:
		opts.Limit, opts.QuoteBudget = c.Limit, c.QuoteBudget
		return block.Write(a.Findings, opts), nil
	case c.Verb == Refs:
		b := block.WriteReferences(a.Findings, opts, c.Limit)
		b.Symbols, b.Gaps = a.Symbols, a.Gaps
		return b, nil
	case c.Format == "":
		return block.WriteCallers(a.Findings, opts, c.Limit), nil
	case a.Total == 0 || a.Ambiguous:
		return block.Block{}, &graph.Problem{
			Reason: graph.Refused, Cause: fmt.Sprintf("a picture needs one definition, and %d have that name", a.Total),
			Fix: "run the command without --format, which says how to name one",
		}
	}
	return block.DrawCallers(a.Findings, opts, c.Format), nil
}

func (s *server) serveCommand(conn net.Conn, body []byte) {
	var c Command
	if json.Unmarshal(body, &c) != nil {
		return
	}
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	_ = conn.SetReadDeadline(time.Time{})
	go func() {
		_, _ = io.Copy(io.Discard, conn) // until the client leaves
		cancel()
	}()
	process := &Process{PID: os.Getpid(), Started: s.began, Goroutines: runtime.NumGoroutine()}
	result, err := c.run(ctx, s.engine, process, func(text string) { _ = send(conn, wire.Progress, []byte(text)) })
	kind := wire.Reply
	if err != nil {
		kind, result = wire.Failure, graph.AsProblem(err)
	}
	if data, err := json.Marshal(result); err == nil {
		_ = send(conn, kind, data)
	}
}
