package survey

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"graphside/internal/base/checkout"
	"graphside/internal/base/ignore"
	"graphside/internal/graph"
)

// Manifests are the files that make a directory a module or a workspace.
var Manifests = []string{"go.mod", "go.work"}

// A Filter decides which directories below a root are part of its graph.
type Filter struct {
	root  string
	rules *ignore.Rules
	named func(manifest string) (dirs []string)
}

// NewFilter returns the filter of a root. named lists the directories that a manifest uses or
// puts in a module's place.
func NewFilter(root string, named func(manifest string) (dirs []string)) Filter {
	top := new(checkout.Finder).Of(root).Root
	return Filter{root, ignore.NewBelow(cmp.Or(top, root), root), named}
}

// Excludes returns the gap of a directory that is not entered.
func (f Filter) Excludes(rel string) (gap graph.Gap, excluded bool) {
	if rule, ignored := f.rules.Match(rel, true); ignored {
		return graph.Ignored(rel, rule), true
	}
	gap = graph.Gap{File: rel, Kind: graph.Excluded}
	dir, name := filepath.Join(f.root, filepath.FromSlash(rel)), path.Base(rel)
	switch other, isCheckout := checkout.At(dir); {
	case name == "testdata", hidden(name):
		gap.Detail = "Go builds leave out " + name + "/"
	case name == "node_modules", name == "vendor" && graph.StampOf(filepath.Join(dir, "modules.txt")).Exists():
		gap.Detail = "vendored dependency"
	case other.Worktree:
		gap.Detail = "another git worktree"
	case isCheckout && !f.isBuiltWith(dir):
		gap.Detail = OtherClone
	}
	return gap, gap.Detail != ""
}

// OtherClone is the Detail of the gap of a clone that is no part of the build around it.
const OtherClone = "another git clone"

// isBuiltWith reports whether a manifest above a nested clone names a directory in it.
func (f Filter) isBuiltWith(clone string) bool {
	for dir := clone; dir != f.root && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		for _, manifest := range Manifests {
			if slices.ContainsFunc(f.named(filepath.Join(dir, manifest)), func(named string) bool { return checkout.Holds(clone, named) }) {
				return true
			}
		}
	}
	return false
}

func hidden(name string) bool { return name[0] == '.' || name[0] == '_' }
