package cbm

import (
	"context"
	"slices"
	"time"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/lastrun"
	"graphside/internal/backend/cbm/loader"
	"graphside/internal/graph"
)

// maxAsked is as many files as CBM takes in one call, which is all that a hook has to wait behind.
const maxAsked = 128

// Check asks CBM how its index stands, and about some of the suspects: two reindexes in one second
// may look the same. For a kept project, suspects that CBM lacks lead to a reindex.
//
// That holds for Go files too, since CBM answers for them whenever the built-in graph cannot.
func (b *Backend) Check(ctx context.Context, p graph.Project, memo []byte, suspects []string) (graph.Version, error) {
	if err := b.session.Ready(ctx); err != nil {
		return graph.Version{}, explain(err)
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	// A run that ends while CBM answers must leave the caller a reason to ask again.
	wasPending, _ := b.keeper.Pending(p.Root)
	run := lastrun.Read(p.Root)
	index, err := b.session.Coverage(ctx, graphclient.CoverageRequest{Project: p.Name, Paths: sample(suspects, maxAsked)})
	if err != nil {
		return graph.Version{}, explain(err)
	}
	began := time.Now()
	v := graph.Version{Generation: lastrun.Generation(index, run), Current: loader.Current(p, memo, index, run)}
	v.Fix = b.keep(p, slices.DeleteFunc(slices.Clone(suspects), func(file string) bool { return slices.Contains(v.Current, file) }))
	pending, _ := b.keeper.Pending(p.Root)
	v.Pending, v.Cost = wasPending || pending, time.Since(began)
	return v, nil
}

// sample takes at most n files, evenly spread, so that no one directory takes up all the room.
func sample(files []string, n int) []string {
	if len(files) <= n {
		return files
	}
	taken := make([]string, n)
	for i := range taken {
		taken[i] = files[i*len(files)/n]
	}
	return taken
}
