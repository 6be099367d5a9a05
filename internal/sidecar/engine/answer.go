package engine

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/live"
	"graphside/internal/backend/golang"
	"graphside/internal/base/paths"
	"graphside/internal/base/project"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
	"graphside/internal/lookup"
	"graphside/internal/lookup/filesearch"
)

// The sources of an answer.
const (
	Live   = "live"
	Mirror = "mirror"
)

// The files are read for no longer than this, to find callers that the graph cannot know of.
const mentionsLimit = 2 * time.Second

// An Answer is findings and where they came from.
type Answer struct {
	Graph, Project, Root, Source string
	graph.Findings
}

// open returns the keeper of the project that covers a path, once it has read the cache.
func (e *Engine) open(ctx context.Context, realPath string) (*keeper, error) {
	p, err := e.cover(ctx, realPath)
	if err != nil {
		return nil, err
	}
	return e.openProject(ctx, p)
}

func (e *Engine) openProject(ctx context.Context, p mirror.Project) (*keeper, error) {
	k, err := e.keeperOf(p)
	if err != nil {
		return nil, err
	}
	k.chore.want()
	select {
	case <-k.opened:
		return k, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (k *keeper) answer(source string) Answer {
	return Answer{Graph: k.project.Graph, Project: k.project.Name, Root: k.project.Root, Source: source}
}

// Mirrored reports whether a mirror is at hand for path. An offline engine can answer only then.
func (e *Engine) Mirrored(ctx context.Context, path string) bool {
	k, err := e.open(ctx, project.Real(path))
	return err == nil && k.state().mirror != nil
}

// Find answers from whatever is ready now. It fills in the question's Locate. An agent
// that works in workDir only glances at a Go dependency, so that gets no graph built for it.
func (e *Engine) Find(ctx context.Context, workDir string, q graph.Question) (Answer, error) {
	target := q.Target()
	realTarget := project.Real(target)
	p, err := e.cover(ctx, realTarget)
	if err != nil || p.Graph == Builtin && golang.IsDependency(p.Root) && !paths.Within(p.Root, project.Real(workDir)) {
		return Answer{}, err
	}
	k, err := e.openProject(ctx, p)
	if err != nil {
		return Answer{}, err
	}
	q.Locate = project.Locator(k.project.Root, target, realTarget)
	a, err := k.find(ctx, q)
	k.nameRules(a.Gaps)
	return a, err
}

// nameRules gives each excluded file the ignore rule behind it, which CBM does not tell.
func (k *keeper) nameRules(gaps []graph.Gap) {
	for i, g := range gaps {
		if g.Kind == graph.Excluded && k.project.Graph == CBM {
			if rule, ignored := k.state().rules.Match(g.File, false); ignored {
				gaps[i].Detail = "ignored by " + rule
			}
		}
	}
}

func (k *keeper) find(ctx context.Context, q graph.Question) (_ Answer, err error) {
	s, mirrored := k.state(), k.answer(Mirror)
	if s.mirror != nil {
		mirrored.Findings, err = graph.Find(ctx, s.mirror, q)
		k.suspect(mirrored.Gaps)
		// A name that a mirror lacks may be in the server's newer graph.
		missing := q.Kind == lookup.Grep && len(mirrored.Terms) > 0 && (len(mirrored.Symbols) == 0 || mirrored.Subject == graph.Enclosing)
		if err != nil || !s.behind || !missing {
			return mirrored, err
		}
	}
	a := k.answer(Live)
	a.Findings, err = graph.Find(ctx, live.Source{Client: k.client, Project: k.project.Name}, q)
	if s.mirror != nil && (err != nil || a.Subject == graph.Enclosing) {
		return mirrored, nil
	}
	return a, err
}

// Callers finds a name's callers in the project that covers dir. It fills in the question's Mentions.
func (e *Engine) Callers(ctx context.Context, dir string, q graph.CallersQuestion) (Answer, error) {
	k, err := e.open(ctx, project.Real(dir))
	if err != nil {
		return Answer{}, err
	}
	if filepath.IsAbs(q.Name) {
		if rel, inside := project.Rel(k.project.Root, project.Real(q.Name)); inside {
			q.Name = rel
		}
	}
	q.Mentions = func(name string) []string {
		ctx, cancel := context.WithTimeout(ctx, mentionsLimit)
		defer cancel()
		return filesearch.Mentions(ctx, k.project.Root, name)
	}
	a := k.answer(Mirror)
	if m := k.state().mirror; m != nil {
		a.Findings, err = graph.FindCallers(ctx, m, q)
	} else {
		a.Source = Live
		err = k.aside(ctx, func(c *graphclient.Client) (err error) {
			a.Findings, err = graph.FindCallers(ctx, live.Source{Client: c, Project: k.project.Name}, q)
			return err
		})
	}
	k.nameRules(a.Gaps)
	if errors.Is(err, graphclient.ErrTruncated) {
		err = &Problem{Refused, "there are too many callers to list", "ask with a smaller --depth"}
	}
	return a, err
}
