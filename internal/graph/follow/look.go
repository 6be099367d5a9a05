package follow

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"graphside/internal/base/checkout"
	"graphside/internal/base/ignore"
	"graphside/internal/base/language"
	"graphside/internal/graph"
)

const (
	// A tree that is not watched is swept before each answer, if that takes no longer than
	// quickSweep. A slower sweep is followed by a rest of sweepRest times its length.
	quickSweep = 50 * time.Millisecond
	sweepRest  = 10
	maxEntries = 500_000
)

// follows reports whether a change to a file of this name could matter to the graph.
func (f *Follower) follows(file string) bool { return f.project.Speaks(file) && !language.IsData(file) }

// shapesTree reports whether a file decides which others are indexed, or how.
func shapesTree(file string) bool {
	name := path.Base(file)
	return language.IsManifest(name) || slices.Contains(ignore.FileNames, name)
}

// Suspect has the next Look read these files, whatever their stamps say.
func (f *Follower) Suspect(files ...string) {
	f.notes.Lock()
	defer f.notes.Unlock()
	f.notes.suspects = append(f.notes.suspects, files...)
}

// Doubt has the next Look go over the whole tree. A watch misses what another machine writes to a shared disk.
func (f *Follower) Doubt() {
	f.notes.Lock()
	defer f.notes.Unlock()
	f.notes.sweep = true
}

// Current reports whether a Look would be in vain. It is quick.
func (f *Follower) Current() bool {
	changed, complete := f.watches.Peek()
	f.notes.Lock()
	defer f.notes.Unlock()
	due := changed || f.notes.sweep || len(f.notes.suspects) > 0 || !complete && !time.Now().Before(f.notes.nextSweep)
	return f.View() == nil || !due && !f.looking.Load()
}

// Look brings the view up to date with the disk. It reports whether files have changed, and
// whether something has that only the backend can judge.
func (f *Follower) Look() (changed, reshaped bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.looking.Store(true)
	defer f.looking.Store(false)
	reported, sweep := f.takeNotes()
	if f.base == nil {
		return false, false
	}
	began, read := time.Now(), maps.Clone(f.young)
	var dirs []string
	for _, file := range reported {
		read[file], reshaped = true, reshaped || shapesTree(file)
		if _, known := f.record(file); !known {
			dirs = append(dirs, file)
		}
	}
	if sweep = sweep || reshaped; sweep {
		dirs = []string{"."}
	}
	paths := slices.Concat(slices.Collect(maps.Keys(read)), f.walk(dirs), f.knownBelow(dirs))
	if sweep {
		defer f.restAfter(began)
	}
	carried := maps.Clone(f.carried)
	if f.examine(paths, read) {
		f.publish()
	}
	return !maps.Equal(carried, f.carried), reshaped
}

func (f *Follower) takeNotes() (reported []string, sweep bool) {
	reported, complete := f.watches.Take()
	_, watched := f.watches.Peek()
	f.notes.Lock()
	defer f.notes.Unlock()
	reported, sweep = append(reported, f.notes.suspects...), f.notes.sweep || !complete && (watched || !time.Now().Before(f.notes.nextSweep))
	f.notes.suspects, f.notes.sweep = nil, false
	return reported, sweep
}

func (f *Follower) restAfter(began time.Time) {
	f.notes.Lock()
	defer f.notes.Unlock()
	if took := time.Since(began); took > quickSweep {
		f.notes.nextSweep = time.Now().Add(sweepRest * took)
	}
}

// walk watches the directories among some paths and those below them, and returns their source
// files. Each is watched before it is listed, so that no new file can fall between the two.
func (f *Follower) walk(paths []string) (files []string) {
	rules, entries := f.rules(), 0
	for _, top := range paths {
		_ = filepath.WalkDir(f.project.Abs(top), func(abs string, entry fs.DirEntry, err error) error {
			rel, _ := checkout.Rel(f.project.Root, abs)
			switch entries++; {
			case entries > maxEntries:
				return fs.SkipAll
			case err != nil: // what cannot be listed has no new files
			case entry.IsDir() && rel != "." && f.leavesOut(rel, true, rules):
				return fs.SkipDir
			case entry.IsDir():
				f.watches.Add(rel)
			case language.IsSource(rel):
				files = append(files, rel)
			}
			return nil
		})
	}
	return files
}

func (f *Follower) rules() *ignore.Rules {
	top := new(checkout.Finder).Of(f.project.Root).Root
	if top == "" {
		top = f.project.Root
	}
	return ignore.NewBelow(top, f.project.Root)
}

// leavesOut reports whether a path lies where no backend looks for the project's files.
func (f *Follower) leavesOut(rel string, isDir bool, rules *ignore.Rules) bool {
	for dir := rel; dir != "."; dir = path.Dir(dir) {
		if _, out := f.leftOut[dir]; out || path.Base(dir) == ".git" || path.Base(dir) == "node_modules" {
			return true
		}
	}
	if _, ignored := rules.Match(rel, isDir); ignored {
		return true
	} else if isDir {
		return checkout.IsWorktree(f.project.Abs(rel))
	}
	return !new(checkout.Finder).Reaches(f.project.Root, f.project.Abs(path.Dir(rel)))
}

// knownBelow returns the files with facts below some paths, which may have been directories.
func (f *Follower) knownBelow(dirs []string) (files []string) {
	for _, dir := range dirs {
		prefix := strings.TrimPrefix(dir+"/", "./")
		files = append(files, f.base.FilesIn(prefix)...)
		for _, layer := range []map[string]*graph.Facts{f.resolved, f.carried} {
			for file := range layer {
				if strings.HasPrefix(file, prefix) {
					files = append(files, file)
				}
			}
		}
	}
	return files
}
