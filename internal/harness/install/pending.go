package install

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

const (
	pendingFile    = "installs.pending.json"
	pendingVersion = 1
)

// pending is written before a plan is applied, and removed once the record is saved. From it the
// next run learns what a killed one had done. Like the record, it holds no copy of any settings.
type pending struct {
	Version int             `json:"version"`
	Changes []pendingChange `json:"changes"`
	// Dirs did not exist.
	Dirs []string `json:"dirs"`
}

type pendingChange struct {
	Path string `json:"path"`
	// After identifies what the file will hold, and Record is what is then known of it.
	After  string      `json:"after"`
	Record *fileRecord `json:"record,omitempty"`
}

func (c content) identity() string {
	if !c.exists {
		return ""
	}
	return digest(c.data)
}

func (l *lock) pendingPath() string { return filepath.Join(filepath.Dir(l.file.Path()), pendingFile) }

// announce records what p is about to do.
func (l *lock) announce(p *plan) error {
	if len(p.changes) == 0 {
		return nil
	}
	next := pending{Version: pendingVersion, Dirs: slices.Clone(l.made.Dirs)}
	for _, c := range p.changes {
		change := pendingChange{Path: c.path, After: c.after.identity()}
		if rec, ok := p.record.Files[c.path]; ok {
			change.Record = &rec
		}
		next.Changes = append(next.Changes, change)
		for dir := filepath.Dir(c.path); !exists(dir) && !slices.Contains(next.Dirs, dir); dir = filepath.Dir(dir) {
			next.Dirs = append(next.Dirs, dir)
		}
	}
	data, err := encode(next)
	if err == nil {
		err = replace(l.pendingPath(), content{}, content{exists: true, data: data})
	}
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", l.pendingPath(), err)
	}
	return nil
}

// settle says that the record is up to date again.
func (l *lock) settle() { _ = os.Remove(l.pendingPath()) }

// recover removes what a killed run left behind, and brings r up to date with what that run changed.
func (l *lock) recover(r *record) error {
	sweep(filepath.Dir(l.pendingPath()))
	data := readThrough(l.pendingPath())
	if data == nil {
		l.settle()
		return nil
	}
	var killed pending
	_ = json.Unmarshal(data, &killed) // a damaged one tells nothing, and is dropped
	if killed.Version > pendingVersion {
		return fmt.Errorf("%s has format %d, from a newer augment; use that one", l.pendingPath(), killed.Version)
	}
	r.Dirs = append(r.Dirs, killed.Dirs...)
	for _, c := range killed.Changes {
		sweep(filepath.Dir(c.Path))
		if now, err := read(c.Path); err == nil && now.identity() == c.After {
			if delete(r.Files, c.Path); c.Record != nil {
				r.Files[c.Path] = *c.Record
			}
		}
	}
	for _, c := range killed.Changes {
		r.prune(c.Path)
	}
	if err := l.save(r); err != nil {
		return err
	}
	l.settle()
	return nil
}

// stagedName matches the files that replace writes before it renames them.
var stagedName = regexp.MustCompile(`^` + regexp.QuoteMeta(stagedPrefix) + `[A-Z2-7]{26,}$`)

// sweep removes the staged files in dir, which may be copies of settings. The caller holds the lock.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir) // no directory, no files
	for _, entry := range entries {
		if stagedName.MatchString(entry.Name()) && !entry.IsDir() {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
