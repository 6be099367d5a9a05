// Package live answers from the graph server itself, one search at a time. It needs no
// preparation and suits a graph of any size, but knows only the server's raw degrees.
package live

import (
	"context"
	"errors"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/reply"
	"graphside/internal/base/ignore"
	"graphside/internal/graph"
)

// A Source is one project on a server. It implements graph.Source.
type Source struct {
	Client  *graphclient.Client
	Project graph.Project
}

// Gaps asks the server about each file.
func (s Source) Gaps(ctx context.Context, files []string) ([]graph.Gap, error) {
	if len(files) == 0 {
		return nil, nil
	}
	coverage, err := s.Client.Coverage(ctx, graphclient.CoverageRequest{Project: s.Project.Name, Paths: files})
	var gaps []graph.Gap
	rules := ignore.New(s.Project.Root)
	for _, p := range coverage.Paths {
		gaps = append(gaps, reply.Gaps(p, rules)...)
	}
	return gaps, err
}

// UsedBy is not supported: the server's own edges are too often wrong to say where a name is defined.
func (Source) UsedBy(context.Context, string, int, int) ([]graph.Use, error) {
	return nil, errors.ErrUnsupported
}
