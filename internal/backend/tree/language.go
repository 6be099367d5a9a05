package tree

import (
	"path/filepath"
	"slices"

	"graphside/internal/backend/survey"
	"graphside/internal/graph"
)

// A Language is what one backend differs in, apart from its Resolver.
type Language struct {
	survey.Language
	Limits survey.Limits
	// Worker is the name under which a program runs Work.
	Worker string
	// Program, if set, is the name of that program. Otherwise it is augment itself.
	Program string
	// Markers are the files that make a directory outside git a project.
	Markers []string
	// Memory estimates a build's memory in bytes, and the least with which it could succeed.
	Memory func(*survey.Tree) (estimate, least int64)
}

func (l *Language) filter(root string) survey.Filter { return survey.NewFilter(root, l.Language) }

func (l *Language) survey(root string) (*survey.Tree, error) {
	return survey.Walk(l.filter(root), l.Limits)
}

func (l *Language) isMarked(dir string) bool { return holdsAny(dir, l.Markers...) }

var (
	packageDirs = []string{"node_modules", "bower_components", "jspm_packages", "site-packages", "dist-packages", "__pypackages__"}
	toolDirs    = []string{
		".angular", ".astro", ".cache", ".docusaurus", ".eggs", ".mypy_cache", ".next", ".nox", ".nuxt", ".output", ".parcel-cache",
		".pixi", ".pnpm-store", ".svelte-kit", ".tox", ".turbo", ".vercel", ".yarn", "__pycache__",
	}
)

// ExcuseDir says why no language enters a directory, or returns "". Each ecosystem's packages
// hold files of the other's language too.
func ExcuseDir(dir string) string {
	switch name := filepath.Base(dir); {
	case slices.Contains(packageDirs, name):
		return "installed dependency"
	case slices.Contains(toolDirs, name):
		return "a tool's own directory"
	case holdsAny(dir, "pyvenv.cfg", "conda-meta"):
		return "virtual environment"
	}
	return ""
}

// IsBeside reports whether a path has a sibling with one of the names.
func IsBeside(path string, names ...string) bool { return holdsAny(filepath.Dir(path), names...) }

func holdsAny(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return graph.StampOf(filepath.Join(dir, name)).Exists() })
}
