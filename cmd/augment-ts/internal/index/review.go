package index

import (
	"context"
	"strconv"

	"graphside/internal/backend/tree"
	"graphside/internal/graph"
)

// Assume names no file, since Diagnose chooses them.
func (ix *index) Assume(_ context.Context, files []tree.Source) ([]string, error) {
	ix.project.Assume(ix.sourcesOf(files))
	return nil, nil
}

func (ix *index) Allow(thorough bool) { ix.project.Allow(thorough) }
func (ix *index) GaveUp() bool        { return ix.project.GaveUp() }

func (ix *index) Outline(path string) (graph.Outline, bool) {
	o, ok := ix.project.Outline(path)
	return graph.Outline{Defs: defsOf(o.Defs), Shape: o.Shape, Damaged: o.Damaged}, ok
}

// Diagnose chooses the files itself. An edit can break one whose facts stay the same, such as that
// of a class whose interface has gained a member.
func (ix *index) Diagnose(ctx context.Context, _ []string) (all []graph.Diagnostic) {
	defs := map[string][]graph.Def{}
	for _, d := range ix.project.Diagnose(ctx) {
		if defs[d.Path] == nil {
			defs[d.Path] = defsOf(ix.project.Defs(d.Path))
		}
		all = append(all, graph.Diagnostic{
			Place: graph.Place{File: d.Path, Line: int(d.Line)}, In: graph.Enclosing(defs[d.Path], int(d.Line)),
			Code: "TS" + strconv.Itoa(int(d.Code)), Name: d.Name, Why: d.Why, Follows: d.Follows,
		})
	}
	return all
}
