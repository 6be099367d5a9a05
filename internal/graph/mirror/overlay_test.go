package mirror

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"graphside/internal/graph"
	"graphside/internal/testenv/fixture"
)

// drawLayer rewrites some files. Each keeps some of its definitions, gains others, and refers anew.
func drawLayer(t *rapid.T, old map[string]*graph.Facts) map[string]*graph.Facts {
	const ids = 90
	layer, next := map[string]*graph.Facts{}, graph.ID(80)
	for _, path := range rapid.SliceOfNDistinct(rapid.SampledFrom(append([]string{"new.go"}, someFiles...)), 1, 4, rapid.ID).Draw(t, "changed") {
		f := &graph.Facts{Path: path, Vias: someVias, Unresolved: drawMentions(t)}
		if layer[path] = f; old[path] != nil {
			f.Defs = slices.DeleteFunc(slices.Clone(old[path].Defs), func(graph.Def) bool { return rapid.IntRange(0, 3).Draw(t, "dropped") == 0 })
		}
		if len(f.Defs) > 0 && !f.Defs[0].Unlisted {
			f.Defs[0].Label = rapid.SampledFrom([]string{f.Defs[0].Label, "Field"}).Draw(t, "label")
		}
		for range rapid.IntRange(0, 2).Draw(t, "added") {
			f.Defs, next = append(f.Defs, graph.Def{ID: next, Name: drawName(t), Label: "Function", Start: int32(next + 1), End: int32(next + 2)}), next+1
		}
		for range rapid.IntRange(0, 3*len(f.Defs)).Draw(t, "refs") {
			ref := drawRef(t)
			ref.From, ref.To = rapid.Int32Range(0, int32(len(f.Defs)-1)).Draw(t, "from"), graph.ID(rapid.IntRange(0, ids).Draw(t, "to"))
			f.Refs = append(f.Refs, ref)
		}
	}
	return layer
}

func usesOf(t *rapid.T, src graph.Source, s graph.Symbol) []any {
	callers, callersErr := src.Callers(t.Context(), s, 3)
	refs, refsErr := src.References(t.Context(), s)
	unresolved, unresolvedErr := src.Unresolved(t.Context(), s)
	if err := errors.Join(callersErr, refsErr, unresolvedErr); err != nil {
		t.Fatal(err)
	}
	return []any{callers, refs, unresolved}
}

func TestAnOverlayAnswersAsAFreshMirror(t *testing.T) {
	same := cmp.Options{cmpopts.IgnoreFields(graph.Symbol{}, "Handle"), cmpopts.IgnoreFields(graph.Caller{}, "Handle", "Calls"), cmpopts.EquateEmpty()}
	fixture.Check(t, func(t *rapid.T) {
		base := drawGraph(t).mirror(t)
		all := base.FactsOf(base.FilesIn(""))
		layer := drawLayer(t, all)
		maps.Copy(all, layer)
		var files []graph.Facts
		for _, path := range slices.Sorted(maps.Keys(all)) {
			files = append(files, *all[path])
		}
		fresh, err := built(t.Context(), graph.Project{}, graph.Summary{}, files...)
		if err != nil {
			t.Fatal(err)
		}
		overlay := base.Over(Layer{Files: layer})
		for i := range 5 {
			// Of two equally narrow definitions around a line, either will do.
			f := drawFilter(t)
			if f.Lines = nil; i == 0 {
				f = graph.Filter{Limit: 100}
			}
			if i%2 == 1 {
				f.Shown, f.Meant = drawShown(t), rapid.Bool().Draw(t, "meant") && len(f.Terms) > 0
			}
			want, _ := fresh.Match(t.Context(), f)
			got, _ := overlay.Match(t.Context(), f)
			if diff := cmp.Diff(want, got, same); diff != "" {
				t.Fatalf("%+v: (-fresh +overlay)\n%s", f, diff)
			}
		}
		for _, file := range append([]string{"new.go"}, someFiles...) {
			want, _ := fresh.UsedBy(t.Context(), file, 2, 60)
			got, _ := overlay.UsedBy(t.Context(), file, 2, 60)
			if diff := cmp.Diff(want, got, same, cmpopts.IgnoreFields(graph.Symbol{}, "Reach", "UnresolvedCount")); diff != "" {
				t.Fatalf("what %s uses (-fresh +overlay)\n%s", file, diff)
			}
		}
		want, got := withFields(t, fresh), withFields(t, overlay)
		for i, s := range want {
			if diff := cmp.Diff(usesOf(t, fresh, s), usesOf(t, overlay, got[i]), same); diff != "" || s.In != got[i].In {
				t.Fatalf("the uses of %s (-fresh +overlay)\n%s", s.Name, diff)
			}
		}
	})
}
