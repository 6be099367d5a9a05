package engine

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"graphside/internal/base/watch"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fixture"
)

// resident returns a loaded project with a session.
func (r *rig) resident(files ...string) graph.Project {
	p := r.exact.put(r.root, files...)
	r.exact.with(p, func(f *fakeProject) { f.resident = true })
	r.warm()
	return p
}

// edit changes a project's one file, without a word to the engine.
func (r *rig) edit(b *fakeBackend, p graph.Project, functions string) {
	fixture.Write(r, r.dir("a.go"), functions)
	b.with(p, func(f *fakeProject) { f.files = []string{"a.go:" + functions} })
}

func TestASearchWaitsForTheSessionButNotPastItsDeadline(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		p := r.resident("a.go: Save")
		r.exact.with(p, func(f *fakeProject) { f.updateTakes = 100 * time.Millisecond })
		r.edit(r.exact, p, "Save buy>Save")
		if a := r.expect(r.search("Save"), "mirror a.go:Save=1"); a.Settling || r.exact.with(p, nil).loads != 1 {
			r.Error("the session alone should have settled it")
		}

		r.exact.with(p, func(f *fakeProject) { f.updateTakes = time.Minute })
		r.edit(r.exact, p, "Save buy>Save sell>Save")
		search := func() (Answer, time.Duration) {
			ctx, cancel := context.WithTimeout(r.Context(), 400*time.Millisecond)
			defer cancel()
			began := time.Now()
			a, _ := r.Find(ctx, r.search("Save"))
			return a, time.Since(began)
		}
		if a, took := search(); !a.Settling || len(a.Symbols) != 1 || took != 300*time.Millisecond {
			r.Errorf("after %v it gave %+v", took, a)
		}
		r.pass(2 * time.Second)
		if a, took := search(); !a.Settling || took != 0 {
			r.Errorf("it waited %v for a session that is known to be slow", took)
		}
		r.pass(time.Minute)
		r.expect(r.search("Save"), "mirror a.go:Save=2")
	})
}

func TestAVerdictThatNeedsARestingBuildIsKnownToBeLate(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		claims, soon := []Claim{{Project: r.resident("a.go: Save")}}, time.Now().Add(time.Second)
		tracker := r.held()[0]
		tracker.update(func(s *state) { s.nextLoad = time.Now().Add(time.Minute) })
		if r.RestsPast(claims, soon) {
			r.Error("a session needs no build")
		}
		tracker.endSession()
		if !r.RestsPast(claims, soon) || r.RestsPast(claims, soon.Add(time.Minute)) || r.RestsPast(nil, soon) {
			r.Error("only this project's verdicts should be late, and only for a minute")
		}
	})
}

func TestManyChangedFilesAreOneUpdate(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		var files []string
		for i := range 300 {
			files = append(files, fmt.Sprintf("f%d.go: F%d", i, i))
		}
		p := r.resident(files...)
		for i := range files {
			fixture.Write(r, r.dir(fmt.Sprintf("f%d.go", i)), "changed")
		}
		r.expect(r.search("F299"), "mirror f299.go:F299=0")
		if f := r.exact.with(p, nil); len(f.updates) != 1 || len(f.updates[0]) != 300 || f.loads != 1 {
			r.Errorf("it took %d updates and %d loads", len(f.updates), f.loads)
		}
	})
}

func TestALoadTakesOverFromASessionThatFails(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		p := r.resident("a.go: Save")
		r.exact.with(p, func(f *fakeProject) { f.updateErr = errors.New("it died") })
		r.edit(r.exact, p, "Save buy>Save")
		r.editedA()
		r.pass(time.Second)
		if f := r.exact.with(p, nil); f.loads != 2 || f.sessions != 1 {
			r.Errorf("there were %d loads, and there are %d sessions", f.loads, f.sessions)
		}
		r.expect(r.search("Save"), "mirror a.go:Save=1")
	})
}

