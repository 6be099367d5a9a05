package harvest

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
)

// Change is one file that Write wrote or removed.
type Change struct {
	Path    string // slash-separated, under the root
	Removed bool
}

// edit is a Change with the contents on both sides.
type edit struct {
	Change
	Existed       bool
	before, after []byte
}

// Write brings the root up to date, all or nothing, and returns what changed.
// It removes only files that the old lock lists and that still match their
// digests. If a write was killed, the next one begins by undoing it.
func (o *Outputs) Write() ([]Change, error) {
	if !interrupted(o.root) {
		// With nothing to do, touch nothing: the root may be read-only.
		t, err := openTree(o.root)
		if err != nil {
			return nil, err
		}
		if edits, err := o.plan(t); len(edits) == 0 {
			return nil, err
		}
	}
	root, err := os.OpenRoot(o.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	tx, err := begin(root)
	if err != nil {
		return nil, err
	}
	defer tx.end()
	t, err := readTree(root)
	if err != nil {
		return nil, err
	}
	edits, err := o.plan(t)
	if err != nil {
		return nil, err
	}
	if err := tx.commit(edits); err != nil {
		return nil, err
	}
	var changes []Change
	for _, e := range edits {
		changes = append(changes, e.Change)
	}
	return changes, nil
}

// plan lists the edits that turn t into o, with the lock last.
func (o *Outputs) plan(t tree) ([]edit, error) {
	want := o.lock(t.lock)
	var edits []edit
	put := func(path string, data []byte) {
		if old, existed := t.files[path]; !existed || !bytes.Equal(old, data) {
			edits = append(edits, edit{Change{Path: path}, existed, old, data})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(o.files)) {
		if old, present := t.files[path]; present && t.lock.SHA256[path] == "" && digest(old) != want.SHA256[path] {
			return nil, fmt.Errorf("%s is in the way and %s does not list it, so it may be yours; move or delete it", path, lockPath)
		}
		put(path, o.files[path])
	}
	for _, path := range t.lock.Generated {
		if old, present := t.files[path]; present && want.SHA256[path] == "" && digest(old) == t.lock.SHA256[path] {
			edits = append(edits, edit{Change{Path: path, Removed: true}, true, old, nil})
		}
	}
	put(lockPath, want.encode())
	return edits, nil
}
