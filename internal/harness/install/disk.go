package install

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxFile is far above any settings file, and keeps a link to a huge file from filling memory.
const maxFile = 16 << 20

const maxLinks = 40

// stagedPrefix starts the name of a file's new content, until that is renamed into place.
const stagedPrefix = ".augment-"

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// relative returns "" when path cannot be named from dir.
func relative(dir, path string) string {
	rel, _ := filepath.Rel(dir, path)
	return rel
}

func projectRoot(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory", dir)
	}
	return filepath.EvalSymlinks(dir)
}

// resolve follows the links in an absolute path, whose end need not exist.
func resolve(path string) (string, error) {
	links := 0
	var follow func(path string) (string, error)
	follow = func(path string) (string, error) {
		target, err := filepath.EvalSymlinks(path)
		if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
			return target, err
		}
		dir, err := follow(filepath.Dir(path))
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, filepath.Base(path))
		if target, _ = os.Readlink(path); target == "" {
			return path, nil
		}
		if links++; links > maxLinks {
			return "", errors.New("too many links")
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		return follow(filepath.Clean(target))
	}
	target, err := follow(path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return target, nil
}

// read returns what is at path itself.
func read(path string) (content, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return content{}, nil
	case err != nil:
		return content{}, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return content{exists: true, link: true, data: []byte(target)}, err
	case !info.Mode().IsRegular():
		return content{}, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFile:
		return content{}, fmt.Errorf("%s is larger than %d MiB", path, maxFile>>20)
	}
	data, err := os.ReadFile(path)
	return content{exists: true, data: data}, err
}

// readThrough returns the file that path leads to, or nil.
func readThrough(path string) []byte {
	c, _ := open(path)
	return c.before.data
}

// makeDirs creates dir and returns the directories that this took.
func makeDirs(dir string, mode fs.FileMode) ([]string, error) {
	if exists(dir) || filepath.Dir(dir) == dir {
		return nil, nil
	}
	made, err := makeDirs(filepath.Dir(dir), mode)
	if err != nil {
		return made, err
	}
	if err := os.Mkdir(dir, mode); err != nil && !errors.Is(err, fs.ErrExist) {
		return made, err
	}
	return append(made, dir), nil
}

// replace atomically takes path from one content to another. A harness writes
// its settings without our lock, so the old content is checked at the last moment.
func replace(path string, from, to content) error {
	temp := filepath.Join(filepath.Dir(path), stagedPrefix+rand.Text())
	if to.exists {
		defer os.Remove(temp)
		if err := stage(temp, path, to); err != nil {
			return err
		}
	}
	now, err := read(path)
	switch {
	case err != nil:
		return err
	case !now.equal(from):
		return errors.New("another program changed it just now; try again")
	case !to.exists:
		return os.Remove(path)
	}
	return os.Rename(temp, path)
}

// stage writes c to temp, with the mode and owner of the file that it will replace.
func stage(temp, path string, c content) error {
	if c.link {
		return os.Symlink(string(c.data), temp)
	}
	mode := fs.FileMode(0o644)
	old, err := os.Lstat(path)
	inherit := err == nil && old.Mode().IsRegular()
	if inherit {
		mode = 0o600
	}
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.Write(c.data)
	if inherit {
		keepOwner(f, old)
		err = errors.Join(err, f.Chmod(old.Mode().Perm()), f.Sync())
	}
	return errors.Join(err, f.Close())
}
