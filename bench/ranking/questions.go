package main

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"graphside/internal/graph"
	"graphside/internal/lookup"
)

// A question is a lookup as the filter that it becomes.
type question struct {
	text   string
	filter graph.Filter
}

func grep(pattern string, fold bool) question {
	l := lookup.Lookup{Kind: lookup.Grep, Patterns: []string{pattern}, IgnoreCase: fold}
	return question{pattern, graph.Filter{Terms: l.Terms(), Limit: topRows}}
}

func glob(root, pattern string) question {
	l := lookup.Lookup{Kind: lookup.Glob, Dir: root, Paths: []string{pattern}}
	scope := l.Scope(func(abs string) (string, bool) {
		rel, err := filepath.Rel(root, abs)
		return filepath.ToSlash(rel), err == nil
	})
	return question{pattern, graph.Filter{Scope: scope, Limit: topRows}}
}

// greps drops the patterns that name nothing, such as keywords.
func greps(patterns []string, fold bool, most int) (all []question) {
	for _, pattern := range patterns {
		if q := grep(pattern, fold); len(q.filter.Terms) > 0 && len(all) < most {
			all = append(all, q)
		}
	}
	return all
}

var (
	word       = regexp.MustCompile(`[A-Z]?[a-z]{2,}|[A-Z]{3,}(?:\b|_)`)
	twoLetters = regexp.MustCompile(`[a-z]{2}`)
)

// commonest returns the parts of the symbols' names, the most frequent first.
func commonest(symbols []graph.Symbol, parts func(name string) []string) []string {
	counts := map[string]int{}
	for _, s := range symbols {
		for _, part := range parts(s.Name) {
			counts[part]++
		}
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

func words(name string) (all []string) {
	for _, w := range word.FindAllString(name, -1) {
		if w = strings.TrimSuffix(w, "_"); len(w) >= 3 {
			all = append(all, strings.ToLower(w))
		}
	}
	return all
}

// commonWords returns a search, in any case, for each of the 100 commonest words in names.
func commonWords(symbols []graph.Symbol) []question {
	return greps(commonest(symbols, words), true, 100)
}

// directories returns a glob for each top-level directory with 100 symbols or more.
func directories(root string, symbols []graph.Symbol) (all []question) {
	counts := map[string]int{}
	for _, s := range symbols {
		if dir, _, ok := strings.Cut(s.File, "/"); ok {
			counts[dir]++
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(counts)) {
		if counts[dir] >= 100 {
			all = append(all, glob(root, dir+"/**"))
		}
	}
	return all
}
