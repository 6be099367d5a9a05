package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
)

// A table sums the sessions by agent and by repository.
type table struct {
	all           tally
	agents, repos map[string]tally
}

func (t tally) plus(other tally) tally {
	for c := range t {
		t[c] += other[c]
	}
	return t
}

func (t tally) share(part, whole count) string {
	if t[whole] == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(t[part])/float64(t[whole]))
}

func (t *table) add(s session, counted tally) {
	if t.agents == nil {
		t.agents, t.repos = map[string]tally{}, map[string]tally{}
	}
	t.all, t.agents[s.Agent], t.repos[s.Repo] = t.all.plus(counted), t.agents[s.Agent].plus(counted), t.repos[s.Repo].plus(counted)
}

func (t *table) print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "\tsessions\tlookups\twith a block\tanswered\tbytes a session\tof the output\tsearches recognised\trows\tat a shown line\tonly repeating")
	line := func(name string, n tally) {
		fmt.Fprintf(w, "%s\t%d\t%d\t%s\t%s (%d)\t%d\t%s\t%s\t%d\t%s\t%s\n", name, n[sessions], n[lookups], n.share(withBlock, lookups),
			n.share(answered, lookups), n[answered], n[blockBytes]/n[sessions], n.share(blockBytes, outputBytes),
			n.share(recognised, searchesThatWorked), n[allRows], n.share(rowsShown, allRows), n.share(rowsRepeating, allRows))
	}
	line("all", t.all)
	for _, group := range []map[string]tally{t.agents, t.repos} {
		for _, name := range slices.Sorted(maps.Keys(group)) {
			line(name, group[name])
		}
	}
	return w.Flush()
}
