package graph

import (
	"graphside/graphclient"
	"graphside/internal/base/language"
)

// gone is the Detail of the Stale gap of a file that is not on disk.
const gone = "deleted or moved"

func (g Gap) gone() bool { return g.Kind == Stale && g.Detail == gone }

// GapsOf turns the server's word on a file into gaps: a Stale one, another, both or none.
func GapsOf(p graphclient.PathCoverage) []Gap {
	if p.Freshness == graphclient.Missing {
		return []Gap{{File: p.Path, Kind: Stale, Detail: gone}}
	}
	var gaps []Gap
	if p.Freshness == graphclient.Changed {
		gaps = append(gaps, Gap{File: p.Path, Kind: Stale})
	}
	switch p.Status {
	case "outside_project", "invalid_path":
		return nil
	// The second speaks of the server's records, as when it has ignored too many files
	// to list them, and not of this file.
	case "no_recorded_issue", "coverage_unavailable", "":
		if p.Freshness == graphclient.Untracked && language.IsSource(p.Path) {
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
