// Package lookuptest writes lookups in one line each, so that tests can state them briefly.
package lookuptest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"graphside/internal/harness/shell/hits"
	"graphside/internal/harness/shell/scope"
	"graphside/internal/lookup"
)

// Root is the directory that tests start in, which Describe leaves unsaid.
const Root = "/repo"

// Describe writes what l asks for: grep basic i w «A» «B» in store +*.go -vendor @/repo/web.
func Describe(l lookup.Lookup) string {
	parts := []string{string(l.Kind)}
	add := func(format string, values ...string) {
		for _, v := range values {
			parts = append(parts, fmt.Sprintf(format, v))
		}
	}
	when := func(holds bool, text string) {
		if holds {
			parts = append(parts, text)
		}
	}
	when(l.Dialect == lookup.Basic, "basic")
	when(l.Dialect == lookup.Fixed, "fixed")
	when(l.IgnoreCase, "i")
	when(l.Word, "w")
	add("«%s»", l.Patterns...)
	when(l.Kind == lookup.Grep && len(l.Paths) > 0, "in")
	add("%s", l.Paths...)
	add("+%s", l.Include...)
	add("-%s", l.Exclude...)
	when(l.From != 0 || l.To != 0, fmt.Sprintf("%d..%d", l.From, l.To))
	when(l.Inexact, "inexact")
	when(filepath.ToSlash(l.Dir) != Root, "@"+filepath.ToSlash(l.Dir))
	return strings.Join(parts, " ")
}

// Result writes what a lookup found: "unknown", "nothing", or each hit as [file|line|text].
// A hit with context is followed by the counts of those lines, as in -1+2.
func Result(r *lookup.Result) string {
	if r == nil {
		return "unknown"
	}
	if len(r.Hits) == 0 {
		return "nothing"
	}
	var b strings.Builder
	for _, hit := range r.Hits {
		if hit.Line == 0 && hit.Text == "" {
			fmt.Fprintf(&b, "[%s]", hit.File)
		} else {
			fmt.Fprintf(&b, "[%s|%d|%s]", hit.File, hit.Line, hit.Text)
		}
		if hit.Before != 0 || hit.After != 0 {
			fmt.Fprintf(&b, "-%d+%d", hit.Before, hit.After)
		}
	}
	return b.String()
}

// All writes each lookup with its result. A read's result says nothing more and is left out.
func All(lookups []lookup.Lookup) string {
	lines := make([]string, len(lookups))
	for i, l := range lookups {
		if lines[i] = Describe(l); l.Kind != lookup.Read {
			lines[i] += " -> " + Result(l.Result)
		}
	}
	return strings.Join(lines, "\n")
}

// Check returns what is wrong with the lookups of one event, whatever its input was.
func Check(lookups []lookup.Lookup, limit int) error {
	if len(lookups) > limit {
		return fmt.Errorf("%d lookups", len(lookups))
	}
	for _, l := range lookups {
		switch {
		case !scope.IsAbs(filepath.ToSlash(l.Dir)):
			return fmt.Errorf("%s: the directory is not absolute", Describe(l))
		case (l.Kind == lookup.Grep) != (len(l.Patterns) > 0), slices.Contains(l.Patterns, ""):
			return fmt.Errorf("%s: a search needs patterns, and nothing else has any", Describe(l))
		case l.Kind == lookup.Read && len(l.Paths) != 1, l.From < 0, l.To < 0:
			return fmt.Errorf("%s: a read is of one file's lines", Describe(l))
		case l.Result != nil && len(l.Result.Hits) > hits.Max:
			return fmt.Errorf("%s: %d hits", Describe(l), len(l.Result.Hits))
		}
	}
	return nil
}

// Files writes each path on a line of its own, relative to Root if it is inside.
func Files(prefix string, paths []string) string {
	lines := make([]string, len(paths))
	for i, p := range paths {
		lines[i] = prefix + strings.TrimPrefix(filepath.ToSlash(p), Root+"/")
	}
	return strings.Join(lines, "\n")
}
