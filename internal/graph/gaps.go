package graph

import "graphside/graphclient"

// GapsOf turns the server's word on a file into gaps: a Stale one, another, both or none.
func GapsOf(p graphclient.PathCoverage) []Gap {
	if p.Freshness == "missing" {
		return nil
	}
	var gaps []Gap
	if p.Freshness == "metadata_changed" {
		gaps = append(gaps, Gap{File: p.Path, Kind: Stale})
	}
	switch p.Status {
	case "outside_project", "invalid_path":
		return nil
	// The second speaks of the server's records, as when it has ignored too many files
	// to list them, and not of this file.
	case "no_recorded_issue", "coverage_unavailable", "":
		if p.Freshness == "not_tracked" && IsSource(p.Path) {
			gaps = append(gaps, Gap{File: p.Path, Kind: Unindexed})
		}
		return gaps
	}
	gap := Gap{File: p.Path, Kind: p.Status}
	for _, entry := range p.Entries {
		for _, r := range entry.Ranges {
			gap.Ranges = append(gap.Ranges, [2]int{r.Start, r.End})
		}
		if gap.Detail == "" && gap.Kind != Partial {
			gap.Detail = entry.Detail
		}
	}
	return append(gaps, gap)
}
