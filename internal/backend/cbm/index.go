package cbm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/kept"
	"graphside/internal/backend/cbm/lastrun"
	"graphside/internal/base/lockfile"
	"graphside/internal/base/paths"
	"graphside/internal/graph"
)

// CBM rewrites this file, where a repository has it, each time that it indexes.
const sharedIndex = ".codebase-memory/graph.db.zst"

// Index has CBM index a directory of a repository, and returns the project's name. It tells
// progress each step in words.
func Index(ctx context.Context, choose Chooser, root string, progress func(string)) (string, error) {
	if paths.Graph() == paths.Builtin {
		return "", &graph.Problem{Reason: graph.NoGraph, Cause: "AUGMENT_GRAPH is builtin, which needs no index and uses no CBM", Fix: "unset AUGMENT_GRAPH"}
	}
	path, _, err := choose()
	if err != nil {
		return "", absence(err)
	}
	unlock, err := lockIndexing(ctx, progress)
	if err != nil {
		return "", err
	}
	defer unlock()
	return index(ctx, path, root, progress)
}

// lockIndexing waits until no other sidecar or command is indexing.
func lockIndexing(ctx context.Context, progress func(string)) (unlock func(), err error) {
	if err := errors.Join(paths.MakePrivate(paths.State()), paths.MakePrivate(lastrun.Dir())); err != nil {
		return nil, fmt.Errorf("cannot use the state directory: %w", err)
	}
	return lockfile.Wait(ctx, filepath.Join(lastrun.Dir(), "lock"), func() { progress("waiting for another index to end") })
}

// index does one run on a session of its own, with no bound on a reply. The caller holds the lock.
func index(ctx context.Context, path, root string, progress func(string)) (name string, err error) {
	if err := mayIndex(root); err != nil {
		return "", err
	}
	// Taken before the handshake, this is well before CBM reads a file, even by a coarse clock.
	run := lastrun.Run{Began: time.Now()}
	progress("starting CBM")
	c := graphclient.Open(graphclient.Options{Command: path, Handshake: handshakeLimit})
	defer c.Close()
	if err := c.Ready(ctx); err != nil {
		return "", explain(err)
	}
	req, before, err := requestFor(ctx, c, root)
	if err != nil {
		return "", explain(err)
	}
	progress("indexing " + root)
	if name, err = c.Index(ctx, req); err != nil {
		return "", fmt.Errorf("CBM could not index %s: %w", root, err)
	}
	after, err := c.Coverage(ctx, graphclient.CoverageRequest{Project: name})
	if err != nil {
		return "", explain(err)
	}
	run.Before, run.After = before, after.Revision
	return name, lastrun.Write(root, run)
}

func mayIndex(root string) error {
	if _, err := kept.CheckoutOf(root); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(root, sharedIndex)); err == nil {
		return &graph.Problem{
			Reason: graph.Refused, Cause: root + " holds " + sharedIndex + ", which CBM would rewrite, and graphside writes nothing into a repository",
			Fix: "remove that file, or index with CBM itself: " + paths.CBMName + " cli index_repository --repo-path " + shellWord(root),
		}
	}
	return nil
}

// requestFor names the project that root has already, if any, and gives its revision.
func requestFor(ctx context.Context, c *graphclient.Client, root string) (req graphclient.IndexRequest, revision string, err error) {
	projects, err := listProjects(ctx, c)
	if err != nil {
		return req, "", err
	}
	i := slices.IndexFunc(projects, func(p graph.Project) bool { return p.Root == root })
	if i < 0 {
		return graphclient.IndexRequest{Root: root, Name: newName(root, projects)}, "", nil
	}
	req = graphclient.IndexRequest{Root: root, Name: projects[i].Name}
	now, err := c.Coverage(ctx, graphclient.CoverageRequest{Project: req.Name})
	if _, refused := errors.AsType[*graphclient.ToolError](err); refused {
		return req, "", nil // a damaged index is mended by a new one
	}
	if now.Mode != "unknown" {
		req.Mode = now.Mode
	}
	return req, now.Revision, err
}

var punctuation = regexp.MustCompile(`[^a-z0-9]+`)

// newName is empty for CBM's default name, which is the path with dashes. That is the same for
// a/b and a-b, so where it may be taken, indexing under it would replace another project.
func newName(root string, projects []graph.Project) string {
	letters := func(s string) string { return punctuation.ReplaceAllString(strings.ToLower(s), "") }
	if !slices.ContainsFunc(projects, func(p graph.Project) bool {
		return letters(p.Name) == letters(root) || letters(p.Root) == letters(root)
	}) {
		return ""
	}
	return fmt.Sprintf("%s-%08x", filepath.Base(root), uint32(xxhash.Sum64String(root)))
}
