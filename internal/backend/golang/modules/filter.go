package modules

import (
	"path/filepath"
	"slices"

	"graphside/internal/backend/survey"
	"graphside/internal/base/checkout"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// Manifests are the files that make a directory a module or a workspace.
var Manifests = []string{"go.mod", "go.work"}

// Limits is about twice the size of Go's own src directory.
var Limits = survey.Limits{Files: 20_000, Bytes: 192 << 20, FileBytes: survey.MaxFileSize, Entries: 500_000}

// Filter returns the survey's filter for a root.
func Filter(root string) survey.Filter {
	return survey.NewFilter(root, survey.Language{Name: language.Go, Excuse: excuse, Joins: isBuiltWith})
}

func excuse(path string, isDir bool) string {
	name := filepath.Base(path)
	switch hidden := name[0] == '.' || name[0] == '_'; {
	case !isDir && hidden:
		return "Go builds leave out names that start with . or _"
	case name == "testdata", hidden:
		return "Go builds leave out " + name + "/"
	case name == "node_modules", name == "vendor" && graph.StampOf(filepath.Join(path, "modules.txt")).Exists():
		return "vendored dependency"
	}
	return ""
}

// isBuiltWith reports whether a manifest above a nested clone uses a directory in it, or puts one in a module's place.
func isBuiltWith(root, clone string) bool {
	for dir := clone; dir != root && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		for _, name := range Manifests {
			m := readManifest(filepath.Join(dir, name))
			for _, to := range m.replaces {
				if to.Version == "" {
					m.uses = append(m.uses, to.Path)
				}
			}
			if slices.ContainsFunc(m.uses, func(named string) bool { return checkout.Holds(clone, named) }) {
				return true
			}
		}
	}
	return false
}
