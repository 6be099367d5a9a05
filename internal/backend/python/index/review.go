package index

import (
	"context"
	"runtime"
	"slices"

	"graphside/internal/backend/python/bind"
	"graphside/internal/backend/tree"
	"graphside/internal/graph"
)

var _ tree.WithDiagnostics = (*resolver)(nil)

// Assume can be Change, since only Resolve alters what is known of the files' dependents.
func (r *resolver) Assume(ctx context.Context, files []tree.Source) ([]string, error) {
	return r.Change(ctx, files)
}

func (r *resolver) Outline(path string) (graph.Outline, bool) {
	file := r.set.File(path)
	if file == nil {
		return graph.Outline{}, false
	}
	return graph.Outline{Defs: slices.Clone(file.Defs), Shape: file.Shape(), Damaged: len(file.Damage) > 0}, true
}

// Diagnose returns nothing if the context ends, since a part would be mistaken for the whole.
func (r *resolver) Diagnose(ctx context.Context, paths []string) []graph.Diagnostic {
	found := make([][]graph.Diagnostic, len(paths))
	bearing := r.engine.BearingOf(r.last)
	err := inParallel(ctx, runtime.GOMAXPROCS(0), len(paths), func(_, i int) {
		if file := r.set.File(paths[i]); file != nil {
			found[i] = r.engine.Open(file).Diagnose(r.last, bearing)
		}
	})
	if err != nil {
		return nil
	}
	return slices.Concat(found...)
}

// spares holds the files that were replaced last. A review goes back and forth between two texts,
// and parsing is most of the cost of a Change.
type spares []spare

type spare struct {
	file *bind.File
	sum  uint64
}

const maxSpares = 32

func (s *spares) find(path string, sum uint64) *bind.File {
	for _, kept := range *s {
		if kept.sum == sum && kept.file.Path == path {
			return kept.file
		}
	}
	return nil
}

func (s *spares) keep(file *bind.File, sum uint64) {
	if file != nil {
		*s = slices.DeleteFunc(*s, func(kept spare) bool { return kept.file == file })
		*s = append(slices.Delete(*s, 0, max(0, len(*s)+1-maxSpares)), spare{file, sum})
	}
}
