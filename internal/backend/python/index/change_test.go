package index_test

import (
	"context"
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/backend/tree"
)

var edits = flag.Int("edits", 25, "the number of random edits to each archive")

// TestEditsMatchFreshBuild makes seeded edits, and compares the facts that are kept with those of a new resolver.
func TestEditsMatchFreshBuild(t *testing.T) {
	for name, original := range archives(t) {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			files := maps.Clone(original)
			paths := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(p string) bool { return !strings.HasPrefix(path.Ext(p), ".py") })
			p := build(t, files)
			for step := range *edits {
				edit := tree.Source{Path: paths[random.IntN(len(paths))]}
				text, exists := files[edit.Path]
				switch choice := random.IntN(10); {
				case !exists || choice < 2:
					edit.Text = original[edit.Path]
				case choice == 2:
					edit.Gone = true
				default:
					edit.Text = mutate(random, text)
				}
				if files[edit.Path] = edit.Text; edit.Gone {
					delete(files, edit.Path)
				}
				p.change(t, edit)
				if diff := cmp.Diff(build(t, files).facts, p.facts); diff != "" {
					t.Fatalf("step %d changed %s from\n%s\nto\n%s\n(-fresh +kept):\n%s", step, edit.Path, text, edit.Text, diff)
				}
			}
		})
	}
}

var (
	word    = regexp.MustCompile(`\w+`)
	comment = regexp.MustCompile(` *#.*`)
)

// mutate drops, copies or swaps lines, or puts one word in the place of another.
func mutate(random *rand.Rand, text string) string {
	text = comment.ReplaceAllString(text, "")
	lines, words := strings.Split(text, "\n"), word.FindAllStringIndex(text, -1)
	i, j := random.IntN(len(lines)), random.IntN(len(lines))
	switch choice := random.IntN(6); {
	case choice == 0 || len(words) == 0:
		lines = slices.Delete(lines, i, i+1)
	case choice == 1:
		lines = slices.Insert(lines, i, lines[j])
	case choice == 2:
		lines[i], lines[j] = lines[j], lines[i]
	default:
		old, other := words[random.IntN(len(words))], words[random.IntN(len(words))]
		return text[:old[0]] + text[other[0]:other[1]] + text[old[1]:]
	}
	return strings.Join(lines, "\n")
}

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
			got := build(t, files).change(t, tree.Source{Path: "lib.py", Text: strings.Replace(library, c.old, c.new, 1)})
			if slices.Sort(got); !slices.Equal(got, c.want) {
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
	p := build(t, files)
	for _, first := range slices.Sorted(maps.Keys(files)) {
		p.change(t, tree.Source{Path: first, Text: files[first]})
		for name := range files {
			err := p.resolver.Resolve(t.Context(), []string{name}, func(f tree.File) {
				if diff := cmp.Diff(p.facts[name], f); diff != "" {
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
	p := build(t, files)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.resolver.Change(ctx, []tree.Source{{Path: "a.py", Gone: true}}); !errors.Is(err, context.Canceled) {
		t.Fatalf("Change returned %v", err)
	}
	p.change(t, tree.Source{Path: "b.py", Text: files["b.py"]})
	checkMarkers(t, p, files)
}
