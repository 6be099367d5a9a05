package golang

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"graphside/internal/backend/golang/modules"
)

// isDependency reports whether a module's root is in a module cache or in Go's own source.
func isDependency(root string) bool {
	switch name := filepath.Base(root); name {
	case "cmd":
		return isDependency(filepath.Dir(root))
	case "src":
		return holds(root, "builtin/builtin.go")
	default:
		_, version, _ := strings.Cut(name, "@")
		return semver.IsValid(version)
	}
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

func holds(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

var manifests = []string{"go.mod", "go.work"}

func hasManifest(dir string) bool {
	return slices.ContainsFunc(manifests, func(name string) bool { return holds(dir, name) })
}
