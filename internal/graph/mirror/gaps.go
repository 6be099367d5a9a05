package mirror

import (
	"cmp"

	"golang.org/x/sync/errgroup"

	"context"
	"path"
	"path/filepath"

	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// Gaps reports what the backend recorded of some files, and which have changed since. It costs a stat each.
func (m *Mirror) Gaps(ctx context.Context, files []string) ([]graph.Gap, error) {
	// A listing has up to a hundred files, and their stats are most of its cost. The hook's core is idle meanwhile.
	const worthSharing = 24
	if len(files) < worthSharing {
		return m.gapsOfEach(ctx, files)
	}
	var later []graph.Gap
	var other errgroup.Group
	other.Go(func() (err error) {
		later, err = m.gapsOfEach(ctx, files[len(files)/2:])
		return err
	})
	gaps, err := m.gapsOfEach(ctx, files[:len(files)/2])
	if err := cmp.Or(other.Wait(), err); err != nil {
		return nil, err
	}
	return append(gaps, later...), nil
}

func (m *Mirror) gapsOfEach(ctx context.Context, files []string) (gaps []graph.Gap, err error) {
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !filepath.IsLocal(filepath.FromSlash(file)) {
			continue
		}
		for _, gap := range m.gapsOf(path.Clean(file)) {
			gap.File = file
			gaps = append(gaps, gap)
		}
	}
	return gaps, nil
}

func (m *Mirror) gapsOf(file string) (gaps []graph.Gap) {
	now := graph.StampOf(m.Of.Abs(file))
	if !now.Exists() {
		return []graph.Gap{graph.Deleted(file)}
	}
	id, known := m.paths.find(file)
	if !known {
		if gap, ok := m.gapOfUnknown(file); ok && checkout.IsDirect(m.Of.Root, file) {
			return []graph.Gap{gap}
		}
		return nil
	}
	if then := m.stamps[id]; then.Exists() && then != now {
		gaps = append(gaps, graph.Gap{Kind: graph.Stale})
	}
	if gap, ok := m.Flawed[file]; ok {
		gaps = append(gaps, gap)
	}
	return gaps
}

// gapOfUnknown explains a file that the mirror has no facts of.
func (m *Mirror) gapOfUnknown(file string) (gap graph.Gap, ok bool) {
	if m.Of.Language != "" && language.Of(file) == "" {
		return gap, false // a graph of one language has nothing to say of prose and data
	}
	for dir := file; dir != "."; dir = path.Dir(dir) {
		if gap, ok := m.LeftOut[dir]; ok {
			return gap, true
		}
	}
	if !m.Of.Speaks(file) {
		return graph.Foreign(file), true
	}
	return graph.Gap{Kind: graph.Unindexed}, language.IsSource(file)
}

// Holds reports whether the backend has indexed a file, and not only left it out.
func (m *Mirror) Holds(file string) bool {
	_, known := m.paths.find(file)
	gap, flawed := m.Flawed[file]
	return known && (!flawed || gap.Kind == graph.Partial)
}
