package engine

import (
	"context"
	"fmt"
	"testing"
	"time"

	"graphside/internal/graph"
	"graphside/internal/lookup"
	"graphside/internal/testenv/fixture"
)

func withHits(req Request, files ...string) Request {
	req.Result = &lookup.Result{}
	for _, file := range files {
		req.Result.Hits = append(req.Result.Hits, lookup.Hit{File: file, Line: 1, Text: "Save SaveAll"})
	}
	return req
}

func TestTheRootIsTheProjectsOrTheCheckout(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		fixture.Write(t, r.dir(".git/HEAD"), "")
		r.exact.put(r.dir("go/api"), "a.go: Save")
		r.general.put(r.dir("go/jobs"), "a.py: SaveAll")
		r.warm()
		if a := r.expect(r.search("Save", "go/api"), "mirror go/api/a.go:Save=0"); a.Root != r.dir("go/api") {
			r.Errorf("one project answers from %s", a.Root)
		}
		if a := r.expect(r.search("Save", "go"), "mirror go/api/a.go:Save=0 go/jobs/a.py:SaveAll=0"); a.Root != r.root || len(a.Projects) != 2 {
			r.Errorf("%v answer from %s", a.Projects, a.Root)
		}
		r.expect(r.search("Save", "notes", "go/api"), "mirror go/api/a.go:Save=0")
		r.expect(r.search("Save", "notes"), graph.NotIndexed)
	})
}

func TestTheGeneralBackendAnswersUntilTheExactOneIsReady(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		fixture.Write(t, r.dir(".git/HEAD"), "")
		r.general.put(r.root, "api/a.go: Save", "web/a.ts: show")
		r.exact.with(r.exact.put(r.dir("api"), "a.go: Save run>Save"), func(p *fakeProject) { p.loadTakes = time.Minute })
		if took, err := r.waits(ForAWhile); took != loadWait || err != nil {
			r.Errorf("a command waited %v: %v", took, err)
		}
		r.expect(r.search("Save"), "mirror api/a.go:Save=0")
		r.pass(time.Minute)
		r.expect(r.search("Save"), "mirror api/a.go:Save=1")
		r.expect(r.search("Save", "web"), "mirror api/a.go:Save=1") // wherever the search began
	})
}

func TestHitsInAWorktreeCountOnlyAloneOrWhenNamed(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		fixture.Write(t, r.dir("tree/.git"), "gitdir: ../.git/worktrees/tree")
		r.exact.put(r.root, "a.go: Save")
		r.exact.put(r.dir("tree"), "a.go: SaveAll")
		r.warm(".", "tree")
		r.expect(withHits(r.search("Save"), "a.go", "tree/a.go"), "mirror a.go:Save=0")
		r.expect(withHits(r.search("SaveAll"), "tree/a.go"), "mirror tree/a.go:SaveAll=0")
		r.expect(withHits(r.search("Save", "a.go", "tree"), "a.go", "tree/a.go"), "mirror a.go:Save=0 tree/a.go:SaveAll=0")
	})
}

func TestAnAnswerSaysThatAProjectIsMissingFromIt(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		r.exact.put(r.dir("api"), "a.go: Save")
		r.exact.with(r.exact.put(r.dir("jobs"), "a.go: SaveAll"), func(p *fakeProject) { p.loadTakes = time.Minute })
		r.warm("api")
		a := r.expect(withHits(r.search("Save"), "api/a.go", "jobs/a.go"), "mirror api/a.go:Save=0")
		if !a.AtLeast || len(a.Gaps) != 1 || a.Gaps[0].File != "jobs/a.go" || a.Gaps[0].Kind != graph.Uncovered {
			r.Errorf("got %+v", a.Findings)
		}
		r.expect(r.search("Save", "jobs"), graph.Starting)
	})
}

func TestOneAnswerDrawsOnABoundedNumberOfProjects(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		for i := range maxRouted + 1 {
			r.general.put(r.dir(fmt.Sprint(i)), "a.py: Save")
		}
		if a, err := r.Find(r.Context(), r.search("Save")); err != nil || a.Total != maxRouted || !a.AtLeast {
			r.Errorf("got %+v, %v", a.Findings, err)
		}
	})
}

func TestAFirstSearchWaitsForABuildOnlyWhileThatIsYoung(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		r.exact.with(r.exact.put(r.dir("api"), "a.go: Save"), func(p *fakeProject) { p.loadTakes = 200 * time.Millisecond })
		r.exact.with(r.exact.put(r.dir("jobs"), "a.go: Save"), func(p *fakeProject) { p.loadTakes = time.Minute })
		search := func(dir string) (time.Duration, error) {
			ctx, cancel := context.WithTimeout(r.Context(), 400*time.Millisecond)
			defer cancel()
			began := time.Now()
			_, err := r.Find(ctx, withHits(r.search("Save", dir), dir+"/a.go"))
			return time.Since(began), err
		}
		if waited, err := search("api"); err != nil || waited != 200*time.Millisecond {
			r.Errorf("a small project: %v, %v", waited, err)
		}
		for _, want := range []time.Duration{300 * time.Millisecond, 0} {
			if waited, err := search("jobs"); err == nil || waited != want {
				r.Errorf("a large one: %v, %v; want to wait for %v", waited, err, want)
			}
			time.Sleep(time.Second)
		}
	})
}
