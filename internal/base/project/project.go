// Package project decides which indexed project covers a directory.
package project

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"graphside/internal/lookup"
)

// A Project is an indexed directory.
type Project struct {
	Name string
	// Root has its symbolic links resolved.
	Root string
	// Generation orders the projects that share a root, the newest last.
	Generation string
}

// Covering returns the project with the longest root that holds path, which is real.
// A git worktree is another checkout, so no project above it covers it.
func Covering(projects []Project, path string) (Project, bool) {
	var best Project
	for _, p := range projects {
		_, inside := Rel(p.Root, path)
		if inside && (len(p.Root) > len(best.Root) || len(p.Root) == len(best.Root) && p.Generation > best.Generation) {
			best = p
		}
	}
	return best, best.Root != "" && !worktreeBetween(best.Root, path)
}

func worktreeBetween(root, path string) bool {
	for dir := path; len(dir) > len(root) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		// A submodule has a .git file too, but is indexed with its parent.
		link := filepath.Join(dir, ".git")
		if info, err := os.Lstat(link); err == nil && info.Mode().IsRegular() && info.Size() < 8192 {
			if data, _ := os.ReadFile(link); bytes.Contains(data, []byte("/worktrees/")) {
				return true
			}
		}
	}
	return false
}

// Rel returns path from root, with slashes. Windows paths compare as Windows compares them.
func Rel(root, path string) (rel string, inside bool) {
	windows := hasDrive(root) || runtime.GOOS == "windows"
	if windows {
		root, path = strings.ReplaceAll(root, `\`, "/"), strings.ReplaceAll(path, `\`, "/")
	}
	if root == "" {
		return "", false
	}
	root = strings.TrimSuffix(root, "/")
	if len(path) < len(root) {
		return "", false
	}
	head, rest := path[:len(root)], path[len(root):]
	caseless := windows || runtime.GOOS == "darwin"
	switch same := head == root || caseless && strings.EqualFold(head, root); {
	case !same || rest != "" && rest[0] != '/':
		return "", false
	case len(rest) <= 1:
		return ".", true
	}
	return rest[1:], true
}

func hasDrive(path string) bool { return len(path) >= 2 && path[1] == ':' }

// Real resolves the symbolic links in as much of an absolute path as exists.
func Real(path string) string {
	// No file system nests this deep, and each missing level costs a walk.
	const maxMissing = 64
	rest := ""
	for dir, n := path, 0; n < maxMissing && dir != filepath.Dir(dir); dir, n = filepath.Dir(dir), n+1 {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(resolved, rest)
		}
		rest = filepath.Join(filepath.Base(dir), rest)
	}
	return path
}

// Locator places paths in the project at root. It is for one lookup, whose target, real
// or not, is known to resolve to realTarget.
func Locator(root, target, realTarget string) lookup.Locator {
	dirs := map[string]string{}
	return func(abs string) (string, bool) {
		if rest, ok := Rel(target, abs); ok && target != realTarget {
			abs = filepath.Join(realTarget, rest)
		}
		if rel, ok := Rel(root, abs); ok {
			return rel, true
		}
		dir := filepath.Dir(abs)
		if dirs[dir] == "" {
			dirs[dir] = Real(dir)
		}
		return Rel(root, filepath.Join(dirs[dir], filepath.Base(abs)))
	}
}
