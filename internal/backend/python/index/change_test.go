package index_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/backend/python/index"
	"graphside/internal/backend/tree"
	"graphside/internal/base/language"
	"graphside/internal/testenv/marked"
)

var python = marked.Language{Name: language.Python, Comment: "#", Open: index.New}

func TestMarkers(t *testing.T)              { python.TestMarkers(t) }
func TestEditsMatchFreshBuild(t *testing.T) { python.TestEdits(t) }

func TestDependents(t *testing.T) {
	const library = `
class A:
    def m(self): ...
class B:
    def m(self): ...
def declared() -> A:
    value = A()
    return value
def inferred():
    made = A()
    print(1)
    return made
`
	files := map[string]string{
		"lib.py":      library,
		"declared.py": "from lib import declared\ndeclared().m()\n",
		"inferred.py": "from lib import inferred\ninferred().m()\n",
		"relay.py":    "import lib\ndef relay(): return lib.inferred()\n",
		"far.py":      "from relay import relay\nrelay().m()\n",
		"hopeful.py":  "from lib import *\nlater()\n",
	}
	for name, c := range map[string]struct {
		old, new string
		want     []string
	}{
		"lines move":          {"class A:", "# A comment.\n\nclass A:", nil},
		"unused function":     {"class B:", "def unused(): ...\nclass B:", nil},
		"annotated body":      {"value = A()", "value = B()", nil},
		"statement in a body": {"print(1)", "print(2, A())", nil},
		"annotation":          {"-> A", "-> B", []string{"declared.py"}},
		"inferred result":     {"made = A()", "made = B()", []string{"far.py", "inferred.py"}},
		"missing name":        {"class B:", "def later(): ...\nclass B:", []string{"hopeful.py"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := python.Build(t, files).Change(t, tree.Source{Path: "lib.py", Text: strings.Replace(library, c.old, c.new, 1)})
			if !slices.Equal(got, c.want) {
				t.Errorf("dependents are %v, want %v", got, c.want)
			}
		})
	}
}

// TestOrderDoesNotMatter resolves each file of a circle first in turn, so that the others find its answers.
func TestOrderDoesNotMatter(t *testing.T) {
	const count = 9
	files := map[string]string{"m0.py": "import m9\ndef f(): return m9.f()\n"}
	for _, text := range strings.SplitAfter(numbered(count, "m%d.py import m%d\nclass C:\n    def m(self): ...\ndef f(x): return m%[2]d.f() if x else C()\nf().m()\n;"), ";")[:count] {
		name, text, _ := strings.Cut(strings.TrimSuffix(text, ";"), " ")
		files[name] = text
	}
	p := python.Build(t, files)
	for _, first := range slices.Sorted(maps.Keys(files)) {
		p.Change(t, tree.Source{Path: first, Text: files[first]})
		for name := range files {
			err := p.Resolver.Resolve(t.Context(), []string{name}, func(f tree.File) {
				if diff := cmp.Diff(p.Facts[name], f); diff != "" {
					t.Errorf("%s after %s:\n%s", name, first, diff)
				}
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestCancelledChangeChangesNothing(t *testing.T) {
	files := map[string]string{"a.py": "def f(): ...\n", "b.py": "import a\na.f()  #: call f\n"}
	p := python.Build(t, files)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Resolver.Change(ctx, []tree.Source{{Path: "a.py", Gone: true}}); !errors.Is(err, context.Canceled) {
		t.Fatalf("Change returned %v", err)
	}
	p.Change(t, tree.Source{Path: "b.py", Text: files["b.py"]})
	p.CheckMarkers(t, files)
}

func TestNamesakesFollowEdits(t *testing.T) {
	const use = "from svc.x import g as h\nh()  #: "
	p := python.Build(t, map[string]string{"tests/test_x.py": use + "nothing\n"})
	p.Change(t, tree.Source{Path: "backend/svc/x.py", Text: "def g(): ...\n"})
	p.CheckMarkers(t, map[string]string{"tests/test_x.py": use + "possible call g\n"})
	p.Change(t, tree.Source{Path: "backend/svc/x.py", Gone: true})
	p.CheckMarkers(t, map[string]string{"tests/test_x.py": use + "nothing\n"})
}

func TestRebindingFollowsEdits(t *testing.T) {
	const base = "class A:\n    def run(self): ...\nclass G:\n    impl = A()\n    def go(self):\n        self.impl.run()  #: value G.impl+, call A.run+"
	const subclass = "from base import G\nclass B:\n    def run(self): ...\nclass G2(G):\n    "
	p := python.Build(t, map[string]string{"base.py": base})
	for _, step := range []struct {
		edit tree.Source
		more string
	}{
		{tree.Source{Text: subclass + "impl = B()"}, ", possible call B.run+, possible value G2.impl+"},
		{tree.Source{Text: subclass + "other = B()"}, ""},
		{tree.Source{Text: subclass + "impl = B()"}, ", possible call B.run+, possible value G2.impl+"},
		{tree.Source{Gone: true}, ""},
	} {
		step.edit.Path = "sub.py"
		p.Change(t, step.edit)
		p.CheckMarkers(t, map[string]string{"base.py": base + step.more})
	}
}
