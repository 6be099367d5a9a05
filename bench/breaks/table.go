package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
)

// A table gathers the outcome of each case, under every row that it counts towards.
type table[T any] struct {
	rows     []string
	outcomes map[string][]T
}

func (t *table[T]) add(outcome T, rows ...string) {
	if t.outcomes == nil {
		t.outcomes = map[string][]T{}
	}
	for _, row := range rows {
		if t.outcomes[row] == nil {
			t.rows = append(t.rows, row)
		}
		t.outcomes[row] = append(t.outcomes[row], outcome)
	}
}

// print takes the header's cells between tabs, and a function that sums up a row.
func (t *table[T]) print(header string, cells func([]T) []any) {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "\n"+header)
	for _, row := range slices.Sorted(slices.Values(t.rows)) {
		fmt.Fprint(w, row)
		for _, cell := range cells(t.outcomes[row]) {
			fmt.Fprint(w, "\t", cell)
		}
		fmt.Fprintln(w)
	}
	w.Flush()
}

// rows names a repository's row and that of its language, so that they sort together.
func (r repository) rows() []string { return []string{r.language, r.language + ", " + r.name} }

func share(part, whole int) string {
	if whole == 0 {
		return "none"
	}
	return fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(part)/float64(whole), part, whole)
}

func median(values []int) int {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func sum[T any](outcomes []T, of func(T) int) (total int) {
	for _, o := range outcomes {
		total += of(o)
	}
	return total
}

func one(counts bool) int {
	if counts {
		return 1
	}
	return 0
}

// explain prints a case that went wrong, with its details indented.
func explain(title string, details ...string) {
	fmt.Printf("%s\n    %s\n", title, strings.ReplaceAll(strings.TrimSpace(strings.Join(details, "\n")), "\n", "\n    "))
}
