package mirror

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/graph"
)

// The size of the largest graph that is mirrored. It would hold about 200 MB.
const (
	maxFiles = 90_000
	maxNodes = 750_000
	maxEdges = 5_000_000
)

var (
	// ErrChanged says that the project was reindexed in mid-load. Another try may succeed.
	ErrChanged = errors.New("the project was reindexed while it was being mirrored")
	// ErrTooLarge says that the graph is over the mirror's limits.
	ErrTooLarge = errors.New("the graph is too large to mirror")

	errIncomplete = errors.New("the server left nodes out")
	errUnreadable = errors.New("unreadable reply")
)

// A loader gathers a project's graph, in the order of loading: by file, then by line.
type loader struct {
	about
	client   *graphclient.Client
	progress func(string)

	paths []string
	files []file
	defs  []evidence.Def
	// ids holds the Def of each of the server's node ids.
	ids   map[int64]int32
	edges []evidence.Edge
}

// Load reads a project's graph over c, which it keeps busy. With prev, an earlier mirror of the
// project, it reads only the edges that may have changed. prev and progress may be nil.
func Load(ctx context.Context, c *graphclient.Client, p Project, prev *Mirror, progress func(string)) (m *Mirror, err error) {
	defer survive(&err)
	if err := c.Ready(ctx); err != nil {
		return nil, err
	}
	info := c.Info()
	l := &loader{about: about{Of: p, Server: info.Name + " " + info.Version}, client: c, progress: progress}
	if progress == nil {
		l.progress = func(string) {}
	}
	recorded, err := c.Coverage(ctx, graphclient.CoverageRequest{Project: p.Name, Scope: "."})
	if l.Indexed = recorded.Generation; err == nil {
		m, err = l.load(ctx, recorded.Entries, prev)
		// Half of one graph and half of another can fail in any way.
		if err != nil && ctx.Err() == nil && errors.Is(l.sameGeneration(ctx), ErrChanged) {
			err = ErrChanged
		}
	}
	if errors.Is(err, graphclient.ErrReindexed) {
		err = ErrChanged
	}
	return m, err
}

func (l *loader) load(ctx context.Context, recorded []graphclient.CoverageEntry, prev *Mirror) (*Mirror, error) {
	l.progress("reading the definitions")
	fileNodes, err := l.listFiles(ctx)
	if err != nil {
		return nil, err
	}
	nodes, err := l.readNodes(ctx, slices.Sorted(maps.Values(fileNodes)))
	if err != nil {
		return nil, err
	}
	l.arrange(nodes, recorded)
	if prev != nil && (prev.Of != l.Of || prev.Server != l.Server || l.Of.exact()) {
		prev = nil
	}
	l.progress("reading the gaps")
	if err := l.readCoverage(ctx, recorded, prev); err != nil {
		return nil, err
	}

	source := openSource(l.Of.Root)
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
			return ErrChanged
		}
		return errors.Join(err, l.sameGeneration(gctx))
	})
	if err := g.Wait(); err != nil {
		return nil, err
	}
	l.progress("ranking")
	return l.build(ctx, judge)
}

// survive is deferred, and turns a panic into an error: no file or reply may cost the process.
func survive(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("a fault in graphside: %v", p)
	}
}

func (l *loader) sameGeneration(ctx context.Context) error {
	now, err := l.client.Coverage(ctx, graphclient.CoverageRequest{Project: l.Of.Name})
	if err == nil && now.Generation != l.Indexed {
		return ErrChanged
	}
	return err
}

// readCoverage stamps the files before it asks about them, so that no edit can fall between the two.
// A file that was clean in prev, and has neither changed nor a recorded gap, is clean still.
func (l *loader) readCoverage(ctx context.Context, recorded []graphclient.CoverageEntry, prev *Mirror) error {
	hasGap := map[string]bool{}
	for _, entry := range recorded {
		hasGap[entry.Path] = true
	}
	var ask []string
	for i, path := range l.paths {
		l.files[i].stamp = stampOf(os.Stat(l.Of.abs(path)))
		if prev == nil || hasGap[path] || !prev.wasClean(path, l.files[i].stamp) {
			ask = append(ask, path)
		}
	}
	coverage, err := l.client.Coverage(ctx, graphclient.CoverageRequest{Project: l.Of.Name, Paths: ask})
	if err != nil {
		return fmt.Errorf("reading the gaps: %w", err)
	}
	l.Flawed = map[string]graphclient.PathCoverage{}
	for _, p := range coverage.Paths {
		if p.Freshness == graphclient.Untracked || len(graph.GapsOf(p)) > 0 {
			l.Flawed[p.Path] = p
		}
	}
	return nil
}

// asIndexed says that a file was, at load, as the server had read it.
func (a *about) asIndexed(path string) bool {
	freshness := a.Flawed[path].Freshness
	return freshness != graphclient.Changed && freshness != graphclient.Missing
}
