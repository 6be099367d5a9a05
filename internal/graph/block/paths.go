package block

import (
	"path/filepath"
	"strings"

	"graphside/internal/base/checkout"
)

// Paths turns the paths of findings into ones that open from the agent's directory.
// The zero value leaves them as they are.
type Paths struct {
	root, dir string
	// linked says that the agent reaches its directory through a symbolic link.
	linked bool
}

// PathsFrom is for findings below the real directory root, and an agent that works in dir.
func PathsFrom(root, dir string) Paths {
	if dir = filepath.Clean(dir); dir == root {
		return Paths{root: root, dir: root}
	}
	resolved := checkout.Real(dir)
	return Paths{root, resolved, resolved != dir}
}

func (p Paths) shown(file string) string {
	if p.root == p.dir {
		return file
	}
	abs := filepath.ToSlash(checkout.Join(p.root, file))
	if p.dir == "" {
		return abs
	}
	rel, err := filepath.Rel(p.dir, filepath.FromSlash(abs))
	// Through a link, ".." leads to one place for a shell and to another for a tool that cleans its paths.
	if rel = filepath.ToSlash(rel); err != nil || strings.HasPrefix(rel, "../") && (p.linked || len(abs) < len(rel)) {
		return abs
	}
	return rel
}
