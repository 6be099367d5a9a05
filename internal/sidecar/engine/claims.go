package engine

import (
	"context"
	"slices"
	"time"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/graph/history"
	"graphside/internal/graph/mirror"
	"graphside/internal/lookup"
)

// A command that changes more files than this has switched branches or the like.
const maxClaims = 512

// A Deed is a tool call that may have changed files.
type Deed struct {
	WorkDir string
	// Files are the absolute paths that it names. They may be directories.
	Files []string
	history.Span
	// Owns, if set, reports whether a change to a file that it does not name was its doing too.
	Owns func(abs string) bool
}

// A Claim is a change to one project that an agent has made.
type Claim struct {
	Project graph.Project
	history.Claim
}

// Abs returns the real path of the file.
func (c Claim) Abs() string { return c.Project.Abs(c.Path) }

// Claim takes the changes that a tool call made, and has the next look at the files read those that it names.
func (e *Engine) Claim(ctx context.Context, d Deed) (claims []Claim) {
	files := slices.Clone(d.Files)
	if !d.Once {
		files = append(files, e.changedBy(ctx, d)...)
	}
	if len(files) > maxClaims {
		return nil
	}
	for _, file := range files {
		// A search will say why there is no graph.
		q, _ := e.begin(ctx, Request{Lookup: lookup.Lookup{Kind: lookup.Read, Dir: d.WorkDir, Paths: []string{file}}, WorkDir: d.WorkDir})
		if q == nil {
			continue
		}
		if t, rel := q.judgeOf(q.Paths[0]); t != nil && e.opts.History {
			if c, ok := t.history.Claim(rel, d.Span, t.overlay()); ok {
				claims = append(claims, Claim{t.project, c})
			}
		}
		q.suspect(q.Paths[0])
	}
	return claims
}

// Stirred reports whether any file may have changed since some time, without anybody's claim. It is quick.
func (e *Engine) Stirred(since time.Time) bool {
	return e.opts.History && slices.ContainsFunc(e.held(), func(t *tracker) bool {
		return !t.files.Current() || t.history.HasNews(t.overlay(), since)
	})
}

// changedBy returns the files that a command has changed without naming them, or by naming their directory.
func (e *Engine) changedBy(ctx context.Context, d Deed) (files []string) {
	named := make([]string, len(d.Files))
	for i, file := range d.Files {
		named[i] = checkout.Real(file)
	}
	workDir := checkout.Real(d.WorkDir)
	for _, t := range e.held() {
		concerns := func(path string) bool {
			return checkout.Holds(t.project.Root, path) || checkout.Holds(path, t.project.Root)
		}
		if !concerns(workDir) && !slices.ContainsFunc(named, concerns) {
			continue
		}
		t.lookIfDue(ctx)
		for _, file := range t.history.Unclaimed(d.Since) {
			abs := t.project.Abs(file)
			if slices.ContainsFunc(named, func(dir string) bool { return checkout.Holds(dir, abs) }) || d.Owns != nil && d.Owns(abs) {
				files = append(files, abs)
			}
		}
	}
	return files
}

// judgeOf returns the tracker that reviews the edits of a file, and the file's path there. That is the
// first for its language that has not failed, unless it leaves the file to an inner one.
func (q *query) judgeOf(abs string) (judge *tracker, rel string) {
	for _, t := range q.trackers {
		file, inside := checkout.Rel(t.project.Root, abs)
		s := t.state()
		getsNoMirror := s.checkErr != nil || s.loadErr != nil || t.live != nil && !q.mirrored
		if !inside || !t.project.Speaks(file) || s.view == nil && getsNoMirror {
			continue
		}
		if judge == nil || judge.project.SharesBackend(t.project) && !judge.files.Covers(rel) {
			judge, rel = t, file
		}
	}
	return judge, rel
}

// keepRead has the text of a file that an agent reads remembered at once, since its edit may come before the graph.
func (q *query) keepRead() {
	for _, t := range q.trackers {
		if file, inside := checkout.Rel(t.project.Root, q.Paths[0]); inside && t.engine.opts.History && t.project.Speaks(file) {
			t.history.Keep(file)
		}
	}
}

func (t *tracker) overlay() *mirror.Overlay {
	if v := t.files.View(); v != nil {
		return v.Overlay
	}
	return nil
}

// remember has the history follow the graph.
func (t *tracker) remember() {
	if g := t.overlay(); g != nil && t.engine.opts.History {
		t.history.Follow(g)
	}
}

// fillHistory takes the files' texts once there is a graph.
func (t *tracker) fillHistory() {
	<-t.hasGraph.Done()
	if g := t.overlay(); g != nil && t.engine.opts.History {
		t.history.Fill(t.ctx, g)
	}
}
