package worktree

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The modes of git's entries, apart from those of files.
const (
	modeAbsent    = "000000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// A suspect is a path that may have changed. Git goes by its size and its times alone.
type suspect struct {
	path string
	// mode and object are those in the base.
	mode, object string
	deleted      bool
}

func (s suspect) existed() bool { return s.mode != modeAbsent }
func (s suspect) wasFile() bool { return s.existed() && s.mode != modeLink && s.mode != modeSubmodule }

// suspects lists, in order, the tracked paths that may differ from a commit, and the untracked ones.
func (g git) suspects(ctx context.Context, commit string) ([]suspect, error) {
	// diff-index would expand a sparse index, and write its trees. Without the refresh, diff does the same job and writes nothing.
	g.options = append(slices.Clip(g.options), "-c", "diff.autoRefreshIndex=false")
	// To tell whether a submodule is dirty, git would run in it with that repository's own filters.
	raw, err := g.fields(ctx, "diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv",
		"--ignore-submodules=dirty", commit, "--")
	if err != nil {
		return nil, err
	}
	byPath := map[string]suspect{}
	for entry := range slices.Chunk(raw, 2) {
		// The first field is ":MODE MODE OBJECT OBJECT STATUS", with the base's before the working tree's.
		head := strings.Fields(strings.TrimPrefix(entry[0], ":"))
		if len(entry) != 2 || len(head) != 5 {
			return nil, fmt.Errorf("git diff: unexpected output %q", entry[0])
		}
		byPath[entry[1]] = suspect{path: entry[1], mode: head[0], object: head[2], deleted: head[4] == "D"}
	}
	untracked, err := g.fields(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	for _, path := range untracked {
		// A repository inside this one is listed with a slash. A file may have left the index and stayed on disk.
		path = strings.TrimSuffix(path, "/")
		s := byPath[path]
		byPath[path] = suspect{path: path, mode: cmp.Or(s.mode, modeAbsent), object: s.object}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b suspect) int { return strings.Compare(a.path, b.path) }), nil
}
