package index

import (
	"os"
	"path/filepath"
	"testing"

	"graphside/internal/graph"
	"graphside/internal/testenv/fixture"
	"graphside/internal/testenv/marked"
)

func indexOf(t *testing.T, files map[string]string) *Index {
	dir := fixture.New(t, "")
	for name, text := range files {
		fixture.Write(t, filepath.Join(dir, "r", name), text)
	}
	ix, _ := buildIndex(t, dir)
	return ix
}

func TestReviewBeforeTheIndexKnows(t *testing.T) {
	marked.CheckBreaks(t, func(t *testing.T, files map[string]string) marked.Reviewer {
		ix := indexOf(t, files)
		return func(t *testing.T, edits []graph.Edit) graph.Review {
			r, err := ix.Review(t.Context(), edits)
			if err != nil {
				t.Fatal(err)
			}
			return r
		}
	})
}

func TestReviewAfterAnUpdate(t *testing.T) {
	marked.CheckBreaks(t, func(t *testing.T, files map[string]string) marked.Reviewer {
		ix := indexOf(t, files)
		return func(t *testing.T, edits []graph.Edit) graph.Review {
			update := func(side func(graph.Edit) graph.Content) {
				var paths []string
				for _, e := range edits {
					if fixture.Write(t, ix.tree.Abs(e.Path), side(e).Text); !side(e).Exists {
						os.Remove(ix.tree.Abs(e.Path))
					}
					paths = append(paths, e.Path)
				}
				if err := ix.Update(t.Context(), paths, graph.Receiver{Add: func(graph.Facts) error { return nil }}); err != nil {
					t.Fatal(err)
				}
			}
			update(func(e graph.Edit) graph.Content { return e.After })
			defer update(func(e graph.Edit) graph.Content { return e.Before })
			r, err := ix.Review(t.Context(), edits)
			if err != nil {
				t.Fatal(err)
			}
			return r
		}
	})
}

func TestErrorsInPlainWords(t *testing.T) {
	for message, want := range map[string]graph.Diagnostic{
		"not enough arguments in call to a.b(c).Page\n\thave ()\n\twant (func(a, b int), map[int]P[a, b])": {Code: "arguments", Name: "Page", Why: "takes 2 arguments"},
		"too many arguments in call to f[int]\n\thave (number)\n\twant ()":                                 {Code: "arguments", Name: "f", Why: "takes 0 arguments"},
		"not enough arguments in call to f\n\thave ()\n\twant (int, ...string)":                            {Code: "arguments", Name: "f", Why: "takes at least 1 argument"},
		"undefined: store.Größe": {Code: "missing", Name: "Größe", Why: "is not defined"},
		"cannot use d (variable of type *Disk) as Getter value in argument to use: *Disk does not implement Getter (missing method Put)": {
			Code: "unfit", Name: "Put", Why: "*Disk does not implement Getter",
		},
		"assignment mismatch: 1 variable but f returns 2 values": {Code: "assignment mismatch", Why: "assignment mismatch: 1 variable but f returns 2 values"},
	} {
		if got := describeError(message); got != want {
			t.Errorf("%q: got %+v, want %+v", message, got, want)
		}
	}
}

func TestAHurriedUpdateLeavesTheDependentsForTheNext(t *testing.T) {
	ix := indexOf(t, map[string]string{"go.mod": "module m\n", "a/a.go": "package a\nfunc F() {}\n", "b/b.go": "package b\nimport \"m/a\"\nvar _ = a.F\n"})
	fixture.Write(t, ix.tree.Abs("a/a.go"), "package a\nfunc G() {}\n")
	hurry := make(chan struct{})
	close(hurry)
	for _, step := range []struct {
		changed []string
		hurry   chan struct{}
		want    string
	}{{[]string{"a/a.go"}, hurry, "a/a.go"}, {nil, nil, "b/b.go"}} {
		got := ""
		err := ix.Update(t.Context(), step.changed, graph.Receiver{Hurry: step.hurry, Add: func(f graph.Facts) error {
			got += f.Path
			return nil
		}})
		if err != nil || got != step.want || ix.Pending() != (step.hurry != nil) {
			t.Errorf("got %q and %v, and pending is %v; want %q", got, err, ix.Pending(), step.want)
		}
	}
}

func TestAFileThatWasReadInTheMiddleOfAWriteLeavesNoCallerBehind(t *testing.T) {
	const before, after = "package a\nfunc F() {}\n", "package a\nfunc G() {}\n"
	ix := indexOf(t, map[string]string{"go.mod": "module m\n", "a/a.go": before, "b/b.go": "package b\nimport \"m/a\"\nvar _ = a.F\n"})
	path := ix.tree.Abs("a/a.go")
	// The header is of the whole file, and the rest is read once a write has emptied it.
	fixture.Write(t, path, after)
	s := ix.sourceAt(path)
	s.revision = readRevision(ix.context, path)
	fixture.Write(t, path, "")
	s.outlined()
	ix.checker.forget(ix.plan.home[s])
	ix.due[ix.sourceAt(ix.tree.Abs("b/b.go"))] = true
	for _, changed := range []string{"b/b.go", "a/a.go"} {
		if err := ix.Update(t.Context(), []string{changed}, graph.Receiver{Add: func(graph.Facts) error { return nil }}); err != nil {
			t.Fatal(err)
		}
		fixture.Write(t, path, after)
	}
	r, err := ix.Review(t.Context(), []graph.Edit{{Path: "a/a.go", Before: graph.Content{Text: before, Exists: true}, After: graph.Content{Text: after, Exists: true}}})
	if d := r.After.Diagnostics; err != nil || len(d) != 1 || d[0].File != "b/b.go" {
		t.Errorf("got %+v and %v, want the line that uses F", d, err)
	}
}
