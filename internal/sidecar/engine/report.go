package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"graphside/generated"
	"graphside/graphclient"
	"graphside/internal/base/project"
)

// A Report is how the engine stands for one directory.
type Report struct {
	// CBM is nil when it is absent or not to be used.
	CBM *Server `json:"cbm"`
	// Project is nil when none covers the directory.
	Project *Covering `json:"project"`
	// Projects and MirrorBytes count all that the engine holds.
	Projects    int `json:"projects"`
	MirrorBytes int `json:"mirror_bytes"`
	// Problems keep answers from appearing. Notes do not.
	Problems []Problem `json:"problems"`
	Notes    []string  `json:"notes"`
	// Ready says that the directory's project answers, whatever else is wrong.
	Ready bool `json:"ready"`
}

// Unready returns what keeps the directory's project from answering, or nil.
func (r Report) Unready() error {
	if r.Ready {
		return nil
	}
	return &r.Problems[0]
}

// A Server is CBM's serving session.
type Server struct {
	Path    string `json:"path"`
	Version string `json:"version"`
	PID     int    `json:"pid"`
	Starts  int    `json:"starts"`
}

// Covering is the project that answers for a directory.
type Covering struct {
	Graph string `json:"graph"`
	Name  string `json:"name"`
	Root  string `json:"root"`
	// Generation is the server's; for CBM, the time of indexing.
	Generation string `json:"generation"`
	Source     string `json:"source"`
	Symbols    int    `json:"symbols,omitempty"`
	// Behind says that the server has a newer graph than the mirror, or is making one.
	Behind bool `json:"behind"`
	// Unchecked says that the server could not be asked about that.
	Unchecked bool `json:"unchecked,omitempty"`
}

// Report waits, as long as ctx allows, until it can tell how dir is served.
func (e *Engine) Report(ctx context.Context, dir string, patience Patience, progress func(string)) Report {
	r := Report{Problems: []Problem{}, Notes: []string{}}
	r.fail(e.Wait(ctx, dir, patience, progress))
	p, err := e.cover(ctx, project.Real(dir))
	if len(r.Problems) == 0 {
		r.fail(err)
	}
	r.Ready = len(r.Problems) == 0
	e.reportCBM(ctx, &r)
	e.mu.Lock()
	defer e.mu.Unlock()
	if k := e.keepers[p]; k != nil && err == nil {
		k.report(&r)
	} else if r.Ready { // released since
		r.Project = &Covering{Graph: p.Graph, Name: p.Name, Root: p.Root, Source: Live}
	}
	for _, k := range e.keepers {
		if m := k.state().mirror; m != nil {
			r.MirrorBytes += m.Bytes()
		}
	}
	r.Projects = len(e.keepers)
	return r
}

func (r *Report) fail(err error) {
	if err == nil {
		return
	}
	p := *AsProblem(err)
	if !slices.ContainsFunc(r.Problems, func(known Problem) bool { return known.Reason == p.Reason }) {
		r.Problems = append(r.Problems, p)
	}
}

func (e *Engine) reportCBM(ctx context.Context, r *Report) {
	if e.cbm == nil {
		if e.noCBM != nil && len(r.Problems) == 0 {
			r.Notes = append(r.Notes, e.noCBM.Error()+"; for languages other than Go, run: "+getCBM)
		}
		return
	}
	err := e.cbm.Ready(ctx)
	info := e.cbm.Info()
	r.CBM = &Server{e.cbmPath, info.Version, info.PID, info.Starts}
	var tools []graphclient.Tool
	if err == nil {
		tools, err = e.cbm.Tools(ctx)
	}
	if err != nil {
		if info.Err != nil || !errors.Is(err, ctx.Err()) {
			r.fail(err)
		}
		return
	}
	if info.Version != generated.CBMVersion {
		r.Notes = append(r.Notes, "CBM is version "+info.Version+", and graphside's tool names come from "+generated.CBMVersion)
	}
	missing := slices.DeleteFunc([]string{
		generated.ToolListProjects, generated.ToolSearchGraph, generated.ToolCheckIndexCoverage, generated.ToolQueryGraph,
	}, func(name string) bool {
		return slices.ContainsFunc(tools, func(t graphclient.Tool) bool { return t.Name == name })
	})
	if len(missing) > 0 {
		r.fail(&Problem{"missing-tool", "CBM lacks a tool that is needed: " + strings.Join(missing, ", "), "use CBM " + generated.CBMVersion + " or later: " + getCBM})
	}
}

func (k *keeper) report(r *Report) {
	s := k.state()
	r.Project = &Covering{
		Graph: k.project.Graph, Name: k.project.Name, Root: k.project.Root, Generation: s.generation, Source: Live,
	}
	if s.mirror != nil {
		r.Project.Source, r.Project.Symbols, r.Project.Behind = Mirror, s.mirror.Symbols(), s.behind || s.pending
		r.Project.Unchecked = s.serverErr != nil || s.generation == ""
		if s.generation == "" {
			r.Project.Generation = s.mirror.Generation()
		}
	}
	if s.serverErr != nil && (s.mirror == nil || AsProblem(s.serverErr).Reason != Starting) {
		r.fail(s.serverErr)
	}
	switch {
	case !k.engine.opts.Mirror:
		r.Notes = append(r.Notes, "the mirror is turned off, so answers have raw degrees and no callers")
	case s.progress != "":
		r.Notes = append(r.Notes, s.progress)
	case s.loadErr != nil:
		r.Notes = append(r.Notes, "the graph could not be mirrored: "+s.loadErr.Error())
	case s.saveErr != nil:
		r.Notes = append(r.Notes, "the mirror could not be cached, so each new sidecar loads it again: "+s.saveErr.Error())
	}
	if k.project.Graph == Builtin {
		r.Notes = append(r.Notes, "the built-in graph is for Go alone; other languages are CBM's job")
	}
}