func TestAnEditIsJudgedThoughItsSessionHasDied(t *testing.T) {
	for deaths, findings := range []int{1, 1, 0} {
		inRig(t, Options{History: true}, func(r *rig) {
			p := r.resident("a.go: Save")
			r.exact.with(p, func(f *fakeProject) { f.reviewsFail = deaths })
			r.edit(r.exact, p, "Keep")
			claims := r.Claim(r.Context(), Deed{WorkDir: r.root, Files: []string{r.dir("a.go")}})
			if v := r.Judge(r.Context(), claims, nil, nil); len(v.Findings) != findings || (v.Err == nil) != (findings > 0) {
				r.Errorf("after %d deaths, got %+v", deaths, v)
			}
		})
	}
}

func TestAFewLoadsInARowNeedNoRestButManyDo(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		p := r.resident("a.go: Save")
		r.exact.with(p, func(f *fakeProject) { f.updateErr, f.loadTakes = errors.New("a manifest changed"), 2*time.Second })
		for i := range 20 {
			r.edit(r.exact, p, fmt.Sprint("Save F", i))
			r.editedA()
			r.pass(3 * time.Second)
			if loads := r.exact.with(p, nil).loads; i == 3 && loads != 5 || loads > 10 {
				r.Fatalf("%d edits led to %d loads", i+1, loads)
			}
		}
	})
}

func TestAPauseFoldsTheEditsIntoTheCacheAndThenAllRests(t *testing.T) {
	cache := mirror.Cache{Dir: t.TempDir()}
	inRig(t, Options{Cache: cache}, func(r *rig) {
		p := r.resident("a.go: Save")
		r.edit(r.exact, p, "Save Added")
		r.editedA()
		r.pass(pauseFor + checkEvery)
		if m, err := cache.Open(p); err != nil || m.Symbols() != 2 {
			r.Errorf("the cache lacks the edit: %v", err)
		}
		checks := r.exact.with(p, nil).checks
		r.pass(sessionIdle)
		if r.Trim(); r.exact.with(p, nil).sessions != 0 || r.exact.with(p, nil).checks != checks || !r.holds(p) {
			r.Errorf("an idle project should be held, unchecked and without a session: %+v", r.exact.with(p, nil))
		}

		// A command is no sign that edits will follow, and an agent's search is.
		for i, workDir := range []string{"", r.root} {
			req := r.search("Added")
			req.WorkDir = workDir
			r.expect(req, "mirror a.go:Added=0")
			if r.pass(checkEvery); r.exact.with(p, nil).sessions != i {
				r.Errorf("there should be %d sessions after a search from %q", i, workDir)
			}
		}
	})
}

func TestABackendThatIsReindexingIsAskedUnprompted(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		p := r.general.put(r.root, "a.go: Save")
		r.warm()
		r.edit(r.general, p, "Save buy>Save")
		if c := r.Report(r.Context(), r.root, ForAnswer, func(string) {}).Project; c.StaleFiles != 1 || c.StaleFix != "reindex" {
			r.Errorf("the report has %+v", c)
		}
		r.general.with(p, func(f *fakeProject) { f.pendingChecks = f.checks + 30 })
		r.editedA()
		r.pass(20 * time.Second)
		r.general.with(p, func(f *fakeProject) { f.generation++ })
		if r.pass(2 * pendingPoll); r.general.with(p, nil).loads != 2 {
			r.Error("the reindex went unnoticed")
		}
	})
}

func TestAChangeThatNoEventTellsOfIsResolvedWithoutASearch(t *testing.T) {
	watcher := watch.New()
	if watcher == nil {
		t.Skip("this system reports no changes")
	}
	r := newRig(t, fixture.New(t, ""), Options{Watcher: watcher})
	defer r.Close()
	p := r.resident("a.go: Save")
	r.edit(r.exact, p, "Save Added")
	testenv.New(t).Eventually("the new definition", func() bool { return r.held()[0].state().view.Symbols() == 2 })
}

// editedA tells the engine of an agent's edit of a.go, as the sidecar does.
func (r *rig) editedA() {
	r.Claim(r.Context(), Deed{WorkDir: r.root, Files: []string{r.dir("a.go")}})
	r.CatchUp(r.Context())
}
