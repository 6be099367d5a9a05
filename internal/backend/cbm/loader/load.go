// Package loader reads a project's whole graph from CBM, weighs its edges against the source,
// and hands over the facts of each file.
package loader

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/backend/cbm/reply"
	"graphside/internal/base/checkout"
	"graphside/internal/base/ignore"
	"graphside/internal/graph"
	"graphside/internal/hook/journal"
)

// The size of the largest graph that is mirrored. It would hold about 200 MB.
const (
	maxFiles = 90_000
	maxNodes = 750_000
	maxEdges = 5_000_000
)

var (
	errIncomplete = errors.New("the server left nodes out")
	errUnreadable = errors.New("unreadable reply")
)

// A loader gathers a project's graph, in the order of loading: by file, then by line.
type loader struct {
	project    graph.Project
	client     *graphclient.Client
	progress   func(string)
	generation string
	rules      *ignore.Rules
	checkouts  checkout.Finder

	paths []string
	files []file
	// gaps holds those of the files, by path, and leftOut those of the directories.
	gaps    map[string]*graph.Gap
	leftOut []graph.Gap
	defs    []evidence.Def
	// ids holds the Def of each of the server's node ids.
	ids   map[int64]int32
	edges []evidence.Edge
}

// Load reads a project's graph over c, which it keeps busy. With the memo of an earlier load, it
// reads only the edges that may have changed.
func Load(ctx context.Context, c *graphclient.Client, p graph.Project, memo []byte, to graph.Receiver) (graph.Summary, error) {
	if err := c.Ready(ctx); err != nil {
		return graph.Summary{}, err
	}
	info := c.Info()
	server := info.Name + " " + info.Version
	l := &loader{project: p, client: c, progress: to.Progress, rules: ignore.New(p.Root), gaps: map[string]*graph.Gap{}}
	recorded, err := c.Coverage(ctx, graphclient.CoverageRequest{Project: p.Name, Scope: "."})
	if l.generation = recorded.Generation; err == nil {
		err = l.load(ctx, recorded.Entries, decodeMemo(memo, server), to.Add)
		// Half of one graph and half of another can fail in any way.
		if err != nil && ctx.Err() == nil && errors.Is(l.sameGeneration(ctx), graph.ErrChanged) {
			err = graph.ErrChanged
		}
	}
	if errors.Is(err, graphclient.ErrReindexed) {
		err = graph.ErrChanged
	}
	if err != nil {
		return graph.Summary{}, err
	}
	memo, err = l.encodeMemo(server)
	return graph.Summary{Generation: l.generation, LeftOut: l.leftOut, Memo: memo}, err
}

func (l *loader) load(ctx context.Context, recorded []graphclient.CoverageEntry, prev *memo, add func(graph.Facts) error) error {
	l.progress("reading the definitions")
	fileNodes, err := l.listFiles(ctx)
	if err != nil {
		return err
	}
	nodes, err := l.readNodes(ctx, slices.Sorted(maps.Values(fileNodes)))
	if err != nil {
		return err
	}
	l.arrange(nodes, recorded)
	l.progress("reading the gaps")
	if err := l.readCoverage(ctx, recorded, prev); err != nil {
		return err
	}

	source := openSource(l.project.Root)
	defer source.close()
	wanted := l.reuse(prev, source)

	// The server and this process each have a core's worth to do.
	g, gctx := errgroup.WithContext(ctx)
	var judge judge
	g.Go(func() (err error) {
		defer survive(&err)
		judge, err = l.readSource(gctx, source)
		return err
	})
	g.Go(func() (err error) {
		defer survive(&err)
		if err := l.readEdges(gctx, wanted); err != nil {
			return err
		}
		// A generation is a time in seconds, so the ids must be the same too.
		again, err := l.listFiles(gctx)
		if err == nil && !maps.Equal(fileNodes, again) {
			return graph.ErrChanged
		}
		return errors.Join(err, l.sameGeneration(gctx))
	})
	if err := g.Wait(); err != nil {
		return err
	}
	l.progress("ranking")
	return l.handOver(judge, add)
}

// survive is deferred, and turns a panic into an error: no file or reply may cost the process.
func survive(err *error) {
	if recover() != nil {
		journal.Panic("a load from CBM")
		*err = graph.Fault("the load")
	}
}

func (l *loader) sameGeneration(ctx context.Context) error {
	now, err := l.client.Coverage(ctx, graphclient.CoverageRequest{Project: l.project.Name})
	if err == nil && now.Generation != l.generation {
		return graph.ErrChanged
	}
	return err
}

// readCoverage stamps the files before it asks about them, so that no edit can fall between the two.
// A file that was clean in prev, and has neither changed nor a recorded gap, is clean still.
func (l *loader) readCoverage(ctx context.Context, recorded []graphclient.CoverageEntry, prev *memo) error {
	hasGap := map[string]bool{}
	for _, entry := range recorded {
		hasGap[entry.Path] = true
	}
	var ask []string
	for i, path := range l.paths {
		l.files[i].Stamp = graph.StampOf(l.project.Abs(path))
		if prev == nil || hasGap[path] || !prev.wasClean(path, l.files[i].Stamp) {
			ask = append(ask, path)
		}
	}
	coverage, err := l.client.Coverage(ctx, graphclient.CoverageRequest{Project: l.project.Name, Paths: ask})
	if err != nil {
		return fmt.Errorf("reading the gaps: %w", err)
	}
	for _, p := range coverage.Paths {
		i, _ := slices.BinarySearch(l.paths, p.Path)
		f := &l.files[i]
		switch p.Freshness {
		case graphclient.Changed, graphclient.Missing:
			f.Stamp = graph.Outdated
		case graphclient.Untracked:
			f.Untracked = true
		}
		if gap := reply.Recorded(p, l.rules); gap != nil {
			l.gaps[p.Path], f.Flawed = gap, true
		}
	}
	return nil
}
