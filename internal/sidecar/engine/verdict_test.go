package engine

import (
	"testing"

	"graphside/internal/graph"
	"graphside/internal/testenv/fixture"
)

// claimed returns a project whose one function an agent has renamed, and the claim on that.
func (r *rig) claimed() (graph.Project, []Claim) {
	p := r.resident("a.go: Save")
	r.pass(0) // until the history has the file
	r.edit(r.exact, p, "Keep")
	return p, r.Claim(r.Context(), Deed{WorkDir: r.root, Files: []string{r.dir("a.go")}})
}

func TestAClaimOutlastsAnotherWriteOfItsFile(t *testing.T) {
	inRig(t, Options{History: true}, func(r *rig) {
		_, claims := r.claimed()
		fixture.Write(r, r.dir("a.go"), "")
		during := r.Judge(r.Context(), claims, nil, nil)
		if len(during.Findings) != 0 || len(during.Waiting) != 1 {
			r.Fatalf("while the file is empty, got %+v", during)
		}
		fixture.Write(r, r.dir("a.go"), "Keep")
		if after := r.Judge(r.Context(), during.Waiting, nil, nil); during.Holds(r.Context()) || len(after.Findings) != 1 {
			r.Errorf("once it is written, the first verdict should be void and the next have the finding: %+v", after)
		}
	})
}

func TestAVerdictIsVoidIfItsFileChangedDuringTheReview(t *testing.T) {
	inRig(t, Options{History: true}, func(r *rig) {
		p, claims := r.claimed()
		if !r.Judge(r.Context(), claims, nil, nil).Holds(r.Context()) {
			r.Error("nothing has changed since the verdict")
		}
		r.exact.with(p, func(f *fakeProject) { f.duringReview = func() { r.edit(r.exact, p, "Save") } })
		if r.Judge(r.Context(), claims, nil, nil).Holds(r.Context()) {
			r.Error("the verdict holds, although the edit was undone")
		}
	})
}
