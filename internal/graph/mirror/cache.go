package mirror

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"graphside/internal/graph"
)

const (
	// The bounds of the whole cache. The mirrors that were used longest ago go first.
	maxCacheBytes = 512 << 20
	maxCached     = 64

	cacheSuffix = ".mirror"
	draftSuffix = ".draft"
	// abandonedAfter is the age from which a draft was left by a process that died.
	abandonedAfter = 10 * time.Minute
)

// A Cache keeps mirrors in a directory that is private to the user.
type Cache struct{ Dir string }

func (c Cache) path(p graph.Project) string {
	key := sha256.Sum256([]byte(p.Graph + "\x00" + p.Name + "\x00" + p.Root + "\x00" + p.Language))
	return filepath.Join(c.Dir, fmt.Sprintf("%x%s", key[:12], cacheSuffix))
}

// Save replaces the project's cached mirror in one step, and then makes room.
func (c Cache) Save(m *Mirror) error {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return fmt.Errorf("caching the mirror: %w", err)
	}
	draft, err := os.CreateTemp(c.Dir, "*"+draftSuffix)
	if err != nil {
		return fmt.Errorf("caching the mirror: %w", err)
	}
	// There is no sync: the checksums catch what a crash leaves.
	if err = errors.Join(m.encode(draft), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), c.path(m.Of))
	}
	if err != nil {
		os.Remove(draft.Name())
		return fmt.Errorf("caching the mirror: %w", err)
	}
	c.trim(filepath.Base(c.path(m.Of)), maxCacheBytes)
	return nil
}

// Open returns the project's cached mirror. Without one, the error is fs.ErrNotExist.
func (c Cache) Open(p graph.Project) (*Mirror, error) {
	name := c.path(p)
	m, err := decode(name, (*decoder).mirror)
	if err == nil && m.Of != p {
		err = errors.New("it is another project's")
	}
	if err != nil {
		return nil, fmt.Errorf("the cached mirror %s: %w", name, err)
	}
	now := time.Now()
	_ = os.Chtimes(name, now, now) // only the order of eviction depends on it
	return m, nil
}

// List returns the projects that have a cached mirror of this version, the last used first.
func (c Cache) List() []graph.Project {
	var projects []graph.Project
	for _, info := range c.files(cacheSuffix) {
		name := filepath.Join(c.Dir, info.Name())
		if p, err := decode(name, (*decoder).project); err == nil && c.path(p) == name {
			projects = append(projects, p)
		}
	}
	return projects
}

// Remove drops the project's cached mirror, if it has one and it can.
func (c Cache) Remove(p graph.Project) { os.Remove(c.path(p)) }

func decode[T any](name string, read func(*decoder) (T, error)) (none T, err error) {
	// Opening a pipe would block.
	if info, err := os.Lstat(name); err != nil {
		return none, err
	} else if !info.Mode().IsRegular() || info.Size() > maxCacheBytes {
		return none, errDamaged
	}
	f, err := os.Open(name)
	if err != nil {
		return none, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return none, err
	}
	return read(&decoder{io.LimitedReader{R: f, N: info.Size()}})
}

// files returns the cache's files of one kind, the newest first.
func (c Cache) files(suffix string) []fs.FileInfo {
	entries, _ := os.ReadDir(c.Dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), suffix) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}

// trim brings the cache within its bounds, sparing one file.
func (c Cache) trim(spared string, room int64) {
	files := c.files(cacheSuffix)
	if i := slices.IndexFunc(files, func(f fs.FileInfo) bool { return f.Name() == spared }); i >= 0 {
		room -= files[i].Size()
		files = slices.Delete(files, i, i+1)
	}
	for i, f := range files {
		if room -= f.Size(); room < 0 || i+1 >= maxCached {
			os.Remove(filepath.Join(c.Dir, f.Name()))
		}
	}
	for _, f := range c.files(draftSuffix) {
		if time.Since(f.ModTime()) > abandonedAfter {
			os.Remove(filepath.Join(c.Dir, f.Name()))
		}
	}
}
