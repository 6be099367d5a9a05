package kept

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"graphside/internal/base/checkout"
)

// A Checkout is a clone or a worktree that may be indexed.
type Checkout struct {
	Root string
	// Repository is the git directory that a clone shares with its worktrees.
	Repository string
}

// CheckoutOf returns the checkout that holds a real path, or says why there is none to index.
func CheckoutOf(dir string) (Checkout, error) {
	var finder checkout.Finder
	root := finder.Of(dir).Root
	if root == "" && checkout.IsShared(dir) {
		return Checkout{}, errors.New(dir + " is a home directory, the temporary directory or the file system's root, and those are never indexed")
	}
	if home, err := os.UserHomeDir(); root != "" && err == nil && checkout.Holds(root, checkout.Real(home)) {
		return Checkout{}, errors.New(root + " holds the home directory, and that is never indexed")
	}
	if root != "" {
		if gitDir := gitDirOf(root); isFile(filepath.Join(gitDir, "HEAD")) {
			return Checkout{root, checkout.Real(follow(gitDir, "commondir", ""))}, nil
		}
	}
	return Checkout{}, errors.New(dir + " is in no git repository, and only repositories are indexed")
}

func gitDirOf(root string) string {
	if name := filepath.Join(root, ".git"); !isFile(name) {
		return name
	}
	return follow(root, ".git", "gitdir:")
}

// follow returns the directory that one of git's pointer files in dir names, or else dir.
func follow(dir, name, prefix string) string {
	if name = filepath.Join(dir, name); !isFile(name) {
		return dir
	}
	text, _ := os.ReadFile(name) // an unreadable one leads nowhere
	target := filepath.FromSlash(strings.TrimSpace(strings.TrimPrefix(string(text), prefix)))
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(dir, target)
}

// isFile is true for a regular file of the size that git's own small files have.
func isFile(name string) bool {
	const maxBytes = 8192
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular() && info.Size() <= maxBytes
}
