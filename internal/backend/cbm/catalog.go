package cbm

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/lastrun"
	"graphside/internal/base/checkout"
	"graphside/internal/base/poller"
	"graphside/internal/graph"
	"graphside/internal/hook/journal"
)

const (
	listEvery = 5 * time.Second
	// That a directory is not indexed is believed for this long.
	uncoveredFor = 2 * time.Second
)

// A catalog knows CBM's projects.
type catalog struct {
	poller *poller.Poller
	latest atomic.Pointer[listing]
}

// A listing is what is known of CBM's projects. It has one for each root.
type listing struct {
	projects []graph.Project
	at       time.Time // zero until CBM has answered
	err      error     // why the last attempt failed
	// runs is the stamp that the records of our own runs had.
	runs graph.Stamp
}

func (l *listing) has(root string) bool {
	return slices.ContainsFunc(l.projects, func(p graph.Project) bool { return p.Root == root })
}

// isOld is true after a while, and at once if a command or another sidecar has indexed since.
func (l *listing) isOld() bool {
	return time.Since(l.at) > uncoveredFor || graph.StampOf(lastrun.Dir()) != l.runs
}

func newCatalog(cached []graph.Project) *catalog {
	c := &catalog{poller: poller.New()}
	c.latest.Store(&listing{projects: firstOfEachRoot(cached)})
	return c
}

// follow lists the projects at once, and again whenever that is wanted, until ctx ends.
func (c *catalog) follow(ctx context.Context, session *graphclient.Client) {
	c.poller.Run(ctx, func(ctx context.Context) time.Duration {
		err := session.Ready(ctx)
		began, runs := time.Now(), graph.StampOf(lastrun.Dir())
		var projects []graph.Project
		if err == nil {
			projects, err = listProjects(ctx, session)
		}
		if err != nil {
			c.fail(err)
			return time.Second
		}
		c.latest.Store(&listing{projects: projects, at: time.Now(), runs: runs})
		return max(listEvery, 20*time.Since(began))
	}, func() {
		journal.Panic("the listing of CBM's projects")
		c.fail(graph.Fault("the listing of CBM's projects"))
	})
}

// fail keeps what is known, since no answer does not mean that nothing is indexed.
func (c *catalog) fail(err error) {
	old := c.latest.Load()
	c.latest.Store(&listing{old.projects, old.at, err, old.runs})
}

// listProjects takes the newest of the projects that share a root.
func listProjects(ctx context.Context, c *graphclient.Client) ([]graph.Project, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	listed, err := c.Projects(ctx)
	if err != nil {
		return nil, err
	}
	var projects []graph.Project
	sharing := map[string]int{}
	for _, p := range listed {
		if filepath.IsAbs(p.Root) {
			root := checkout.Real(filepath.Clean(p.Root))
			projects = append(projects, graph.Project{Graph: Name, Name: p.Name, Root: root})
			sharing[root]++
		}
	}
	generations := map[string]string{}
	for _, p := range projects {
		if sharing[p.Root] > 1 {
			coverage, err := c.Coverage(ctx, graphclient.CoverageRequest{Project: p.Name})
			if _, refused := errors.AsType[*graphclient.ToolError](err); err != nil && !refused {
				return nil, err
			}
			generations[p.Name] = cmp.Or(coverage.Recorded, coverage.Generation)
		}
	}
	slices.SortStableFunc(projects, func(a, b graph.Project) int { return cmp.Compare(generations[b.Name], generations[a.Name]) })
	return firstOfEachRoot(projects), nil
}

func firstOfEachRoot(projects []graph.Project) []graph.Project {
	seen := map[string]bool{}
	return slices.DeleteFunc(projects, func(p graph.Project) bool {
		repeat := seen[p.Root]
		seen[p.Root] = true
		return repeat
	})
}
