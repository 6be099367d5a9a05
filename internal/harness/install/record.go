package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"graphside/internal/base/lockfile"
	"graphside/internal/base/paths"
	"graphside/internal/harness/install/jsonc"
)

const (
	recordFile    = "installs.json"
	recordVersion = 1
	lockWait      = time.Minute
)

// A record is what uninstall needs in order to put everything back. Settings can
// hold secrets, so it keeps no copy of them. Its paths have no links in them.
type record struct {
	Version int                   `json:"version"`
	Files   map[string]fileRecord `json:"files"`
	// Dirs are the directories that we created.
	Dirs []string `json:"dirs"`
	// Harvests are by OMP's user directory.
	Harvests map[string]harvestRecord `json:"harvests"`
}

type fileRecord struct {
	// SHA256 is set for a file that is ours as a whole.
	SHA256 string `json:"sha256,omitempty"`
	// Created says that a settings file did not exist.
	Created   bool            `json:"created,omitempty"`
	Vacancies jsonc.Vacancies `json:"vacancies,omitempty"`
	// Server is the command of the MCP entry that we added.
	Server string `json:"server,omitempty"`
}

func dataDir() (string, error) {
	dir := paths.Data()
	if dir == "" {
		return "", errors.New("there is no data directory; set HOME")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return resolve(dir)
}

func loadRecord() (*record, error) {
	dir, err := dataDir()
	if err != nil {
		return nil, err
	}
	c, err := open(filepath.Join(dir, recordFile))
	if err != nil {
		return nil, err
	}
	r := &record{Version: recordVersion}
	if c.before.exists {
		err = json.Unmarshal(c.before.data, r)
	}
	if r.Version > recordVersion {
		return nil, fmt.Errorf("%s has format %d, from a newer augment; use that one", c.shown, r.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); if you delete it, uninstall still removes the hooks, but leaves empty files, CBM's guidance and the MCP entry", c.shown, err)
	}
	if r.Files == nil {
		r.Files = map[string]fileRecord{}
	}
	if r.Harvests == nil {
		r.Harvests = map[string]harvestRecord{}
	}
	return r, nil
}

// filesIn lists the recorded files below dir, relative to it.
func (r *record) filesIn(dir string) []string {
	// Only the parent is resolved: a link in dir's own place must not claim other files.
	parent, err := resolve(filepath.Dir(dir))
	if err != nil {
		return nil
	}
	dir = filepath.Join(parent, filepath.Base(dir))
	var names []string
	for path := range r.Files {
		if paths.Within(dir, path) {
			names = append(names, relative(dir, path))
		}
	}
	return names
}

// prune removes the directories above path that we created and that are now empty.
func (r *record) prune(path string) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		info, err := os.Lstat(dir)
		if err == nil && (!info.IsDir() || !slices.Contains(r.Dirs, dir) || os.Remove(dir) != nil) {
			return
		}
		r.Dirs = slices.DeleteFunc(r.Dirs, func(d string) bool { return d == dir })
	}
}

// A lock keeps other installers away from the record and from every settings file.
type lock struct {
	file *flock.Flock
	// made holds the directories to remove with the lock, if they are empty.
	made record
}

func acquire(ctx context.Context) (*lock, error) {
	dir, err := dataDir()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	l := &lock{file: flock.New(filepath.Join(dir, "installs.lock"))}
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		made, err := makeDirs(dir, 0o700)
		l.made.Dirs = append(l.made.Dirs, made...)
		locked := false
		if err == nil {
			locked, err = lockfile.Try(l.file)
		}
		if locked {
			return l, nil
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // the last holder may have removed the directory too
			return nil, fmt.Errorf("cannot lock %s: %w", l.file.Path(), err)
		}
	}
	return nil, fmt.Errorf("cannot lock %s: %w", l.file.Path(), ctx.Err())
}

// save stores r, or deletes it once nothing is installed.
func (l *lock) save(r *record) error {
	c, err := open(filepath.Join(filepath.Dir(l.file.Path()), recordFile))
	if err != nil {
		return err
	}
	r.Dirs = slices.Compact(slices.Sorted(slices.Values(append(r.Dirs, l.made.Dirs...))))
	l.made.Dirs = r.Dirs
	if len(r.Files)+len(r.Harvests) > 0 {
		c.after.exists = true
		if c.after.data, err = encode(r); err != nil {
			return err
		}
	}
	if c.before.equal(c.after) {
		return nil
	}
	if err := replace(c.path, c.before, c.after); err != nil {
		return fmt.Errorf("cannot save %s: %w", c.shown, err)
	}
	return nil
}

func (l *lock) release() {
	_ = os.Remove(l.file.Path())
	l.made.prune(l.file.Path())
	_ = l.file.Unlock()
}

func encode(v any) ([]byte, error) {
	data, err := json.MarshalIndent(v, "", "  ")
	return append(data, '\n'), err
}
