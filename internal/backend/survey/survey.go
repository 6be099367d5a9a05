// Package survey lists what is in a source tree: the projects, the files of one language to
// index, the source that is left out and why, and digests that change when either does.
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

	"graphside/internal/base/language"
	"graphside/internal/graph"
)

// Limits bound the trees that are indexed.
type Limits struct {
	Files     int   // of the language
	Bytes     int64 // of those together
	FileBytes int64 // of one, which is skipped if it is larger
	Entries   int   // files and directories of any kind, outside those left out
}

// ErrTooLarge reports a tree beyond its Limits.
var ErrTooLarge = errors.New("too large for the built-in graph")

// A Tree is the result of one walk. Its paths are slash-separated and relative to Root.
type Tree struct {
	Root string
	// Files are the files to index, before any build constraints.
	Files []string
	// Manifests are the files that say what the language's imports mean.
	Manifests []string
	// Stamps covers Files, and source that is not indexed only because of its size.
	Stamps map[string]graph.Stamp
	// Bytes is the size of the Files together.
	Bytes int64
	// Gaps are the source files that are left out, and LeftOut the directories.
	Gaps, LeftOut []graph.Gap
	// Foreign are the source files in other languages. They are no part of the Digest.
	Foreign []string
	// Shape covers which files there are and the Setup, which covers the text of the manifests.
	// Digest covers the Shape and the Stamps.
	Setup, Shape, Digest [sha256.Size]byte
}

type walker struct {
	Filter
	tree    *Tree
	limits  Limits
	entries int

	setup, shape, digest hash.Hash
}

// Walk surveys a filter's root. It stops as soon as a limit is passed, and follows no symbolic link.
func Walk(f Filter, limits Limits) (*Tree, error) {
	w := &walker{
		tree:   &Tree{Root: f.root, Stamps: map[string]graph.Stamp{}},
		limits: limits, Filter: f, setup: sha256.New(), shape: sha256.New(), digest: sha256.New(),
	}
	if err := w.dir("."); err != nil {
		return nil, err
	}
	w.shape.Write(w.setup.Sum(w.tree.Setup[:0]))
	w.digest.Write(w.shape.Sum(w.tree.Shape[:0]))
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
		w.leaveOut(&w.tree.LeftOut, graph.Gap{File: rel, Kind: graph.Excluded, Detail: "unreadable directory"})
		return nil
	}
	if w.entries += len(entries); w.entries > w.limits.Entries {
		return fmt.Errorf("%w: over %d files and directories", ErrTooLarge, w.limits.Entries)
	}
	for _, entry := range entries {
		child := path.Join(rel, entry.Name())
		if !entry.IsDir() {
			err = w.file(child, entry)
		} else if gap, out := w.Excludes(child); out {
			w.leaveOut(&w.tree.LeftOut, gap)
		} else {
			err = w.dir(child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) file(rel string, entry fs.DirEntry) error {
	if language.IsManifest(w.language.Name, entry.Name()) {
		w.tree.Manifests = append(w.tree.Manifests, rel)
		text, _ := ReadFile(w.tree.Abs(rel)) // an unreadable manifest counts as an empty one
		fmt.Fprintln(w.setup, rel, graph.SumOf(text))
	}
	if !language.IsSource(rel) {
		return nil
	}
	if language.Builtin(rel) != w.language.Name {
		if rule, ignored := w.rules.Match(rel, false); ignored {
			w.leaveOut(&w.tree.Gaps, graph.Ignored(rel, rule))
		} else {
			w.tree.Foreign = append(w.tree.Foreign, rel)
		}
		return nil
	}
	switch gap, excluded := w.ExcludesFile(rel); {
	case excluded:
		w.leaveOut(&w.tree.Gaps, gap)
	case !entry.Type().IsRegular():
		w.leaveOut(&w.tree.Gaps, graph.Gap{File: rel, Kind: graph.Skipped, Detail: "not a regular file"})
	default:
		return w.source(rel)
	}
	return nil
}

func (w *walker) source(rel string) error {
	stamp := graph.StampOf(w.tree.Abs(rel))
	fmt.Fprintln(w.shape, rel)
	fmt.Fprintln(w.digest, stamp)
	w.tree.Stamps[rel] = stamp
	if stamp.Size > w.limits.FileBytes {
		w.leaveOut(&w.tree.Gaps, graph.Gap{File: rel, Kind: graph.Skipped, Detail: fmt.Sprintf("over %d MiB", w.limits.FileBytes>>20)})
		return nil
	}
	if w.tree.Files = append(w.tree.Files, rel); len(w.tree.Files) > w.limits.Files {
		return fmt.Errorf("%w: over %d %s files", ErrTooLarge, w.limits.Files, w.language.Name)
	}
	if w.tree.Bytes += stamp.Size; w.tree.Bytes > w.limits.Bytes {
		return fmt.Errorf("%w: over %d MiB of %s source", ErrTooLarge, w.limits.Bytes>>20, w.language.Name)
	}
	return nil
}

func (w *walker) leaveOut(list *[]graph.Gap, gap graph.Gap) {
	if path.Base(gap.File) != ".git" {
		*list = append(*list, gap)
		fmt.Fprintln(w.shape, gap.File, gap.Kind, gap.Detail)
	}
}
