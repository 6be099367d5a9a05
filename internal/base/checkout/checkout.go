// Package checkout tells which git checkout a path is in, and how paths lie to each other.
// It looks at .git itself and never runs git, whose configuration can name programs.
package checkout

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A Checkout is a clone or a linked worktree. A submodule is part of the checkout around it.
type Checkout struct {
	// Root is empty for a path that is in no checkout.
	Root     string
	Worktree bool
}

// A Finder remembers what it has seen on disk, so it should last for one request or one load.
// The zero value is ready. It is not safe for concurrent use.
type Finder struct{ known map[string]Checkout }

// Of returns the checkout that holds a real path.
func (f *Finder) Of(path string) Checkout {
	c, ok := f.known[path]
	if ok {
		return c
	}
	if c, ok = At(path); !ok && path != Parent(path) {
		c = f.Of(Parent(path))
	}
	if f.known == nil {
		f.known = map[string]Checkout{}
	}
	f.known[path] = c
	return c
}

// Reaches reports whether path lies in dir, and not in a linked worktree further down.
// Such a worktree repeats the files around it, at other lines.
func (f *Finder) Reaches(dir, path string) bool {
	if !Holds(dir, path) {
		return false
	}
	for c := f.Of(path); len(c.Root) > len(dir); c = f.Of(filepath.Dir(c.Root)) {
		if c.Worktree {
			return false
		}
	}
	return true
}

// At returns the checkout whose root is dir, if there is one.
func At(dir string) (Checkout, bool) {
	const maxLink = 8192
	name := filepath.Join(dir, ".git")
	info, err := os.Stat(name)
	switch {
	case err != nil || IsShared(dir):
		return Checkout{}, false
	case !info.Mode().IsRegular() || info.Size() > maxLink:
		return Checkout{Root: dir}, true
	}
	link, _ := os.ReadFile(name) // an unreadable link still marks a checkout
	gitDir := strings.ReplaceAll(strings.TrimSpace(string(link)), `\`, "/")
	switch {
	case path.Base(path.Dir(gitDir)) == "worktrees":
		return Checkout{Root: dir, Worktree: true}, true
	case strings.Contains(gitDir, "/modules/"):
		return Checkout{}, false
	}
	return Checkout{Root: dir}, true
}

// IsWorktree reports whether dir is the root of a linked worktree.
func IsWorktree(dir string) bool {
	c, _ := At(dir)
	return c.Worktree
}

// IsShared reports whether dir is the home directory, a temporary one or the file system's
// root. Those hold unrelated work, even when they are under version control.
func IsShared(dir string) bool {
	if dir == filepath.Dir(dir) {
		return true
	}
	info, err := os.Stat(dir)
	home, _ := os.UserHomeDir() // with none, the next Stat fails
	for _, shared := range [...]string{home, os.TempDir(), "/tmp"} {
		if other, otherErr := os.Stat(shared); err == nil && otherErr == nil && os.SameFile(info, other) {
			return true
		}
	}
	return false
}
