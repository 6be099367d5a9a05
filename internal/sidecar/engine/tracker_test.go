package engine

import (
	"fmt"
	"os"
	"testing"
	"time"

	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

func TestANameThatAMirrorLacksIsLookedForLive(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		p := r.general.put(r.root, "a.py: Save")
		r.warm()
		r.general.put(r.root, "a.py: Save Added")
		r.general.with(p, func(p *fakeProject) { p.loadTakes = time.Minute })
		r.expect(r.search("Added"), "mirror ") // nothing tells yet that the mirror is behind
		r.pass(checkEvery)
		r.expect(r.search("Added"), "live a.py:Added=0")
		r.expect(r.search("Save"), "mirror a.py:Save=0")
		r.pass(time.Minute)
		r.expect(r.search("Added"), "mirror a.py:Added=0")
	})
}

func TestALongLoadHoldsUpNoOtherProject(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		r.exact.put(r.dir("small"), "a.go: Save")
		r.warm("small")
		r.exact.with(r.exact.put(r.dir("large"), "a.go: Save"), func(p *fakeProject) { p.loadTakes = 10 * time.Minute })
		r.expect(r.search("Save", "large"), graph.Starting)
		r.exact.put(r.dir("small"), "a.go: Added")
		r.expect(r.search("Added", "small"), "mirror ")
		r.pass(checkEvery)
		r.expect(r.search("Added", "small"), "mirror small/a.go:Added=0")
	})
}

func TestLoadsOfProjectsThatKeepChangingTakeATenthOfACore(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		const projects, period = 3, time.Hour
		var all []graph.Project
		for began := time.Now(); time.Since(began) < period; r.pass(10 * time.Second) {
			all = nil
			for i := range projects {
				p := r.exact.put(r.dir(fmt.Sprint(i)), "a.go: Save")
				r.exact.with(p, func(p *fakeProject) { p.loadTakes = 2 * time.Second })
				all = append(all, p)
			}
			_, _ = r.Find(r.Context(), r.search("Save")) // at first none is ready
		}
		var busy time.Duration
		for _, p := range all {
			busy += time.Duration(r.exact.with(p, nil).loads) * 2 * time.Second
		}
		if busy > period/10 || busy < period/20 {
			r.Errorf("loads took %v of %v", busy, period)
		}
	})
}

func TestAProjectThatNobodyUsesIsLeftAloneAndThenReleased(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		p := r.exact.put(r.root, "a.go: Save")
		r.warm()
		r.pass(time.Minute)
		r.exact.put(r.root, "a.go: Added")
		r.pass(projectIdle - 2*time.Minute)
		if r.Trim(); !r.holds(p) || r.exact.with(p, nil).loads != 1 {
			r.Fatal("it was released early, or loaded unasked")
		}
		r.pass(2 * time.Minute)
		if r.Trim(); r.holds(p) {
			r.Error("it is still held")
		}
	})
}

func TestTheLeastRecentlyUsedProjectIsEvicted(t *testing.T) {
	for name, c := range map[string]struct{ bytes, kept int }{"by number": {1 << 30, maxProjects}, "by size": {1, 1}} {
		t.Run(name, func(t *testing.T) {
			inRig(t, Options{MirrorBytes: c.bytes}, func(r *rig) {
				var all []graph.Project
				for i := range c.kept + 2 {
					all = append(all, r.exact.put(r.dir(fmt.Sprint(i)), "a.go: Save"))
					r.warm(fmt.Sprint(i))
					r.pass(time.Second)
				}
				for i, p := range all {
					if r.holds(p) != (i >= 2) {
						r.Errorf("project %d of %d: held is %v", i, len(all), r.holds(p))
					}
				}
			})
		})
	}
}

func TestARemovedProjectLosesItsLoadAndItsCache(t *testing.T) {
	cache := mirror.Cache{Dir: t.TempDir()}
	inRig(t, Options{Cache: cache}, func(r *rig) {
		p := r.exact.put(r.dir("tree"), "a.go: Save")
		r.warm()
		r.exact.with(p, func(p *fakeProject) { p.generation, p.loadTakes = 9, time.Minute })
		if _, err := r.waits(ForAnswer); err != nil || !r.exact.with(p, nil).loading || len(cache.List()) != 1 {
			r.Fatalf("it should be loading again, and cached: %v", err)
		}
		if err := os.RemoveAll(p.Root); err != nil {
			r.Fatal(err)
		}
		r.Trim()
		if r.pass(0); r.holds(p) || r.exact.with(p, nil).loading || len(cache.List()) != 0 {
			r.Error("something of it is left")
		}
	})
}

func TestACachedMirrorThatIsCurrentIsNotLoadedAgain(t *testing.T) {
	inRig(t, Options{Cache: mirror.Cache{Dir: t.TempDir()}}, func(r *rig) {
		p := r.exact.put(r.root, "a.go: Save")
		r.warm()
		r.Close()
		r.Engine = New(r.opts)
		defer r.Close()
		r.expect(r.search("Save"), "mirror a.go:Save=0")
		if r.warm(); r.exact.with(p, nil).loads != 1 {
			r.Error("it was loaded again")
		}
	})
}
