package follow

import (
	"maps"
	"path"
	"slices"
	"time"

	"graphside/internal/base/ignore"
	"graphside/internal/base/language"
)

const (
	// A tree that is not watched is swept before each answer, if that takes no longer than
	// quickSweep. A slower sweep is followed by a rest of sweepRest times its length.
	quickSweep = 50 * time.Millisecond
	sweepRest  = 10
)

// follows reports whether a change to a file of this name could matter to the graph.
func (f *Follower) follows(file string) bool { return f.project.Speaks(file) && !language.IsData(file) }

// shapesTree reports whether a file decides which others are indexed, or how.
func (f *Follower) shapesTree(file string) bool {
	name := path.Base(file)
	return language.IsManifest(f.project.Language, name) || slices.Contains(ignore.FileNames, name)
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

// Look brings the view up to date with the disk. If anything has changed it calls tell, before
// the view counts as Current. reshaped says that only the backend can judge the change.
func (f *Follower) Look(tell func(reshaped bool)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.looking.Store(true)
	defer f.looking.Store(false)
	reported, sweep := f.takeNotes()
	if f.base == nil {
		return
	}
	began, read := time.Now(), maps.Clone(f.young)
	for _, file := range reported {
		read[file], sweep = true, sweep || f.shapesTree(file)
	}
	tops := slices.DeleteFunc(reported, f.isFollowed)
	if sweep {
		tops = []string{"."}
		defer f.restAfter(began)
	}
	found, reshaped := f.walk(tops)
	paths := slices.Concat(slices.Collect(maps.Keys(read)), found, f.knownBelow(tops))
	carried := maps.Clone(f.carried)
	if f.examine(paths, read) {
		f.publish()
	}
	if reshaped || !maps.Equal(carried, f.carried) {
		tell(reshaped)
	}
}

func (f *Follower) takeNotes() (reported []string, sweep bool) {
	reported, complete := f.watches.Take()
	watched := f.isWatched()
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
