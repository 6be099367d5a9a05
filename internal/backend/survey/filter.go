package survey

import (
	"cmp"
	"path"
	"path/filepath"

	"graphside/internal/base/checkout"
	"graphside/internal/base/ignore"
	"graphside/internal/graph"
)

// A Language says which files make a built-in graph.
type Language struct {
	// Name is that of language.Builtin.
	Name string
	// Excuse says why a directory or a source file is left out, or returns "". The path is absolute.
	Excuse func(path string, isDir bool) string
	// Joins, if set, reports whether a clone below a root is part of that root's build.
	Joins func(root, clone string) bool
}

// A Filter decides which directories below a root are part of its graph.
type Filter struct {
	language Language
	root     string
	rules    *ignore.Rules
}

// NewFilter returns the filter of a root.
func NewFilter(root string, l Language) Filter {
	top := new(checkout.Finder).Of(root).Root
	return Filter{l, root, ignore.NewBelow(cmp.Or(top, root), root)}
}

// OtherClone is the Detail of the gap of a clone that is no part of the build around it.
const OtherClone = "another git clone"

// Excludes returns the gap of a directory that is not entered.
func (f Filter) Excludes(rel string) (gap graph.Gap, excluded bool) {
	if gap, excluded = f.excuses(rel, true); excluded {
		return gap, true
	}
	dir := checkout.Join(f.root, rel)
	switch other, isCheckout := checkout.At(dir); {
	case filepath.Base(dir) == ".git":
		gap.Detail = "git's own files"
	case other.Worktree:
		gap.Detail = "another git worktree"
	case isCheckout && (f.language.Joins == nil || !f.language.Joins(f.root, dir)):
		gap.Detail = OtherClone
	}
	return gap, gap.Detail != ""
}

// ExcludesFile returns the gap of a source file that is left out, in a directory that is entered.
func (f Filter) ExcludesFile(rel string) (gap graph.Gap, excluded bool) { return f.excuses(rel, false) }

// Admits reports whether a source file would be part of the graph, whether or not it exists.
func (f Filter) Admits(rel string) bool {
	_, excluded := f.ExcludesFile(rel)
	for dir := path.Dir(rel); dir != "." && !excluded; dir = path.Dir(dir) {
		_, excluded = f.Excludes(dir)
	}
	return !excluded
}

func (f Filter) excuses(rel string, isDir bool) (gap graph.Gap, excluded bool) {
	if rule, ignored := f.rules.Match(rel, isDir); ignored {
		return graph.Ignored(rel, rule), true
	}
	gap = graph.Gap{File: rel, Kind: graph.Excluded, Detail: f.language.Excuse(checkout.Join(f.root, rel), isDir)}
	return gap, gap.Detail != ""
}
