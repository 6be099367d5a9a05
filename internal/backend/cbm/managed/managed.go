// Package managed keeps a verified copy of codebase-memory-mcp (CBM) in the
// user's data directory. A new copy becomes active by one rename, after it has
// been seen to run, and an executable that came from elsewhere is never touched.
package managed

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"graphside/internal/backend/cbm/release"
	"graphside/internal/base/lockfile"
	"graphside/internal/base/paths"
)

var errNotInstalled = errors.New("there is no managed copy of CBM; `augment cbm install` downloads one")

// Store is the directory of the managed copy, held against other processes until Close.
type Store struct {
	path, dir string
	bar       *release.Bar
	mutex     *flock.Flock
	active    record // zero when nothing is installed

	// The state at Open, for Report.
	before    string
	wasPinned bool
}

// Open locks the store and identifies the copy in it. Downloads draw on bar, which may be nil.
func Open(bar *release.Bar) (*Store, error) {
	path := paths.ManagedCBM()
	if path == "" {
		return nil, errors.New("there is no data directory to keep CBM in; set HOME")
	}
	s := &Store{path: path, dir: filepath.Dir(path), bar: bar}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	s.mutex = flock.New(filepath.Join(s.dir, "lock"))
	if ok, err := lockfile.Try(s.mutex); err != nil {
		return nil, err
	} else if !ok {
		return nil, errors.New("another `augment cbm` command is running; try again when it has finished")
	}
	var err error
	if s.active, err = s.identify(); err == nil && s.active.CBMVersion == "" {
		err = s.Unpin() // a pin that outlived its copy would hold the next one
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	s.before, s.wasPinned = s.active.CBMVersion, pinned()
	return s, nil
}

// Close unlocks the store, and removes its directory if nothing is in it.
func (s *Store) Close() {
	_ = os.RemoveAll(s.stage())
	_ = os.Remove(s.mutex.Path())
	_ = s.mutex.Close()
	if os.Remove(s.dir) == nil {
		_ = os.Remove(paths.Data())
	}
}

// pinned reports whether the managed copy wins over any other, and is kept from updates.
func pinned() bool {
	_, err := os.Stat(paths.Pin())
	return err == nil
}

// Install makes version the managed copy. Without a version, any copy that is
// there will do, and otherwise it takes the newest.
func (s *Store) Install(ctx context.Context, version string) error {
	version, err := s.needed(version)
	if version == "" {
		return err
	}
	if pinned() {
		return fmt.Errorf("CBM is pinned at %s; `augment cbm pin %s` moves the pin, and `augment cbm unpin` lifts it", s.active.CBMVersion, version)
	}
	return s.download(ctx, version)
}

// Update replaces the managed copy with the newest release, unless it is pinned.
func (s *Store) Update(ctx context.Context) error {
	if s.active.CBMVersion == "" {
		return errNotInstalled
	}
	return s.Install(ctx, release.Latest)
}

// Pin installs version as Install does, whatever was pinned before, and pins it.
func (s *Store) Pin(ctx context.Context, version string) error {
	version, err := s.needed(version)
	if version != "" {
		err = s.download(ctx, version)
	}
	if err != nil {
		return err
	}
	// The pin's presence is its whole meaning, so it has no contents to fall out of step.
	return os.WriteFile(paths.Pin(), nil, 0o644)
}

// Unpin lifts the pin, if there is one.
func (s *Store) Unpin() error { return removeIfPresent(paths.Pin()) }

// Uninstall removes the managed copy and its pin. CBM's indexes are not ours, and stay.
func (s *Store) Uninstall() error {
	// The receipt goes last, since without it the executable would not count as ours.
	for _, path := range []string{s.path, paths.Pin(), s.receiptPath()} {
		if err := removeIfPresent(path); err != nil {
			return err
		}
	}
	s.active = record{}
	return nil
}

// needed returns the release to download for a request, or "" if the copy in place satisfies it.
func (s *Store) needed(version string) (string, error) {
	switch {
	case version == "" && s.active.CBMVersion != "":
		return "", nil
	case version == "" || version == release.Latest:
		return release.Latest, nil
	}
	version, err := release.CleanVersion(version)
	if version == s.active.CBMVersion {
		return "", err
	}
	return version, err
}

func removeIfPresent(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
