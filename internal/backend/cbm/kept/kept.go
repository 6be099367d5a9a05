// Package kept stores the list of repositories that `augment index` has named, and tells which
// repository a directory belongs to.
package kept

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"graphside/internal/base/lockfile"
	"graphside/internal/base/paths"
)

const format = 1

type list struct {
	Version int `json:"version"`
	// Repositories holds the Repository of each kept Checkout.
	Repositories []string `json:"repositories"`
}

// Read returns the kept repositories.
func Read() ([]string, error) {
	name := paths.Kept()
	data, err := os.ReadFile(name)
	if name == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var l list
	switch err := json.Unmarshal(data, &l); {
	case l.Version > format:
		return nil, fmt.Errorf("%s is of version %d, from a newer augment; use that one, or move the file away", name, l.Version)
	case err != nil || l.Version != format:
		return nil, fmt.Errorf("%s is damaged; mend it, or delete it and run `augment index` again in each repository", name)
	}
	return l.Repositories, nil
}

// Set adds a repository to the list or takes it off, and reports whether that changed the list.
func Set(ctx context.Context, repository string, keep bool) (changed bool, err error) {
	if known, err := Read(); err != nil || slices.Contains(known, repository) == keep {
		return false, err
	}
	name := paths.Kept()
	if name == "" {
		return false, errors.New("there is no data directory for the list of kept repositories; set HOME")
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return false, err
	}
	unlock, err := lockfile.Wait(ctx, name+".lock", func() {})
	if err != nil {
		return false, err
	}
	defer unlock()
	all, err := Read()
	if err != nil {
		return false, err
	}
	if all = slices.DeleteFunc(all, func(other string) bool { return other == repository }); keep {
		all = append(all, repository)
	}
	return true, write(name, all)
}

func write(name string, repositories []string) error {
	if len(repositories) == 0 {
		return os.RemoveAll(name)
	}
	slices.Sort(repositories)
	data, err := json.MarshalIndent(list{format, repositories}, "", "  ")
	if err != nil {
		return err
	}
	return paths.Replace(name, append(data, '\n'))
}
