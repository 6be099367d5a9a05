package engine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/graph/answer"
	"graphside/internal/graph/merge"
	"graphside/internal/lookup"
	"graphside/internal/lookup/filesearch"
)

// The sources of an answer.
const (
	Live   = "live"
	Mirror = "mirror"
)

// The files are read for no longer than this, to find uses that the graph cannot know of.
const readingLimit = 10 * time.Second

// A Request is a lookup and the user's settings for it. One without a Kind asks about its Dir.
type Request struct {
	lookup.Lookup
	// WorkDir is where the agent works. It is empty for a command, which means what it names.
	WorkDir          string
	Include, Exclude []string
	// These are as in answer.Question. The engine sets the Root of Known.
	Limit, Rows, Callers int
	Quotes, GapsOnly     bool
	Known                answer.Knowledge
	// Name and Depth are as in answer.UsesQuestion.
	Name  string
	Depth int
}

// An Answer is findings and where they came from. It is empty for a place that is not worth a graph.
type Answer struct {
	// Root is where the findings' paths start.
	Root string
	// Projects are those that the findings came from, the first row's first.
	Projects []graph.Project
	// Source is Live if one of those answered without a mirror.
	Source string
	answer.Findings
	// Unserved, if set, says how the files that no graph covers could get one.
	Unserved error
}

// A query is one request on its way through the graphs.
type query struct {
	route
	root     string
	trackers []*tracker
	mirrored bool
}

// begin returns nil for a place that is not worth a graph.
func (e *Engine) begin(ctx context.Context, req Request) (*query, error) {
	r, err := e.route(ctx, placeOf(req))
	if err != nil || len(r.projects) == 0 {
		return nil, err
	}
	trackers, err := e.open(ctx, r, req.WorkDir != "")
	return &query{route: r, root: r.root(), trackers: trackers, mirrored: e.opts.Mirror}, err
}

// Mirrored reports whether each project of a request has a mirror at hand, as an offline engine needs.
func (e *Engine) Mirrored(ctx context.Context, req Request) bool {
	q, err := e.begin(ctx, req)
	return q != nil && err == nil && !slices.ContainsFunc(q.trackers, func(t *tracker) bool { return t.state().view == nil })
}

// Find answers from whatever is ready now.
func (e *Engine) Find(ctx context.Context, req Request) (Answer, error) {
	q, err := e.begin(ctx, req)
	if q == nil || err != nil {
		return Answer{}, err
	}
	if req.Kind == lookup.Read {
		q.keepRead()
	}
	req.Known.Root = q.root
	question := answer.Question{
		Root: q.root, Quotes: req.Quotes, GapsOnly: req.GapsOnly, Known: req.Known,
		Lookup: req.Lookup, Allowed: q.allowed(q.root, req.Include, req.Exclude), Limit: req.Limit, Rows: req.Rows, Callers: req.Callers,
		Locate: func(abs string) (string, bool) { return checkout.Rel(q.root, q.real(abs)) },
	}
	find := func(src *merge.Source) (answer.Findings, error) { return answer.Find(ctx, src, question) }
	a, err := q.askNow(ctx, find)
	if err != nil {
		return Answer{}, err
	}

	// A name that a mirror lacks may be in its backend's newer graph.
	lacksName := req.Kind == lookup.Grep && len(a.Terms) > 0 && (len(a.Symbols) == 0 || a.Subject == answer.Enclosing)
	if !lacksName {
		return a, nil
	}
	if parts, newer := q.newerParts(); newer {
		if live, err := q.ask(parts, find); err == nil && len(live.Symbols) > 0 && live.Subject != answer.Enclosing {
			return live, nil
		}
	}
	return a, nil
}

// Uses finds what refers to the request's Name, in the projects of its directory.
func (e *Engine) Uses(ctx context.Context, req Request) (Answer, error) {
	q, err := e.begin(ctx, req)
	if q == nil || err != nil {
		return Answer{}, err
	}
	question := answer.UsesQuestion{
		Name: req.Name, Depth: req.Depth, Near: q.module(q.root), Allowed: q.allowed(q.root, req.Include, req.Exclude),
		Text: q.text,
		Place: func(file string) string {
			if _, err := os.Stat(req.Abs(file)); err == nil || filepath.IsAbs(file) {
				if rel, inside := checkout.Rel(q.root, checkout.Real(req.Abs(file))); inside {
					return rel
				}
			}
			return file
		},
		Holding: func(name string) ([]string, bool) {
			ctx, cancel := context.WithTimeout(ctx, readingLimit)
			defer cancel()
			return filesearch.Holding(ctx, q.root, name)
		},
	}
	return q.askNow(ctx, func(src *merge.Source) (answer.Findings, error) { return answer.FindUses(ctx, src, question) })
}

func (q *query) text(file string) []byte {
	content, _ := graph.ReadText(checkout.Join(q.root, file))
	return content
}

// askNow puts a question to the projects as their files are now. If the answer meets a change
// that went unreported, it is asked once more.
func (q *query) askNow(ctx context.Context, question func(*merge.Source) (answer.Findings, error)) (a Answer, err error) {
	for range 2 {
		q.catchUp(ctx)
		settling := slices.ContainsFunc(q.trackers, (*tracker).lags)
		if a, err = q.ask(q.parts(), question); err != nil {
			break
		}
		a.Settling = settling
		missed := a.Surprises
		for _, g := range a.Gaps {
			if g.Kind == graph.Unindexed && !g.Checked {
				missed = append(missed, g.File)
			}
		}
		for _, file := range missed {
			q.suspect(checkout.Join(q.root, file))
		}
		if len(missed) == 0 || a.Source == Live || ctx.Err() != nil {
			break
		}
	}
	return a, err
}

func (q *query) parts() []merge.Part {
	parts := make([]merge.Part, len(q.trackers))
	for i, t := range q.trackers {
		parts[i] = t.part()
	}
	return parts
}

// newerParts returns the parts with live answers in place of each mirror that is behind, and
// whether there is such a one.
func (q *query) newerParts() (parts []merge.Part, newer bool) {
	parts = q.parts()
	for i, t := range q.trackers {
		if s := t.state(); s.view != nil && s.behind && t.live != nil {
			parts[i], newer = merge.Part{Project: t.project, Source: t.live}, true
		}
	}
	return parts, newer
}

// ask puts a question to the parts together. It fails if none of them can answer.
func (q *query) ask(parts []merge.Part, question func(*merge.Source) (answer.Findings, error)) (Answer, error) {
	if !slices.ContainsFunc(parts, func(p merge.Part) bool { return p.Source != nil }) {
		return Answer{}, parts[0].Err
	}
	src := merge.New(q.root, parts, q.Checkouts)
	hits := q.fromRoot(q.hits)
	src.Narrow(hits)
	f, err := question(src)
	if err != nil {
		return Answer{}, err
	}
	f.AtLeast = f.AtLeast || q.cut || src.Lacking() || f.Total == 0 && q.unheard()

	a := Answer{Root: q.root, Source: Mirror, Findings: f, Unserved: q.unserved}
	var files []string
	for _, s := range f.Symbols {
		files = append(files, s.File)
	}
	for _, p := range src.PartsOf(files, append(hits, q.fromRoot(q.Paths)...)) {
		if a.Projects = append(a.Projects, p.Project); p.IsLive() || !q.mirrored {
			a.Source = Live
		}
	}
	return a, nil
}

func (q *query) fromRoot(paths []string) (files []string) {
	for _, path := range paths {
		if rel, inside := checkout.Rel(q.root, path); inside {
			files = append(files, rel)
		}
	}
	return files
}
