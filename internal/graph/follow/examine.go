package follow

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"time"

	"graphside/internal/base/ignore"
	"graphside/internal/base/language"
	"graphside/internal/graph"
	"graphside/internal/graph/carry"
	"graphside/internal/graph/mirror"
)

const (
	// Some file systems keep times in steps this long.
	coarsestTick = 2 * time.Second
	// Past this many changed files, a new one is not read for its mentions.
	maxRead = 2000
)

// record returns what the backend last said of a file.
func (f *Follower) record(file string) (r mirror.Record, known bool) {
	if facts := f.resolved[file]; facts != nil {
		return mirror.RecordOf(facts), !facts.IsGone()
	}
	return f.base.Record(file)
}

// An examination compares files with their facts.
type examination struct {
	*Follower
	rules *ignore.Rules
	// differing are the files to carry, with their present stamps.
	differing map[string]graph.Stamp
	touched   bool
}

// examine compares the stamps of some files, and the content of those in read or with another
// stamp. It reports whether the view needs to be published again.
func (f *Follower) examine(files []string, read map[string]bool) bool {
	x := &examination{Follower: f, rules: f.rules(), differing: map[string]graph.Stamp{}}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		if f.follows(file) {
			x.compare(file, read[file])
		}
	}
	x.carryAll()
	return x.touched
}

func (x *examination) compare(file string, read bool) {
	r, known := x.record(file)
	if !known && !language.IsSource(file) {
		return
	}
	now, carried := graph.StampOf(x.project.Abs(file)), x.carried[file]
	delete(x.young, file)
	switch {
	case !known && (!now.Exists() || !x.isIndexable(file)), known && !r.Stamp.Exists() && (now.Exists() || !r.IsIndexed()):
		x.settle(file, graph.Stamp{})
		return
	case !now.Exists():
		if carried == nil || !carried.IsGone() {
			x.replace(&graph.Facts{Path: file})
		}
		return
	}
	if time.Since(time.Unix(0, max(now.Modified, now.Changed))).Abs() < coarsestTick && !x.isWatched() {
		x.young[file] = true
	}
	last := r.Stamp
	if carried != nil {
		last = carried.Stamp
	}
	sameStamp := now == cmp.Or(x.stamps[file], last)
	if sameStamp && !read {
		return
	}
	switch sum := sumOf(x.project.Abs(file)); {
	case sum != 0 && sum == r.Sum, r.Sum == 0 && now == r.Stamp:
		x.settle(file, now)
	case carried != nil && sum != 0 && sum == carried.Text.Sum:
		x.touched, x.stamps[file] = x.touched || !sameStamp, now
	case sum != 0 || !sameStamp:
		x.differing[file] = now
	}
}

func (f *Follower) isWatched() bool {
	_, watched := f.watches.Peek()
	return watched
}

func (x *examination) isIndexable(file string) bool {
	info, err := os.Lstat(x.project.Abs(file))
	return err == nil && info.Mode().IsRegular() && !x.leavesOut(file, false, x.rules)
}

// settle notes that a file is as its facts have it, under this stamp.
func (x *examination) settle(file string, now graph.Stamp) {
	if r, _ := x.record(file); now == r.Stamp {
		now = graph.Stamp{}
	}
	x.touched = x.touched || x.carried[file] != nil || x.stamps[file] != now
	delete(x.carried, file)
	if delete(x.stamps, file); now.Exists() {
		x.stamps[file] = now
	}
}

func (x *examination) replace(facts *graph.Facts) {
	x.touched, x.carried[facts.Path] = true, facts
	delete(x.stamps, facts.Path)
}

func sumOf(abs string) uint64 {
	content, ok := graph.ReadText(abs)
	if !ok {
		return 0
	}
	return graph.SumOf(content)
}

func (x *examination) carryAll() {
	if len(x.differing) == 0 {
		return
	}
	files := slices.Sorted(maps.Keys(x.differing))
	old, names := x.base.FactsOf(slices.DeleteFunc(slices.Clone(files), func(file string) bool { return x.resolved[file] != nil })), x.names()
	for _, file := range files {
		was := cmp.Or(x.resolved[file], old[file])
		isNew := was == nil || was.IsGone()
		if isNew {
			was = &graph.Facts{Path: file, Gap: &graph.Gap{File: file, Kind: graph.Unindexed, Checked: true}}
		}
		facts := carry.Unread(was)
		if !isNew || len(x.carried) < maxRead {
			if content, ok := graph.ReadText(x.project.Abs(file)); ok {
				facts = carry.Over(was, content, names)
			}
		}
		facts.Stamp = x.differing[file]
		x.replace(facts)
	}
}

// names implements carry.Names.
type names struct {
	base *mirror.Mirror
	// added holds the resolved definitions that the mirror lacks.
	added  map[graph.ID]string
	counts map[string]int
}

func (f *Follower) names() names {
	n := names{f.base, map[graph.ID]string{}, map[string]int{}}
	for _, facts := range f.resolved {
		for _, d := range facts.Defs {
			if !d.Unlisted && f.base.NameOf(d.ID) == "" {
				n.added[d.ID] = d.Name
				n.counts[d.Name]++
			}
		}
	}
	return n
}

func (n names) NameOf(id graph.ID) string  { return cmp.Or(n.added[id], n.base.NameOf(id)) }
func (n names) CountNamed(name string) int { return n.counts[name] + n.base.CountNamed(name) }
