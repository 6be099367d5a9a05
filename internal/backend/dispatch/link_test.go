package dispatch

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/graph"
)

func method(path string, id, overrides graph.ID) File {
	f := File{Facts: graph.Facts{Path: path, Defs: []graph.Def{{ID: id, Name: "run", Owner: path, Label: graph.LabelMethod}}}}
	if overrides != 0 {
		f.Refs = []graph.Ref{{To: overrides, Kind: graph.Implements, Certainty: graph.Sure}}
	}
	return f
}

func TestACallFollowsTheOverridesAsTheyComeAndGo(t *testing.T) {
	call := graph.Ref{To: 1, Line: 7, Certainty: graph.Sure}
	user := File{Facts: graph.Facts{Path: "user", Defs: []graph.Def{{}}, Refs: []graph.Ref{call}}, Virtual: []int32{0}}
	l := NewLinker(2)
	for _, step := range []struct {
		changed []File
		// possible are the user's other targets, if its facts are sent.
		sent       bool
		possible   []graph.ID
		unresolved []graph.Mention
	}{
		{[]File{user, method("base", 1, 0), method("child", 2, 1)}, true, []graph.ID{2}, nil},
		{[]File{method("child", 2, 1), method("stranger", 9, 0)}, false, nil, nil},
		{[]File{method("grandchild", 3, 2)}, true, []graph.ID{2, 3}, nil},
		{[]File{method("past the budget", 4, 1)}, true, nil, []graph.Mention{{Name: "run", Line: 7, Means: graph.Member}}},
		{[]File{{Facts: graph.Facts{Path: "child"}}}, true, []graph.ID{4}, nil},
	} {
		changed, got := map[string]File{}, map[string]graph.Facts{}
		for _, f := range step.changed {
			changed[f.Path] = f
		}
		if err := l.Link(changed, func(f graph.Facts) error { got[f.Path] = f; return nil }); err != nil {
			t.Fatal(err)
		}
		var want graph.Facts
		if step.sent {
			want = graph.Facts{Path: "user", Defs: user.Defs, Refs: []graph.Ref{call}, Unresolved: step.unresolved}
		}
		for _, id := range step.possible {
			want.Refs = append(want.Refs, graph.Ref{To: id, Line: 7, Via: want.Through("base")})
		}
		if diff := cmp.Diff(want, got["user"]); diff != "" {
			t.Errorf("after %s (-want +got)\n%s", step.changed[0].Path, diff)
		}
	}
}
