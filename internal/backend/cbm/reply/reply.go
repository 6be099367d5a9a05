// Package reply puts CBM's words for nodes and coverage into the graph's terms.
package reply

import (
	"graphside/graphclient"
	"graphside/internal/base/ignore"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// unresolvedCalls is the status of a file that is indexed, but for the targets of some calls.
const unresolvedCalls = "unresolved_calls"

// IsDefinition reports whether a node is a definition with a real file, and not a
// container, a built-in or the key of a data file.
func IsDefinition(label, file string) bool {
	switch label {
	case "Function", "Method", "Class", "Struct", "Interface", "Enum", "Type", "Trait", "Variable":
		return file != "" && file[0] != '<' && !language.IsData(file)
	}
	return false
}

// Gaps turns the server's word on a file into gaps: a Stale one, another, both or none.
func Gaps(p graphclient.PathCoverage, rules *ignore.Rules) (gaps []graph.Gap) {
	switch {
	case p.Freshness == graphclient.Missing:
		return []graph.Gap{graph.Deleted(p.Path)}
	case (p.Freshness == graphclient.Changed || p.Freshness == graphclient.ContentChanged) && !unplaced(p):
		gaps = append(gaps, graph.Gap{File: p.Path, Kind: graph.Stale})
	}
	if gap := Recorded(p, rules); gap != nil {
		gaps = append(gaps, *gap)
	}
	return gaps
}

func unplaced(p graphclient.PathCoverage) bool {
	return p.Status == "outside_project" || p.Status == "invalid_path"
}

// Holds reports whether the server has indexed some text of a file that is still there.
func Holds(p graphclient.PathCoverage) bool {
	switch p.Freshness {
	case graphclient.Unchanged, graphclient.Changed, graphclient.ContentUnchanged, graphclient.ContentChanged:
		return isClean(p) || p.Status == graph.Partial || p.Status == unresolvedCalls
	}
	return false
}

// An unavailable coverage speaks of the server's records, as when it has ignored too many
// files to list them, and not of this file.
func isClean(p graphclient.PathCoverage) bool {
	return p.Status == "no_recorded_issue" || p.Status == "coverage_unavailable" || p.Status == ""
}

// Recorded returns the gap that a file had when it was indexed, or nil.
func Recorded(p graphclient.PathCoverage, rules *ignore.Rules) *graph.Gap {
	clean := isClean(p)
	switch {
	case clean && p.Freshness == graphclient.Untracked && language.IsSource(p.Path):
		return &graph.Gap{File: p.Path, Kind: graph.Unindexed}
	case clean || unplaced(p):
		return nil
	}
	gap := graph.Gap{File: p.Path, Kind: p.Status}
	if p.Status == unresolvedCalls {
		gap.Kind, gap.Detail = graph.Partial, "unresolved calls"
	}
	for _, entry := range p.Entries {
		for _, r := range entry.Ranges {
			gap.Ranges = append(gap.Ranges, [2]int{r.Start, r.End})
		}
		if gap.Detail == "" && gap.Kind != graph.Partial {
			gap.Detail = entry.Detail
		}
	}
	if gap.Kind == graph.Excluded {
		gap = Excluded(p.Path, false, gap.Detail, rules)
	}
	return &gap
}

// Excluded returns the gap of a file or directory that the server left out. It names the
// ignore rule, if one is the cause, which CBM does not tell.
func Excluded(path string, isDir bool, detail string, rules *ignore.Rules) graph.Gap {
	if rule, ignored := rules.Match(path, isDir); ignored {
		return graph.Ignored(path, rule)
	}
	return graph.Gap{File: path, Kind: graph.Excluded, Detail: detail}
}
