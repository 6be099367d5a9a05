// Package follow keeps a project's graph true of the files on disk. Over the mirror it lays the
// facts that the backend has resolved since, and over those what still holds of each file that
// has changed again. A file has changed only if its content has.
package follow

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"graphside/internal/base/watch"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

const leastHeavy = 24

// A View is the graph of one moment. It is immutable.
type View struct {
	*mirror.Overlay
	// Generation and Memo are those of the backend's latest facts.
	Generation string
	Memo       []byte
	// Changed are the files that differ from the backend's facts, in order.
	Changed []string
	// Due are those of them that Resolve has not been told of as they are now.
	Due []string
	// Pending and Unconfirmed are those of the backend's latest Summary.
	Pending, Unconfirmed bool
	// Folded says that the mirror holds all the backend's facts.
	// Heavy says that those which it lacks are so many that they slow each edit.
	Folded, Heavy bool

	carried  map[string]*graph.Facts
	follower *Follower
}

// Gaps takes the watch's word that the files of a long list are unchanged, since their stats
// would be most of an answer's cost.
func (v *View) Gaps(ctx context.Context, files []string) ([]graph.Gap, error) {
	const long = 32
	if f := v.follower; len(files) > long && f.isWatched() && f.Current() && f.View() == v {
		files = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
			r, known := v.Record(file)
			return known && r.Gap == nil && f.follows(file)
		})
	}
	return v.Overlay.Gaps(ctx, files)
}

// A Follower is safe for concurrent use.
type Follower struct {
	project graph.Project
	watches *watch.Set
	view    atomic.Pointer[View]
	// looking is set from before changes are taken until they are in the view.
	looking atomic.Bool

	notes struct {
		sync.Mutex
		suspects []string
		sweep    bool
		// nextSweep holds back the sweeps of a large tree that is not watched.
		nextSweep time.Time
	}

	mu sync.Mutex
	// These are what the backend has said: the mirror, the facts resolved since, and its latest summary.
	base     *mirror.Mirror
	resolved map[string]*graph.Facts
	summary  graph.Summary
	leftOut  map[string]graph.Gap
	// carried holds the files that differ from those, and asked the ones that the backend has been told of.
	carried, asked map[string]*graph.Facts
	// stamps holds the files that were touched and have not changed.
	stamps map[string]graph.Stamp
	// margin holds what has no facts and yet bears on them: manifests, ignore files, and the
	// directories and source that are left out.
	margin map[string]graph.Stamp
	// young holds the files whose stamps were too recent to rule out another write in the same tick of the clock.
	young map[string]bool
}

// New returns a Follower without a graph. It calls wake, which must not block, when a Look is due.
func New(p graph.Project, w *watch.Watcher, wake func()) *Follower {
	f := &Follower{project: p, young: map[string]bool{}}
	f.watches = w.NewSet(p.Root, func(name string) bool { return f.follows(name) || f.shapesTree(name) }, wake)
	return f
}

// Close ends the watching.
func (f *Follower) Close() { f.watches.Close() }

// View returns nil while there is no mirror.
func (f *Follower) View() *View { return f.view.Load() }

// Rebase begins again from a mirror, which may be nil. Only a Look compares all of it with the disk.
func (f *Follower) Rebase(m *mirror.Mirror) {
	f.mu.Lock()
	defer f.mu.Unlock()
	touched := slices.Concat(slices.Collect(maps.Keys(f.carried)), slices.Collect(maps.Keys(f.stamps)), slices.Collect(maps.Keys(f.resolved)))
	f.resolved = f.betterThan(m)
	touched = slices.AppendSeq(touched, maps.Keys(f.resolved))
	f.base, f.stamps = m, map[string]graph.Stamp{}
	f.carried, f.asked = map[string]*graph.Facts{}, map[string]*graph.Facts{}
	if m == nil {
		f.view.Store(nil)
		return
	}
	f.summary, f.leftOut = graph.Summary{Generation: m.Generation(), Memo: m.Memo(), Exact: m.Exact}, m.LeftOut
	f.Doubt()
	f.examine(touched, nil)
	f.publish()
}

