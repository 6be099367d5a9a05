package harvest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/gofrs/flock"
)

// The work directory lies under the root, so that renames stay on one file system.
const (
	workDir   = ".harvest-work"
	mutexPath = workDir + "/lock"
	stageDir  = workDir + "/stage"
	undoPath  = stageDir + "/undo.json"

	undoFormat = 1
)

// beforeEdit lets a test fail or kill a write half way.
var beforeEdit = func(int) error { return nil }

// undoLog exists from just before the first edit until just after the last.
type undoLog struct {
	Version int
	Edits   []edit
}

// transaction replaces several files as one. Old and new contents are staged
// first, so that each edit, and each undoing of one, is a single rename.
type transaction struct {
	root  *os.Root
	mutex *flock.Flock
}

func interrupted(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, undoPath))
	return err == nil
}

func begin(root *os.Root) (*transaction, error) {
	if err := errors.Join(checkPlain(root, mutexPath), checkPlain(root, undoPath)); err != nil {
		return nil, err
	}
	if err := root.MkdirAll(workDir, 0o755); err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w", root.Name(), err)
	}
	tx := &transaction{root, flock.New(filepath.Join(root.Name(), mutexPath))}
	if ok, err := tx.mutex.TryLock(); err != nil {
		return nil, err
	} else if !ok {
		return nil, fmt.Errorf("another harvest is writing in %s", root.Name())
	}
	if err := tx.undo(); err != nil {
		tx.end()
		return nil, fmt.Errorf("cannot undo an interrupted harvest: %w; delete %s and harvest again", err, workDir)
	}
	return tx, nil
}

// end tidies up, but keeps an undo log that is still needed. What it fails to remove is harmless.
func (tx *transaction) end() {
	if !interrupted(tx.root.Name()) {
		_ = tx.root.RemoveAll(stageDir)
	}
	_ = tx.root.Remove(mutexPath)
	_ = tx.mutex.Close()
	_ = tx.root.Remove(workDir)
}

func staged(side string, i int) string { return fmt.Sprintf("%s/%s-%d", stageDir, side, i) }

func (tx *transaction) commit(edits []edit) error {
	err := tx.stage(edits)
	for i := 0; err == nil && i < len(edits); i++ {
		if err = beforeEdit(i); err != nil {
			break
		}
		if edits[i].Removed {
			err = tx.remove(edits[i].Path)
		} else {
			err = tx.move(staged("new", i), edits[i].Path)
		}
	}
	if err == nil {
		err = tx.root.Remove(undoPath)
	}
	if err == nil {
		return nil
	}
	if undoErr := tx.undo(); undoErr != nil {
		return fmt.Errorf("%w; the next harvest will restore the old outputs, which failed now: %w", err, undoErr)
	}
	return fmt.Errorf("%w; nothing was changed", err)
}

func (tx *transaction) stage(edits []edit) error {
	log, err := json.Marshal(undoLog{undoFormat, edits})
	if err != nil {
		return err
	}
	if err := tx.root.MkdirAll(stageDir, 0o755); err != nil {
		return err
	}
	for i, e := range edits {
		if err := errors.Join(tx.save(staged("old", i), e.before), tx.save(staged("new", i), e.after)); err != nil {
			return err
		}
	}
	if err := tx.save(undoPath+".new", log); err != nil {
		return err
	}
	return tx.root.Rename(undoPath+".new", undoPath)
}

// undo restores what the log lists, if there is one. It can itself be killed and run again.
func (tx *transaction) undo() error {
	data, err := tx.root.ReadFile(undoPath)
	if errors.Is(err, fs.ErrNotExist) {
		return tx.root.RemoveAll(stageDir)
	}
	var log undoLog
	if err != nil || json.Unmarshal(data, &log) != nil || log.Version != undoFormat {
		return errors.Join(err, fmt.Errorf("%s is unreadable", undoPath))
	}
	for i, e := range log.Edits {
		if e.Path != lockPath && !isOutput(e.Path) {
			return fmt.Errorf("%s lists %q, which is no output", undoPath, e.Path)
		}
		err := checkPlain(tx.root, e.Path)
		switch {
		case err != nil:
		case !e.Removed && tx.exists(staged("new", i)): // never applied
		case !e.Existed:
			err = tx.remove(e.Path)
		case tx.exists(staged("old", i)):
			err = tx.move(staged("old", i), e.Path)
		}
		if err != nil {
			return err
		}
	}
	if err := tx.root.Remove(undoPath); err != nil {
		return err
	}
	return tx.root.RemoveAll(stageDir)
}

func (tx *transaction) exists(name string) bool {
	_, err := tx.root.Lstat(name)
	return err == nil
}

func (tx *transaction) save(name string, data []byte) error {
	f, err := tx.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Sync(), f.Close())
}

func (tx *transaction) move(from, to string) error {
	if err := tx.root.MkdirAll(path.Dir(to), 0o755); err != nil {
		return err
	}
	return tx.root.Rename(from, to)
}

// remove deletes a file, and the directories that this leaves empty.
func (tx *transaction) remove(name string) error {
	if err := tx.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := path.Dir(name); dir != "." && tx.root.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}
