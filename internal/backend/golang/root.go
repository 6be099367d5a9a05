package golang

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"graphside/internal/backend/golang/modules"
)

// Root returns the workspace or module root that covers dir: the nearest module,
// or the workspace that uses it. It runs nothing.
func Root(dir string) (root string, ok bool) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", false
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for ; ; dir = filepath.Dir(dir) {
		switch {
		case holds(dir, "go.work"):
			return dir, true
		case holds(dir, "go.mod"):
			return workspaceOf(dir), true
		case holds(dir, ".git"), dir == filepath.Dir(dir):
			// A stray go.mod above a repository does not make that a Go module.
			return "", false
		}
	}
}

// IsDependency reports whether a module's root is in a module cache or in Go's own source.
func IsDependency(root string) bool {
	switch name := filepath.Base(root); name {
	case "cmd":
		return IsDependency(filepath.Dir(root))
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
