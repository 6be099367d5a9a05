package cbm

import (
	"context"
	"errors"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/live"
	"graphside/internal/graph"
)

// Live returns a Source that asks CBM for each lookup.
func (b *Backend) Live(p graph.Project) graph.Source {
	if b.session == nil {
		return nil
	}
	return liveSource{b, live.Source{Client: b.session, Project: p}}
}

// A liveSource picks the session for each question, and explains its failures.
type liveSource struct {
	backend *Backend
	source  live.Source
}

func (s liveSource) Match(ctx context.Context, f graph.Filter) (graph.Matches, error) {
	m, err := s.source.Match(ctx, f)
	return m, explain(err)
}

func (s liveSource) Gaps(ctx context.Context, files []string) ([]graph.Gap, error) {
	gaps, err := s.source.Gaps(ctx, files)
	return gaps, explain(err)
}

func (s liveSource) Callers(ctx context.Context, of graph.Symbol, depth int) (callers []graph.Caller, err error) {
	err = s.backend.withSecondSession(ctx, func(c *graphclient.Client) (err error) {
		callers, err = live.Source{Client: c, Project: s.source.Project}.Callers(ctx, of, depth)
		if errors.Is(err, graphclient.ErrTruncated) {
			return &graph.Problem{Reason: graph.Refused, Cause: "there are too many callers to list", Fix: "ask with a smaller --depth"}
		}
		return err
	})
	return callers, err
}

func (s liveSource) References(ctx context.Context, of graph.Symbol) ([]graph.Reference, error) {
	refs, err := s.source.References(ctx, of)
	return refs, explain(err)
}

func (s liveSource) UsedBy(ctx context.Context, file string, from, to int) ([]graph.Use, error) {
	return s.source.UsedBy(ctx, file, from, to)
}

func (s liveSource) Unresolved(ctx context.Context, of graph.Symbol) ([]graph.Place, error) {
	return s.source.Unresolved(ctx, of)
}