// betterThan returns the present facts of the files that changed while a new mirror was made, so
// that nobody knows which text its facts are of. Older facts of a known text can be carried further.
func (f *Follower) betterThan(m *mirror.Mirror) map[string]*graph.Facts {
	if m == nil || f.base == nil {
		return map[string]*graph.Facts{}
	}
	blind := slices.DeleteFunc(m.FilesIn(""), func(file string) bool {
		now, _ := m.Record(file)
		was, _ := f.record(file)
		return now.Sum != 0 || was.Sum == 0 || !now.Stamp.Exists() || now.Stamp == graph.StampOf(f.project.Abs(file))
	})
	kept := f.base.FactsOf(blind)
	for _, file := range blind {
		kept[file] = cmp.Or(f.resolved[file], kept[file])
	}
	return kept
}

// Resolve takes the facts that the backend gave when it was told of the Due files of a view.
func (f *Follower) Resolve(of *View, files []graph.Facts, s graph.Summary) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, path := range of.Due {
		f.asked[path] = of.carried[path]
	}
	paths := slices.Collect(maps.Keys(f.carried))
	for i, facts := range files {
		f.resolved[facts.Path], paths = &files[i], append(paths, facts.Path)
		delete(f.carried, facts.Path)
		delete(f.stamps, facts.Path)
	}
	leftOut := map[string]graph.Gap{}
	for _, gap := range s.LeftOut {
		leftOut[gap.File] = gap
	}
	if !maps.EqualFunc(leftOut, f.leftOut, func(_, _ graph.Gap) bool { return true }) {
		f.Doubt() // there may be more directories to watch
	}
	f.summary, f.leftOut = s, leftOut
	f.examine(paths, nil)
	f.publish()
}

func (f *Follower) publish() {
	files := maps.Clone(f.resolved)
	maps.Copy(files, f.carried)
	maps.DeleteFunc(f.asked, func(path string, facts *graph.Facts) bool { return f.carried[path] != facts })
	v := &View{
		Overlay:    f.base.Over(mirror.Layer{Files: files, Stamps: maps.Clone(f.stamps), LeftOut: f.leftOut}),
		Generation: f.summary.Generation, Memo: f.summary.Memo, Pending: f.summary.Pending, Unconfirmed: f.summary.Unconfirmed,
		Folded:  len(f.resolved) == 0 && f.summary.Generation == f.base.Generation(),
		Changed: slices.Sorted(maps.Keys(f.carried)), carried: maps.Clone(f.carried), follower: f,
	}
	v.Heavy = len(f.resolved) > max(leastHeavy, f.base.Files()/8)
	v.Due = slices.DeleteFunc(slices.Clone(v.Changed), func(path string) bool { return f.asked[path] != nil })
	f.view.Store(v)
}

// Fold builds a mirror that holds the resolved facts, and goes on from that. Edits are followed
// meanwhile. It returns nil if the backend is not done, and must not run beside a Rebase.
func (f *Follower) Fold(ctx context.Context) (*mirror.Mirror, error) {
	f.mu.Lock()
	base, resolved, stamps, summary := f.base, maps.Clone(f.resolved), maps.Clone(f.stamps), f.summary
	f.mu.Unlock()
	if base == nil || summary.Pending {
		return nil, nil
	}
	m, err := mirror.Build(ctx, f.project, nil, func(to graph.Receiver) (graph.Summary, error) {
		all := base.FactsOf(base.FilesIn(""))
		maps.Copy(all, resolved)
		for _, path := range slices.Sorted(maps.Keys(all)) {
			if facts := *all[path]; !facts.IsGone() {
				facts.Stamp = cmp.Or(stamps[path], facts.Stamp)
				if err := to.Add(facts); err != nil {
					return summary, err
				}
			}
			delete(all, path) // a large tree's references are not held twice
		}
		return summary, nil
	})
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.base = m
	maps.DeleteFunc(f.resolved, func(path string, facts *graph.Facts) bool { return resolved[path] == facts })
	f.publish()
	return m, nil
}
