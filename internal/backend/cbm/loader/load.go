// Package loader reads a project's whole graph from CBM, weighs its edges against the source,
// and hands over the facts of each file.
package loader

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/backend/cbm/lastrun"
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
	project   graph.Project
	client    *graphclient.Client
	progress  func(string)
	rules     *ignore.Rules
	checkouts checkout.Finder

	// index and run are how the server's index stood when the load began.
	began time.Time
	index graphclient.Coverage
	run   lastrun.Run

	paths  []string
	files  []file
	prints []fingerprint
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
	l.began, l.run = time.Now(), lastrun.Read(p.Root)
	var err error
	if l.index, err = c.Coverage(ctx, graphclient.CoverageRequest{Project: p.Name, Scope: "."}); err == nil {
		err = l.load(ctx, decodeMemo(memo, server), to.Add)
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
	return graph.Summary{Generation: lastrun.Generation(l.index, l.run), LeftOut: l.leftOut, Memo: memo}, err
}

func (l *loader) load(ctx context.Context, prev *memo, add func(graph.Facts) error) error {
	l.progress("reading the definitions")
	fileNodes, err := l.listFiles(ctx)
	if err != nil {
		return err
	}
	nodes, err := l.readNodes(ctx, slices.Sorted(maps.Values(fileNodes)))
	if err != nil {
		return err
	}
	l.arrange(nodes, l.index.Entries)
	l.progress("reading the gaps")
	source := openSource(l.project.Root)
	defer source.close()
	if err := l.readCoverage(ctx, prev, source); err != nil {
		return err
	}
	wanted := l.reuse(prev, source)
	l.disown(prev, wanted)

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
		// Some releases give only a time in seconds, so the ids must be the same too.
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
	run := lastrun.Read(l.project.Root)
	now, err := l.client.Coverage(ctx, graphclient.CoverageRequest{Project: l.project.Name})
	if err == nil && lastrun.Generation(now, run) != lastrun.Generation(l.index, l.run) {
		return graph.ErrChanged
	}
	return err
}
