package golang

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"graphside/internal/backend/golang/modules"
	"graphside/internal/graph"
)

// isDependency reports whether a module's root is in a module cache or in Go's own source.
func isDependency(root string) bool {
	_, version, _ := strings.Cut(filepath.Base(root), "@")
	return semver.IsValid(version) || isGoSource(root)
}

func isGoSource(root string) bool {
	if filepath.Base(root) == "cmd" {
		root = filepath.Dir(root)
	}
	return filepath.Base(root) == "src" && holds(root, "builtin/builtin.go")
}

// workspaceOf returns the nearest workspace if it uses module, and otherwise module.
func workspaceOf(module string) string {
	for dir := module; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if holds(dir, "go.work") {
			if slices.Contains(modules.Members(dir), module) {
				return dir
			}
			break
		}
	}
	return module
}

func holds(dir, name string) bool { return graph.StampOf(filepath.Join(dir, name)).Exists() }

func hasManifest(dir string) bool {
	return slices.ContainsFunc(modules.Manifests, func(name string) bool { return holds(dir, name) })
}
