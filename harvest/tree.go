package harvest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
)

// tree is what a root holds: its lock, and each listed or known output that is present.
type tree struct {
	lock  lock // zero when there is none
	files map[string][]byte
}

func readTree(root *os.Root) (tree, error) {
	t := tree{files: map[string][]byte{}}
	if err := t.read(root, lockPath); err != nil {
		return tree{}, err
	}
	if data, ok := t.files[lockPath]; ok {
		var err error
		if t.lock, err = parseLock(data); err != nil {
			return tree{}, err
		}
	}
	for _, name := range slices.Concat(pathsIn(root.Name()), t.lock.Generated) {
		if err := t.read(root, name); err != nil {
			return tree{}, err
		}
	}
	return t, nil
}

func (t tree) read(root *os.Root, name string) error {
	if err := checkPlain(root, name); err != nil {
		return err
	}
	data, err := root.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	t.files[name] = data
	return err
}

// checkPlain rejects a link anywhere in name. os.Root stops one that leaves the
// root, but one into .omp/ would lead to the user's files just as well.
func checkPlain(root *os.Root, name string) error {
	if dir := path.Dir(name); dir != "." {
		if err := checkPlain(root, dir); err != nil {
			return err
		}
	}
	info, err := root.Lstat(name)
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a link or a special file, and harvest handles only plain ones; move it away", name)
	}
	return nil
}

// openTree reads the root at dir as it stands.
func openTree(dir string) (tree, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return tree{}, err
	}
	defer root.Close()
	return readTree(root)
}

// checkableTree reads a root for the gate, which needs a lock and no write under way.
func checkableTree(dir string) (tree, error) {
	if interrupted(dir) {
		return tree{}, fmt.Errorf("a harvest in %s was interrupted or is still writing; `%s` puts it right", dir, command)
	}
	t, err := openTree(dir)
	if err == nil && t.lock.Version == 0 {
		err = fmt.Errorf("%w: there is none in %s; `%s` writes it", ErrLock, dir, command)
	}
	return t, err
}

// LockedVersion returns the CBM version that harvest.json in root pins.
func LockedVersion(root string) (string, error) {
	t, err := openTree(root)
	if err == nil && t.lock.CBMVersion == "" {
		err = fmt.Errorf("no CBM version is locked in %s", root)
	}
	return t.lock.CBMVersion, err
}
