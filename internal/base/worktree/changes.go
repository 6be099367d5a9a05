package worktree

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// maxBytes is the size of the largest file that is read.
const maxBytes = 8 << 20

// A Change is a file that differs from the base.
type Change struct {
	// Path is slash-separated and relative to the Root.
	Path string
	// Before has CRLF line ends if After has them throughout, so that unchanged lines are equal.
	Before, After   []byte
	Existed, Exists bool
}

// Changes returns, in the order of their paths, the wanted files that differ from the base: staged,
// unstaged, deleted, or untracked and not ignored. A rename is a deletion and an addition.
//
// The others are the changed paths that were not read: unwanted ones, links, submodules, files over
// 8 MiB, and those that a sparse checkout or a partial clone lacks. A nil wanted accepts every path.
func (b Base) Changes(ctx context.Context, wanted func(path string) bool) (changes []Change, others []string, err error) {
	if !isObjectName(b.Commit) {
		return nil, nil, fmt.Errorf("%q is not a resolved revision", b.Commit)
	}
	g, err := git{dir: b.Root}.withoutFilters(ctx)
	if err != nil {
		return nil, nil, err
	}
	suspects, err := g.suspects(ctx, b.Commit)
	if err != nil {
		return nil, nil, err
	}
	var read []Change
	var objects []string
	for _, s := range suspects {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		switch content, state := b.inspect(s, wanted == nil || wanted(s.path)); state {
		case unread:
			others = append(others, s.path)
		case differs:
			read = append(read, Change{Path: s.path, After: content, Existed: s.existed(), Exists: !s.deleted})
			if s.existed() {
				objects = append(objects, s.object)
			}
		}
	}
	blobs, err := g.blobs(ctx, b.Commit, objects)
	if err != nil {
		return nil, nil, err
	}
	for _, c := range read {
		if c.Existed {
			blob, ok := blobs[objects[0]]
			if objects = objects[1:]; !ok {
				others = append(others, c.Path)
				continue
			}
			if c.Before = withLineEndsOf(c.After, blob); c.Exists && bytes.Equal(c.Before, c.After) {
				continue
			}
		}
		changes = append(changes, c)
	}
	slices.Sort(others)
	return changes, others, nil
}

// A state is what the disk shows of a suspect.
type state int

const (
	same state = iota
	differs
	unread
)

// inspect compares a suspect on disk with its object's name, so that an unchanged file costs no blob.
func (b Base) inspect(s suspect, wanted bool) ([]byte, state) {
	wanted = wanted && (s.wasFile() || !s.existed())
	if s.deleted && wanted {
		return nil, differs
	} else if s.deleted || !wanted && !s.existed() {
		return nil, unread
	}
	path := filepath.Join(b.Root, filepath.FromSlash(s.path))
	info, err := os.Lstat(path)
	switch {
	case err != nil:
	case info.Mode()&os.ModeSymlink != 0:
		if target, err := os.Readlink(path); err == nil && s.mode == modeLink && isBlob(s.object, []byte(filepath.ToSlash(target))) {
			return nil, same
		}
	case !info.Mode().IsRegular():
	case info.Size() > maxBytes:
		if s.existed() && holdsBlob(s.object, path, info.Size()) {
			return nil, same
		}
	default:
		content, err := os.ReadFile(path)
		if err == nil && s.existed() && isCheckoutOf(s.object, content) {
			return nil, same
		} else if err == nil && wanted {
			return content, differs
		}
	}
	return nil, unread
}
