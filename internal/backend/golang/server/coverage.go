package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"graphside/graphclient"
	"graphside/internal/base/language"
	"graphside/internal/graph"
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

const noIssue = "no_recorded_issue"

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
	gap, entries := gapOf(snap, rel), []object{}
	if gap.Kind != "" {
		entries = append(entries, entryOf(snap, gap))
	}
	then, tracked := snap.Stamps[rel]
	freshness := graphclient.Unchanged
	switch now := graph.StampOf(filepath.Join(snap.root, rel)); {
	case !now.Exists():
		freshness = graphclient.Missing
	case !tracked:
		freshness = graphclient.Untracked
	case now != then:
		freshness = graphclient.Changed
	}
	return object{"requested_path": requested, "path": rel, "status": cmp.Or(gap.Kind, noIssue), "freshness": freshness, "coverage": entries}
}

// gapOf finds a file's own gap or that of a directory above it. Prose and data have none.
func gapOf(snap snapshot, file string) graph.Gap {
	lang := language.Of(file)
	if lang == "" {
		return graph.Gap{}
	}
	if gap, ok := snap.Gap(file); ok {
		return gap
	}
	for p := file; p != "."; p = path.Dir(p) {
		if gap, ok := snap.leftOut[p]; ok {
			return gap
		}
	}
	if lang != language.Go { // It is newer than the graph, but no rebuild will take it.
		return graph.Foreign(file)
	}
	return graph.Gap{}
}

func scopeCoverage(snap snapshot, requested string, args coverageArgs) object {
	scope, ok := inside(requested)
	if !ok {
		return object{"requested_scope": requested, "status": "outside_project"}
	}
	all := slices.AppendSeq(slices.Clone(snap.Gaps), maps.Values(snap.leftOut))
	slices.SortFunc(all, func(a, b graph.Gap) int { return cmp.Compare(a.File, b.File) })
	all = slices.DeleteFunc(all, func(gap graph.Gap) bool {
		return scope != "." && !strings.HasPrefix(gap.File+"/", scope+"/") && !strings.HasPrefix(scope, gap.File+"/")
	})
	gaps, more := page(all, args.ScopeOffset, args.ScopeLimit, 200)
	entries := []object{}
	for _, gap := range gaps {
		entries = append(entries, entryOf(snap, gap))
	}
	reply := object{"requested_scope": requested, "scope": scope, "total": len(all), "has_more": more, "entries": entries, "status": "known_gaps"}
	if len(all) == 0 {
		reply["status"] = noIssue
	}
	if more {
		reply["next_offset"] = max(args.ScopeOffset, 0) + len(gaps)
	}
	return reply
}

// kindOf is CBM's word for the kind of a recorded gap.
func kindOf(snap snapshot, gap graph.Gap) string {
	switch _, isDir := snap.leftOut[gap.File]; {
	case isDir:
		return "not_indexed_dir"
	case gap.Kind == graph.Excluded:
		return "not_indexed_file"
	case gap.Kind == graph.Partial:
		return "parse_partial"
	}
	return gap.Kind
}

func entryOf(snap snapshot, gap graph.Gap) object {
	entry := object{"path": gap.File, "kind": kindOf(snap, gap), "detail": gap.Detail}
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
