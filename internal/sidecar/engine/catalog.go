package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"graphside/graphclient"
	"graphside/internal/backend/golang"
	"graphside/internal/backend/golang/index"
	"graphside/internal/base/project"
	"graphside/internal/graph/mirror"
)

const (
	// "Not indexed" is believed for this long.
	uncoveredFor = 2 * time.Second
	checkEvery   = 5 * time.Second
	// A background call gets this long, and the session its own time to come out of it.
	callLimit = 10 * time.Second
)

// A catalog knows CBM's projects.
type catalog struct {
	chore *chore
	view  atomic.Pointer[listing]
	// cached are the mirrors that were on disk at the start.
	cached []mirror.Project
}

// A listing is what is known of CBM's projects. Until CBM has listed them, the cached
// mirrors stand in.
type listing struct {
	projects []project.Project
	at       time.Time // zero until CBM has answered
	err      error     // why the last attempt failed
}

func newCatalog(cached []mirror.Project) *catalog {
	c := &catalog{chore: newChore(), cached: cached}
	var l listing
	for _, p := range cached {
		if p.Graph == CBM {
			l.projects = append(l.projects, project.Project{Name: p.Name, Root: p.Root})
		}
	}
	c.view.Store(&l)
	return c
}

// fail keeps what is known, since no answer is not "not indexed".
func (c *catalog) fail(err error) {
	old := c.view.Load()
	c.view.Store(&listing{old.projects, old.at, err})
}

func (e *Engine) listProjects(ctx context.Context) time.Duration {
	old := e.catalog.view.Load()
	err := e.cbm.Ready(ctx)
	began := time.Now()
	var projects []project.Project
	if err == nil {
		projects, err = fetchProjects(ctx, e.cbm)
	}
	if err != nil {
		e.catalog.fail(err)
		return time.Second
	}
	e.catalog.view.Store(&listing{projects: projects, at: time.Now()})
	for _, p := range old.projects {
		if now, _ := project.Covering(projects, p.Root); now.Name != p.Name || now.Root != p.Root {
			e.forget(mirror.Project{Graph: CBM, Name: p.Name, Root: p.Root})
		}
	}
	return max(checkEvery, 20*time.Since(began))
}

func fetchProjects(ctx context.Context, c *graphclient.Client) ([]project.Project, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	listed, err := c.Projects(ctx)
	if err != nil {
		return nil, err
	}
	var projects []project.Project
	sharing := map[string]int{}
	for _, p := range listed {
		if filepath.IsAbs(p.Root) {
			root := project.Real(filepath.Clean(p.Root))
			projects = append(projects, project.Project{Name: p.Name, Root: root})
			sharing[root]++
		}
	}
	for i, p := range projects {
		if sharing[p.Root] > 1 {
			coverage, err := c.Coverage(ctx, graphclient.CoverageRequest{Project: p.Name})
			if refusal := new(graphclient.ToolError); err != nil && !errors.As(err, &refusal) {
				return nil, err
			}
			projects[i].Generation = coverage.Generation
		}
	}
	return projects, nil
}

// cover finds the project that covers a real path: CBM's if there is one, or else the
// built-in graph's. It waits for a listing, but never for a handshake.
func (e *Engine) cover(ctx context.Context, path string) (mirror.Project, error) {
	e.catalog.chore.want()
	view := e.catalog.view.Load()
	if p, ok := project.Covering(view.projects, path); ok {
		return mirror.Project{Graph: CBM, Name: p.Name, Root: p.Root}, nil
	}
	module, isGo := e.goModule(path)
	if e.cbm == nil {
		if !isGo {
			return module, e.uncovered(directoryOf(path))
		}
		return module, nil
	}

	session := e.cbm.Info()
	unknown := view.at.IsZero() && view.err == nil
	if session.Err == nil && (unknown || !isGo && time.Since(view.at) > uncoveredFor) {
		e.catalog.chore.rush(ctx)
		view = e.catalog.view.Load()
		if p, ok := project.Covering(view.projects, path); ok {
			return mirror.Project{Graph: CBM, Name: p.Name, Root: p.Root}, nil
		}
		unknown = view.at.IsZero() && view.err == nil
	}
	// Building a graph is wasted if CBM is about to say that it has one.
	if isGo && (!unknown || session.Starts > 1 || slices.Contains(e.catalog.cached, module)) {
		return module, nil
	}
	for _, err := range []error{session.Err, ctx.Err(), view.err} {
		if err != nil {
			return module, err
		}
	}
	return module, e.uncovered(directoryOf(path))
}

func (e *Engine) goModule(path string) (mirror.Project, bool) {
	if !e.builtin {
		return mirror.Project{}, false
	}
	root, ok := golang.Root(path)
	return mirror.Project{Graph: Builtin, Name: index.ProjectName(root), Root: root}, ok
}

// directoryOf returns the nearest directory that exists. It goes into the log, and the
// rest of a path may be any word of a command.
func directoryOf(path string) string {
	const maxPath = 4096
	for path = path[:min(len(path), maxPath)]; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			break
		}
	}
	return path
}
