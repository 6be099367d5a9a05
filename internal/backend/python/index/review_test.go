package index_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/backend/tree"
	"graphside/internal/graph"
	"graphside/internal/graph/impact"
	"graphside/internal/testenv/marked"
)

func TestBreaks(t *testing.T) { marked.CheckBreaks(t, python.Reviewer) }

// TestBreaksOnceResolved reviews each change when the facts are already those of its later side.
func TestBreaksOnceResolved(t *testing.T) {
	marked.CheckBreaks(t, func(_ *testing.T, files map[string]string) marked.Reviewer {
		return func(t *testing.T, edits []graph.Edit) graph.Review {
			after := maps.Clone(files)
			for _, e := range edits {
				if after[e.Path] = e.After.Text; !e.After.Exists {
					delete(after, e.Path)
				}
			}
			return python.Reviewer(t, after)(t, edits)
		}
	})
}

func content(text string) graph.Content { return graph.Content{Text: text, Exists: text != ""} }

func caused(t *testing.T, p *marked.Project, files map[string]string, edits ...graph.Edit) (found []graph.Diagnostic) {
	t.Helper()
	r, err := tree.Review(t.Context(), p.Resolver, func(path string) graph.Content { return content(files[path]) }, edits)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range impact.CausedBy(edits, r) {
		found = append(found, c.Diagnostic)
	}
	return found
}

func TestReviewLeavesResolverAsItWas(t *testing.T) {
	files := map[string]string{"a.py": "def f(): ...\n", "b.py": "import a\ndef g(): a.f()\n", "c.py": "from b import g\n"}
	for name, edit := range map[string]graph.Edit{
		"edited":  {Path: "b.py", Before: content(files["b.py"]), After: content("def h(): ...\n")},
		"deleted": {Path: "b.py", Before: content(files["b.py"])},
		"added":   {Path: "d.py", After: content("import a\na.g()\n")},
	} {
		t.Run(name, func(t *testing.T) {
			p := python.Build(t, files)
			first := caused(t, p, files, edit)
			if diff := cmp.Diff(first, caused(t, p, files, edit)); diff != "" || len(first) != 1 {
				t.Errorf("the first review found %v, and the second differs by:\n%s", first, diff)
			}
			if got := p.Change(t, tree.Source{Path: "a.py", Text: "def other(): ...\n"}); !slices.Equal(got, []string{"b.py"}) {
				t.Errorf("dependents are %v, want b.py", got)
			}
		})
	}
}

func TestReviewSeesFilesThatAreNotResolvedYet(t *testing.T) {
	files := map[string]string{"a.py": "def f(): ...\n", "b.py": "x = 1\n"}
	caller := content("import a\na.f()\n")
	found := caused(t, python.Build(t, files), files,
		graph.Edit{Path: "a.py", Before: content(files["a.py"]), After: content("def g(): ...\n")},
		graph.Edit{Path: "b.py", Before: caller, After: caller})
	if len(found) != 1 || found[0].File != "b.py" {
		t.Errorf("found %v, want the call in b.py", found)
	}
}

func TestDiagnosticsSayWhy(t *testing.T) {
	const before = "class Order:\n    def __init__(self, item, count): ...\n"
	files := map[string]string{"a.py": before, "b.py": "import a\nclass Cart:\n    def add(self):\n        a.Order(1, count=2)\n"}
	p := python.Build(t, files)
	for parameters, want := range map[string][2]string{
		"item":              {"unknown-keyword", "has no parameter count"},
		"item, count, hint": {"missing-argument", "needs the argument hint"},
		"*, count":          {"extra-argument", "takes no positional arguments"},
		"count, item=0":     {"doubled-argument", "gets count twice"},
	} {
		got := caused(t, p, files, graph.Edit{Path: "a.py", Before: content(before), After: content(strings.Replace(before, "item, count", parameters, 1))})
		d := graph.Diagnostic{Place: graph.Place{File: "b.py", Line: 4}, In: "Cart.add", Code: want[0], Name: "Order", Why: want[1]}
		if diff := cmp.Diff([]graph.Diagnostic{d}, got); diff != "" {
			t.Errorf("%s:\n%s", parameters, diff)
		}
	}
}

func TestOutline(t *testing.T) {
	const text = `import os
__all__ = ["A"]
class A(Base):
    size: int
    def m(self, x):
        self.y = x
        def inner(z): ...
        return 1
`
	outline := func(text string) graph.Outline {
		o, _ := python.Build(t, map[string]string{"a.py": text}).Resolver.(tree.WithDiagnostics).Outline("a.py")
		return o
	}
	before := outline(text)
	for _, c := range []struct {
		old, new string
		differs  bool
	}{
		{"class A", "# A comment.\nclass A", false},
		{"    size", "    \"\"\"A docstring.\"\"\"\n    size", false},
		{"return 1", "if x:\n            self.y = 2\n        return f(x)", false},
		{"import os", "import sys", true},
		{`["A"]`, "[]", true},
		{"(Base)", "(Other)", true},
		{"size: int", "size: int = 0", true},
		{"self, x", "self, x, /", true},
		{"    def m", "    @staticmethod\n    def m", true},
		{"    def m", "def m", true},
		{"self.y", "self.z", true},
		{"inner(z)", "inner()", true},
	} {
		if after := outline(strings.Replace(text, c.old, c.new, 1)); (after.Shape != before.Shape) != c.differs || after.Damaged {
			t.Errorf("%q for %q: the shape should differ: %v, damaged: %v", c.new, c.old, c.differs, after.Damaged)
		}
	}
	if !outline(text + "def broken(:\n").Damaged {
		t.Error("a syntax error is not reported")
	}
}
