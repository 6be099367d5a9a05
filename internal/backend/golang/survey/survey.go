// Package survey lists what is in a source tree: the Go files to index, the
// source that is left out and why, and a digest that changes when either does.
package survey

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"graphside/internal/base/ignore"
	"graphside/internal/base/language"
)

// Limits bound the trees that are indexed.
type Limits struct {
	Files   int    // Go files
	Bytes   int64  // of Go source
	Entries int    // files and directories of any kind, outside those left out
	Heap    uint64 // bytes in use during a build, which Walk cannot foresee
}

// DefaultLimits is about twice the size of Go's own src directory.
var DefaultLimits = Limits{Files: 20_000, Bytes: 192 << 20, Entries: 500_000, Heap: 3 << 30}

// ErrTooLarge reports a tree beyond its Limits.
var ErrTooLarge = errors.New("too large for the built-in graph")

// A Tree is the result of one walk. Its paths are slash-separated and relative to Root.
type Tree struct {
	Root string
	// Files are the Go files to index, before build constraints.
	Files []string
	// Manifests are the go.mod and go.work files.
	Manifests []string
	// Stamps covers Files, and source that is not indexed only because of its size.
	Stamps map[string]Stamp
	// Gaps are the source files and directories that are left out.
	Gaps   []Gap
	Digest [sha256.Size]byte
}

// A Gap is a path that the graph does not hold in full.
type Gap struct {
	Path, Kind, Detail string
	// Ranges are inclusive pairs of lines.
	Ranges [][2]int
}

// The kinds of Gap. Clients take any but the first three to mean "skipped".
const (
	Partial      = "parse_partial"
	ExcludedDir  = "not_indexed_dir"
	ExcludedFile = "not_indexed_file"
	Skipped      = "skipped"
)

type walker struct {
	tree    *Tree
	limits  Limits
	rules   *ignore.Rules
	digest  hash.Hash
	entries int
	bytes   int64
}

// Walk surveys root. It stops as soon as a limit is passed, and follows no symbolic link.
func Walk(root string, limits Limits) (*Tree, error) {
	w := &walker{
		tree:   &Tree{Root: root, Stamps: map[string]Stamp{}},
		limits: limits, rules: ignore.New(root), digest: sha256.New(),
	}
	if err := w.dir("."); err != nil {
		return nil, err
	}
	w.digest.Sum(w.tree.Digest[:0])
	return w.tree, nil
}

// Abs turns one of the tree's paths into a path on disk.
func (t *Tree) Abs(rel string) string { return filepath.Join(t.Root, filepath.FromSlash(rel)) }

func (w *walker) dir(rel string) error {
	entries, err := os.ReadDir(w.tree.Abs(rel))
	if err != nil && rel == "." {
		return err
	}
	if err != nil {
		w.leaveOut(rel, ExcludedDir, "unreadable directory")
		return nil
	}
	if w.entries += len(entries); w.entries > w.limits.Entries {
		return fmt.Errorf("%w: over %d files and directories", ErrTooLarge, w.limits.Entries)
	}
	for _, entry := range entries {
		child := path.Join(rel, entry.Name())
		if !entry.IsDir() {
			err = w.file(child, entry)
		} else if reason := w.excludes(child); reason != "" {
			w.leaveOut(child, ExcludedDir, reason)
		} else {
			err = w.dir(child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// excludes says why a directory is left out, if it is.
func (w *walker) excludes(rel string) string {
	if rule, ignored := w.rules.Match(rel, true); ignored {
		return ignoredBy(rule)
	}
	switch name := path.Base(rel); {
	case name == "testdata", hidden(name):
		return "Go builds leave out " + name + "/"
	case name == "node_modules", name == "vendor" && StampOf(w.tree.Abs(rel+"/modules.txt")).Exists():
		return "vendored dependency"
	}
	// A linked worktree would repeat every definition. A submodule is source.
	if link, err := ReadFile(w.tree.Abs(rel + "/.git")); err == nil && strings.Contains(string(link), "/worktrees/") {
		return "another git worktree"
	}
	return ""
}

func (w *walker) file(rel string, entry fs.DirEntry) error {
	lang := language.Of(rel)
	switch entry.Name() {
	case "go.mod", "go.work":
		w.tree.Manifests = append(w.tree.Manifests, rel)
		w.record(rel, StampOf(w.tree.Abs(rel)))
	}
	if lang == "" {
		return nil
	}
	if rule, ignored := w.rules.Match(rel, false); ignored {
		w.leaveOut(rel, ExcludedFile, ignoredBy(rule))
		return nil
	}
	switch {
	case lang != language.Go:
		w.leaveOut(rel, Skipped, language.Foreign(lang))
	case hidden(entry.Name()):
		w.leaveOut(rel, ExcludedFile, "Go builds leave out names that start with . or _")
	case !entry.Type().IsRegular():
		w.leaveOut(rel, Skipped, "not a regular file")
	default:
		return w.source(rel)
	}
	return nil
}

func (w *walker) source(rel string) error {
	stamp := StampOf(w.tree.Abs(rel))
	w.record(rel, stamp)
	w.tree.Stamps[rel] = stamp
	if stamp.Size > maxFileSize {
		w.leaveOut(rel, Skipped, errFileSize.Error())
		return nil
	}
	if w.tree.Files = append(w.tree.Files, rel); len(w.tree.Files) > w.limits.Files {
		return fmt.Errorf("%w: over %d Go files", ErrTooLarge, w.limits.Files)
	}
	if w.bytes += stamp.Size; w.bytes > w.limits.Bytes {
		return fmt.Errorf("%w: over %d MiB of Go source", ErrTooLarge, w.limits.Bytes>>20)
	}
	return nil
}

func (w *walker) record(rel string, stamp Stamp) { fmt.Fprintln(w.digest, rel, stamp) }

func (w *walker) leaveOut(rel, kind, detail string) {
	if path.Base(rel) == ".git" {
		return
	}
	w.tree.Gaps = append(w.tree.Gaps, Gap{Path: rel, Kind: kind, Detail: detail})
	fmt.Fprintln(w.digest, rel, kind, detail)
}

func ignoredBy(rule string) string { return "ignored by " + rule }

func hidden(name string) bool { return name[0] == '.' || name[0] == '_' }
