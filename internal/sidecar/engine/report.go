package engine

import (
	"context"
	"slices"
	"strings"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// A Report is how the engine stands for one directory.
type Report struct {
	// CBM is the server that a backend keeps a session to. It is nil when none does.
	CBM *graph.Server `json:"cbm"`
	// Covering are the projects of the directory, in order of preference.
	Covering []Covering `json:"covering"`
	// Project is the first of those that answers, and nil when there are none.
	Project *Covering `json:"project"`
	// Projects and MirrorBytes count all that the engine holds.
	Projects    int `json:"projects"`
	MirrorBytes int `json:"mirror_bytes"`
	// Problems keep answers from appearing. Notes do not.
	Problems []graph.Problem `json:"problems"`
	Notes    []string        `json:"notes"`
	// Ready says that a project of the directory answers, whatever else is wrong.
	Ready bool `json:"ready"`
}

// Covering is a project that answers for a directory.
type Covering struct {
	graph.Project
	// Generation is the backend's; for CBM, the time of indexing.
	Generation string `json:"generation"`
	Source     string `json:"source"`
	Symbols    int    `json:"symbols,omitempty"`
	// Ready is false while the project cannot answer.
	Ready bool `json:"ready"`
	// Behind says that the backend has newer facts than the mirror.
	Behind bool `json:"behind"`
	// StaleFiles counts the files that are new, gone or changed since the backend read them, and
	// that no other project answers for. StaleFix says how to get them indexed, if that is up to the user.
	StaleFiles int    `json:"stale_files"`
	StaleFix   string `json:"stale_fix,omitempty"`
	// Unchecked says that the backend could not be asked about that.
	Unchecked bool `json:"unchecked,omitempty"`
}

// Report waits, as long as ctx allows, until it can tell how dir is served.
func (e *Engine) Report(ctx context.Context, dir string, patience Patience, progress func(string)) Report {
	r := Report{Covering: []Covering{}, Problems: []graph.Problem{}, Notes: []string{}}
	q, err := e.wait(ctx, Request{Lookup: lookup.Lookup{Dir: dir}}, patience, progress)
	if r.Ready = err == nil && q != nil; err != nil {
		r.fail(err)
	}
	if q != nil {
		r.addProjects(q, patience)
	}
	for _, b := range e.opts.Backends {
		h := b.Health(ctx)
		if h.Server != nil {
			r.CBM = h.Server
		}
		r.Notes = append(r.Notes, h.Notes...)
		for _, p := range h.Problems {
			if !slices.ContainsFunc(r.Problems, func(known graph.Problem) bool { return known.Reason == p.Reason }) {
				r.Problems = append(r.Problems, p)
			}
		}
	}
	for _, t := range e.held() {
		r.Projects, r.MirrorBytes = r.Projects+1, r.MirrorBytes+t.state().bytes()
	}
	return r
}

func (r *Report) fail(err error) {
	p := *graph.AsProblem(err)
	if !slices.ContainsFunc(r.Problems, func(known graph.Problem) bool { return known.Cause == p.Cause }) {
		r.Problems = append(r.Problems, p)
	}
}

func (r *Report) addProjects(q *query, patience Patience) {
	for _, t := range q.trackers {
		s, name := t.state(), ""
		if len(q.trackers) > 1 {
			name = t.project.Name + " (" + t.project.Describe() + "): "
		}
		failure := t.failure(patience)
		r.Covering = append(r.Covering, q.describe(t, s, failure == nil))
		if failure == nil && s.checkErr != nil && graph.AsProblem(s.checkErr).Reason != graph.Starting {
			failure = s.checkErr
		}
		note := s.note()
		if other := standIn(q.trackers, t); failure != nil && other != nil {
			p := graph.AsProblem(failure)
			note = "the " + other.project.Graph + " graph answers in its place; " + p.Cause + "; " + p.Fix
		} else if failure != nil {
			r.fail(failure)
		}
		if note != "" {
			r.Notes = append(r.Notes, name+note)
		}
	}
	r.Project = &r.Covering[max(slices.IndexFunc(r.Covering, func(c Covering) bool { return c.Ready }), 0)]
	if !q.mirrored {
		r.Notes = append(r.Notes, "the mirror is turned off, so nothing is cached, and a server's answers have raw degrees and no callers")
	}
	if !slices.ContainsFunc(r.Covering, func(c Covering) bool { return c.Language == "" }) {
		var languages []string
		for _, c := range r.Covering {
			languages = append(languages, c.Language)
		}
		note := "the only graphs here are for " + strings.Join(slices.Compact(languages), ", ")
		if q.unserved != nil {
			note += "; for other languages: " + graph.AsProblem(q.unserved).Fix
		}
		r.Notes = append(r.Notes, note)
	}
	for _, p := range q.obstacles {
		r.Notes = append(r.Notes, p.Cause+"; "+p.Fix)
	}
	if q.cut {
		r.Notes = append(r.Notes, "there are more projects here than one answer draws on; a search takes those of its hits first")
	}
}

func (q *query) describe(t *tracker, s state, ready bool) Covering {
	c := Covering{Project: t.project, Generation: s.generation, Source: Live, Ready: ready}
	if s.view != nil && q.mirrored {
		c.Source, c.Symbols, c.Behind = Mirror, s.view.Symbols(), s.behind
		if c.StaleFiles = q.countStale(t, s.view.Changed); c.StaleFiles > 0 {
			c.StaleFix = s.fix
		}
		if c.Unchecked = s.checkErr != nil || !s.checked; !s.checked {
			c.Generation = s.view.Generation
		}
	}
	return c
}

func (q *query) countStale(t *tracker, changed []string) (n int) {
	preferred := q.trackers[:slices.Index(q.trackers, t)]
	for _, file := range changed {
		if !slices.ContainsFunc(preferred, func(other *tracker) bool {
			return other.project.Graph != t.project.Graph && other.project.Speaks(file) && checkout.Holds(other.project.Root, t.project.Abs(file)) && other.files.View() != nil
		}) {
			n++
		}
	}
	return n
}

// note says what keeps the mirror from being at its best, if anything does.
func (s state) note() string {
	switch {
	case s.load != settled:
		return s.doing()
	case s.loadErr != nil:
		return "the graph could not be mirrored: " + graph.AsProblem(s.loadErr).Cause
	case s.saveErr != nil:
		return "the mirror could not be cached, so each new sidecar loads it again: " + s.saveErr.Error()
	}
	return ""
}
