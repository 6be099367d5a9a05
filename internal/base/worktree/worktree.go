// Package worktree tells what differs between a git revision and the working tree. A repository's
// configuration can name programs, so git is run in a way that starts none of them, fetches nothing
// and leaves the index alone.
package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Base is the revision that a checkout is compared with.
type Base struct {
	// Root is the real path of the checkout's top.
	Root string
	// Commit is a full object name. Before the first commit it is that of the empty tree.
	Commit string
}

// Resolve finds the checkout around dir, and the commit that rev names there. An empty rev is HEAD.
func Resolve(ctx context.Context, dir, rev string) (Base, error) {
	if rev = cmp.Or(rev, "HEAD"); strings.HasPrefix(rev, "-") {
		return Base{}, fmt.Errorf("%q is not a revision: it starts with a dash", rev)
	}
	root, err := topOf(ctx, dir)
	if err != nil {
		return Base{}, err
	}
	commit, err := git{dir: root}.commit(ctx, rev)
	if err != nil {
		return Base{}, err
	}
	return Base{Root: root, Commit: commit}, nil
}

func topOf(ctx context.Context, dir string) (string, error) {
	if info, err := os.Stat(dir); err != nil {
		return "", err
	} else if !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory", dir)
	}
	top, err := git{dir: dir}.line(ctx, "rev-parse", "--show-toplevel")
	if refused, ok := errors.AsType[*refusal](err); ok {
		switch {
		case strings.Contains(refused.message, "not a git repository (or any"):
			return "", fmt.Errorf("%s is not in a git repository", dir)
		case strings.Contains(refused.message, "must be run in a work tree"):
			return "", fmt.Errorf("%s is not in the working tree of a git repository", dir)
		}
	}
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(filepath.FromSlash(top))
}

func (g git) commit(ctx context.Context, rev string) (string, error) {
	// The object is peeled in a second step, since a suffix would become part of a search such as ":/fix".
	object, err := g.line(ctx, "rev-parse", "--verify", "--quiet", rev)
	if err != nil && !isRefusal(err) {
		return "", err
	} else if err != nil && rev == "HEAD" {
		if _, err := g.line(ctx, "symbolic-ref", "--quiet", "HEAD"); err == nil {
			return g.line(ctx, "hash-object", "-t", "tree", "--stdin")
		}
	}
	if err != nil || !isObjectName(object) {
		return "", fmt.Errorf("unknown revision %q in %s", rev, g.dir)
	}
	commit, err := g.line(ctx, "rev-parse", "--verify", "--quiet", object+"^{commit}")
	if isRefusal(err) {
		return "", fmt.Errorf("unknown revision %q in %s: it names no commit there", rev, g.dir)
	}
	return commit, err
}

func isObjectName(name string) bool {
	return name != "" && strings.Trim(name, "0123456789abcdef") == ""
}
