package graph

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestOrderIsByDegreeThenSourceBeforeTestsThenPlace(t *testing.T) {
	want := []Symbol{
		{File: "z_test.go", In: 2},
		{File: "b.go", In: 1, Start: 1, Name: "x"}, {File: "b.go", In: 1, Start: 1, Name: "y"}, {File: "b.go", In: 1, Start: 9}, {File: "z.go", In: 1},
		{File: "a_test.go", In: 1}, {File: "tests/a.py", In: 1},
		{File: "a.go"},
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, Compare); !cmp.Equal(want, got) {
		t.Error(cmp.Diff(want, got))
	}
}

func TestAnIDOutlastsEditsAndTellsNamesakesApart(t *testing.T) {
	before := Facts{Path: "a.go", Defs: []Def{{Name: "init"}, {Name: "init"}, {Name: "Save"}, {Name: "Save", Owner: "T", Start: 9}}}
	after := Facts{Path: "a.go", Defs: []Def{{Name: "added"}, {Name: "Save", Owner: "T", Start: 20}}}
	elsewhere := Facts{Path: "b.go", Defs: []Def{{Name: "Save"}}}
	distinct := map[ID]bool{}
	for _, f := range []*Facts{&before, &after, &elsewhere} {
		f.Identify()
		for _, d := range f.Defs {
			distinct[d.ID] = true
		}
	}
	if before.Defs[3].ID != after.Defs[1].ID || len(distinct) != 6 {
		t.Errorf("got %d IDs for six definitions: %v, %v, %v", len(distinct), before, after, elsewhere)
	}
}

func TestMovedGapTakesItsRuleAlong(t *testing.T) {
	up := func(file string) string { return "../" + file }
	for gap, want := range map[*Gap]Gap{
		new(Ignored("gen/a.go", "gen/.gitignore:3 a:1 b")): Ignored("../gen/a.go", "../gen/.gitignore:3 a:1 b"),
		{File: "a.go", Detail: "a.go:3 is odd"}:            {File: "../a.go", Detail: "a.go:3 is odd"},
	} {
		if got := gap.Moved(up); !cmp.Equal(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
