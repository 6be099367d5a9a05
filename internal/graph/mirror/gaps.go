package mirror

import (
	"cmp"
	"context"
	"path"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// A Record is what is known of a file besides its definitions and references.
type Record struct {
	Stamp graph.Stamp
	Sum   uint64
	Gap   *graph.Gap
}

// RecordOf returns the Record of a file's facts.
func RecordOf(f *graph.Facts) Record { return Record{f.Stamp, f.Text.Sum, f.Gap} }

// IsIndexed reports whether the backend has indexed the file, and not only left it out.
func (r Record) IsIndexed() bool {
	return r.Gap == nil || r.Gap.Kind == graph.Partial || r.Gap.Kind == graph.Stale
}

// Record returns what the mirror has of a file.
func (m *Mirror) Record(file string) (r Record, known bool) {
	id, known := m.paths.find(file)
	if !known {
		return r, false
	}
	if gap, flawed := m.Flawed[file]; flawed {
		gap.Scanned = m.Scanned[file]
		r.Gap = &gap
	}
	r.Stamp, r.Sum = m.stamps[id], m.texts[id].sum
	return r, true
}

// Gaps reports what the backend recorded of some files, and which have changed since. It costs a stat each.
func (m *Mirror) Gaps(ctx context.Context, files []string) ([]graph.Gap, error) {
	return coverage{m.Of, m.LeftOut, m.Record}.gaps(ctx, files)
}

// A coverage is what a Mirror or an Overlay knows of its project's files.
type coverage struct {
	project graph.Project
	leftOut map[string]graph.Gap
	record  func(file string) (Record, bool)
}

func (c coverage) gaps(ctx context.Context, files []string) ([]graph.Gap, error) {
	// A listing has up to a hundred files, and their stats are most of its cost. The hook's core is idle meanwhile.
	const worthSharing = 24
	if len(files) < worthSharing {
		return c.gapsOfEach(ctx, files)
	}
	var later []graph.Gap
	var other errgroup.Group
	other.Go(func() (err error) {
		later, err = c.gapsOfEach(ctx, files[len(files)/2:])
		return err
	})
	gaps, err := c.gapsOfEach(ctx, files[:len(files)/2])
	if err := cmp.Or(other.Wait(), err); err != nil {
		return nil, err
	}
	return append(gaps, later...), nil
}

func (c coverage) gapsOfEach(ctx context.Context, files []string) (gaps []graph.Gap, err error) {
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !filepath.IsLocal(filepath.FromSlash(file)) {
			continue
		}
		for _, gap := range c.gapsOf(path.Clean(file)) {
			gap.File = file
			gaps = append(gaps, gap)
		}
	}
	return gaps, nil
}

func (c coverage) gapsOf(file string) (gaps []graph.Gap) {
	now := graph.StampOf(c.project.Abs(file))
	if !now.Exists() {
		return []graph.Gap{graph.Deleted(file)}
	}
	r, known := c.record(file)
	if !known {
		if gap, ok := c.gapOfUnknown(file); ok && checkout.IsDirect(c.project.Root, file) {
			return []graph.Gap{gap}
		}
		return nil
	}
	changed := r.Stamp.Exists() && r.Stamp != now
	if changed {
		gaps = append(gaps, graph.Gap{Kind: graph.Stale})
	}
	if r.Gap != nil && (!changed || r.Gap.Kind != graph.Stale) {
		gaps = append(gaps, *r.Gap)
	}
	return gaps
}

// gapOfUnknown explains a file that there are no facts of.
func (c coverage) gapOfUnknown(file string) (gap graph.Gap, ok bool) {
	if c.project.Language != "" && language.Of(file) == "" {
		return gap, false // a graph of one language has nothing to say of prose and data
	}
	for dir := file; dir != "."; dir = path.Dir(dir) {
		if gap, ok := c.leftOut[dir]; ok {
			return gap, true
		}
	}
	if !c.project.Speaks(file) {
		return graph.Foreign(file), true
	}
	return graph.Gap{Kind: graph.Unindexed}, language.IsSource(file)
}
