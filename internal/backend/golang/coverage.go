package golang

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"graphside/graphclient"
	"graphside/internal/backend/golang/index"
	"graphside/internal/backend/golang/survey"
	"graphside/internal/base/language"
)

// The bounds of one call are CBM's.
const (
	maxPaths  = 128
	maxScopes = 32
)

type coverageArgs struct {
	inProject
	Paths       []string `json:"paths,omitempty"`
	Scopes      []string `json:"scopes,omitempty"`
	ScopeLimit  int      `json:"scope_limit,omitempty"`
	ScopeOffset int      `json:"scope_offset,omitempty"`
	Fresh       bool     `json:"fresh,omitempty"`
	// unsettled says that a fresh look could not be had yet.
	unsettled bool
}

var statusOf = map[string]string{
	"": "no_recorded_issue", survey.Partial: "partial", survey.Skipped: "skipped",
	survey.ExcludedDir: "excluded", survey.ExcludedFile: "excluded",
}

// coverage answers check_index_coverage.
func coverage(snap snapshot, args coverageArgs) (object, error) {
	switch {
	case len(args.Paths)+len(args.Scopes) == 0:
		return nil, errors.New("give paths or scopes")
	case len(args.Paths) > maxPaths || len(args.Scopes) > maxScopes:
		return nil, fmt.Errorf("give at most %d paths and %d scopes", maxPaths, maxScopes)
	}
	paths, scopes := []object{}, []object{}
	for _, requested := range args.Paths {
		p := pathCoverage(snap, requested)
		snap.pending = snap.pending || p["freshness"] == graphclient.Changed
		paths = append(paths, p)
	}
	for _, requested := range args.Scopes {
		scopes = append(scopes, scopeCoverage(snap, requested, args))
	}
	return object{
		"project": args.Project, "signal": "best_effort", "indexed_at": snap.built.UTC().Format(time.RFC3339),
		"metadata": object{"generation": snap.generation, "pending": snap.pending || args.unsettled, "recording_status": "complete", "generation_matches": true},
		"paths":    paths, "scopes": scopes,
	}, nil
}

func pathCoverage(snap snapshot, requested string) object {
	rel, ok := inside(requested)
	if !ok {
		return object{"requested_path": requested, "status": "outside_project", "freshness": "unavailable"}
	}
	gap, entries := gapOf(snap.Graph, rel), []object{}
	if gap.Kind != "" {
		entries = append(entries, entryOf(gap))
	}
	then, tracked := snap.Stamps[rel]
	freshness := graphclient.Unchanged
	switch now := survey.StampOf(filepath.Join(snap.root, rel)); {
	case !now.Exists():
		freshness = graphclient.Missing
	case !tracked:
		freshness = graphclient.Untracked
	case now != then:
		freshness = graphclient.Changed
	}
	return object{"requested_path": requested, "path": rel, "status": statusOf[gap.Kind], "freshness": freshness, "coverage": entries}
}

// gapOf finds a file's own gap or that of a directory above it. Prose and data have none.
func gapOf(g *index.Graph, file string) survey.Gap {
	lang := language.Of(file)
	if lang == "" {
		return survey.Gap{}
	}
	for p := file; p != "."; p = path.Dir(p) {
		if gap, ok := g.Gap(p); ok {
			return gap
		}
	}
	if lang != language.Go { // It is newer than the graph, but no rebuild will take it.
		return survey.Gap{Path: file, Kind: survey.Skipped, Detail: language.Foreign(lang)}
	}
	return survey.Gap{}
}

func scopeCoverage(snap snapshot, requested string, args coverageArgs) object {
	scope, ok := inside(requested)
	if !ok {
		return object{"requested_scope": requested, "status": "outside_project"}
	}
	all := slices.DeleteFunc(slices.Clone(snap.Gaps), func(gap survey.Gap) bool {
		return scope != "." && !strings.HasPrefix(gap.Path+"/", scope+"/") && !strings.HasPrefix(scope, gap.Path+"/")
	})
	gaps, more := page(all, args.ScopeOffset, args.ScopeLimit, 200)
	entries := []object{}
	for _, gap := range gaps {
		entries = append(entries, entryOf(gap))
	}
	reply := object{"requested_scope": requested, "scope": scope, "total": len(all), "has_more": more, "entries": entries, "status": "known_gaps"}
	if len(all) == 0 {
		reply["status"] = statusOf[""]
	}
	if more {
		reply["next_offset"] = max(args.ScopeOffset, 0) + len(gaps)
	}
	return reply
}

func entryOf(gap survey.Gap) object {
	entry := object{"path": gap.Path, "kind": gap.Kind, "detail": gap.Detail}
	var ranges []object
	for _, r := range gap.Ranges {
		ranges = append(ranges, object{"start": r[0], "end": r[1]})
	}
	if ranges != nil {
		entry["ranges"] = ranges
	}
	return entry
}

// inside cleans a path, and reports whether it stays below the root.
func inside(requested string) (string, bool) {
	return path.Clean(filepath.ToSlash(requested)), filepath.IsLocal(requested)
}
