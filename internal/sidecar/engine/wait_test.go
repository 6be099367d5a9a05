package engine

import (
	"errors"
	"strings"
	"testing"
	"time"

	"graphside/internal/graph"
)

func TestHowLongEachPatienceWaitsForALoad(t *testing.T) {
	const load = time.Minute
	for name, c := range map[string]struct {
		live, mirrored bool
		want           [4]time.Duration
	}{
		"with nothing":      {want: [...]time.Duration{load, load, load, load}},
		"with live answers": {live: true, want: [...]time.Duration{0, loadWait, load, load}},
		"with a mirror":     {mirrored: true, want: [...]time.Duration{0, loadWait, loadWait, load}},
	} {
		for patience, want := range c.want {
			inRig(t, Options{}, func(r *rig) {
				b := map[bool]*fakeBackend{false: r.exact, true: r.general}[c.live]
				if b.put(r.root, "a.go: Save"); c.mirrored {
					r.warm()
				}
				b.with(b.put(r.root, "a.go: Save"), func(p *fakeProject) { p.loadTakes = load })
				if took, err := r.waits(Patience(patience)); took != want || err != nil {
					r.Errorf("%s, patience %d: waited %v, want %v: %v", name, patience, took, want, err)
				}
			})
		}
	}
}

func TestWarmGetsAnEditThatCameDuringALoad(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		p := r.exact.put(r.root, "a.go: Save")
		r.warm()
		r.exact.with(p, func(p *fakeProject) { p.generation, p.loadTakes = 9, time.Minute })
		if _, err := r.waits(ForAnswer); err != nil {
			r.Fatal(err)
		}
		r.exact.put(r.root, "a.go: Added")
		r.warm()
		r.expect(r.search("Added"), "mirror a.go:Added=0")
	})
}

func TestALoadThatAReindexSpoiledIsTriedAgainButNotForEver(t *testing.T) {
	for spoiled, want := range map[int]string{maxRetries: Mirror, 99: Live} {
		inRig(t, Options{}, func(r *rig) {
			r.general.with(r.general.put(r.root, "a.py: Save"), func(p *fakeProject) {
				for p.loadTakes = time.Second; len(p.loadErrs) < spoiled; {
					p.loadErrs = append(p.loadErrs, graph.ErrChanged)
				}
			})
			r.warm()
			r.expect(r.search("Save"), want+" a.py:Save=0")
		})
	}
}

func TestWhatIsTooLargeIsTriedOnceForEachGeneration(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		p := r.exact.put(r.root, "a.go: Save")
		r.exact.with(p, func(p *fakeProject) { p.loadErrs = []error{graph.ErrTooLarge} })
		for range 2 {
			if _, err := r.waits(ForBest); !errors.Is(err, graph.ErrTooLarge) {
				r.Errorf("got %v", err)
			}
		}
		r.exact.put(r.root, "a.go: Save")
		r.warm()
	})
}

func TestARefusalIsAProblemUnlessAnotherBackendAnswers(t *testing.T) {
	inRig(t, Options{}, func(r *rig) {
		refusal := &graph.Problem{Reason: graph.Refused, Cause: "no compiler", Fix: "get one"}
		r.exact.with(r.exact.put(r.root, "a.go: Save"), func(p *fakeProject) { p.checkErr = refusal })
		report := r.Report(r.Context(), r.root, ForBest, func(string) {})
		if report.Ready || len(report.Problems) != 1 || report.Problems[0].Cause != refusal.Cause {
			r.Errorf("alone: %+v", report)
		}
		r.general.put(r.root, "a.go: Save")
		report = r.Report(r.Context(), r.root, ForBest, func(string) {})
		if !report.Ready || len(report.Problems) != 0 || report.Project.Graph != "general" || !strings.Contains(strings.Join(report.Notes, ""), "no compiler; get one") {
			r.Errorf("beside another: %+v", report)
		}
	})
}

func TestACommandGivesABackendTimeToStart(t *testing.T) {
	for takes, want := range map[time.Duration]string{loadWait / 2: "mirror a.py:show=0", time.Hour: "mirror "} {
		inRig(t, Options{}, func(r *rig) {
			r.exact.put(r.root, "a.go: Save")
			r.general.put(r.root, "a.py: show")
			r.general.started = time.Now().Add(takes)
			if took, err := r.waits(ForAWhile); took != min(takes, loadWait) || err != nil {
				r.Errorf("waited %v: %v", took, err)
			}
			if a := r.expect(r.search("show"), want); a.AtLeast != (a.Total == 0) {
				r.Errorf("got %+v", a.Findings)
			}
		})
	}
}
