package suite_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"graphside/internal/graph"
	"graphside/internal/graph/suite"
	"graphside/internal/testenv/fakefacts"
	"graphside/internal/testenv/fixture"
)

func TestGo(t *testing.T) {
	a := archive(t, "go.txtar")
	p := goProject(t, a)
	p.checkCases(t, a)
	if _, blind := p.reaching(t, "serve"); len(blind) != 1 || !strings.Contains(blind[0], "main in tool/main.go") {
		t.Errorf("blind spots: %q", blind)
	}
}

func TestPython(t *testing.T) {
	a := archive(t, "python.txtar")
	p := pythonProject(t, a)
	p.checkCases(t, a)
	if _, blind := p.reaching(t, "Cart.total"); len(blind) != 1 || !strings.Contains(blind[0], "shop.py:16") {
		t.Errorf("blind spots: %q", blind)
	}
	if _, blind := p.reaching(t, "load"); len(blind) != 1 || !strings.Contains(blind[0], "top-level code in settings.py") {
		t.Errorf("blind spots: %q", blind)
	}
}

// The compiler of TypeScript is in another module, so the facts are taken from the text.
func TestScript(t *testing.T) {
	a, ids := archive(t, "script.txtar"), map[string]graph.ID{}
	call := regexp.MustCompile(`(function )?(\w+)\(`)
	build(t, fixture.New(t, string(txtar.Format(a))), func(to graph.Receiver) (err error) {
		for _, file := range a.Files {
			f := graph.Facts{Path: file.Name, Defs: []graph.Def{graph.TopLevel(file.Name)}}
			for i, line := range strings.Split(string(file.Data), "\n") {
				for _, m := range call.FindAllStringSubmatch(line, -1) {
					if at, name := int32(i+1), m[2]; m[1] != "" {
						ids[name] = graph.ID(len(ids) + 1)
						f.Defs = append(f.Defs, graph.Def{ID: ids[name], Name: name, Label: graph.LabelFunction, Start: at, End: at})
					} else if ids[name] != 0 {
						f.Refs = append(f.Refs, graph.Ref{To: ids[name], Line: at, Certainty: graph.Sure})
					}
				}
			}
			err = errors.Join(err, to.Add(f))
		}
		return err
	}).checkCases(t, a)
}

func fakeProject(t testing.TB, descriptions ...string) project {
	root := t.TempDir()
	return project{root, fakefacts.Mirror(t, graph.Project{Root: root}, descriptions...)}
}

func TestNearestFirst(t *testing.T) {
	p := fakeProject(t, "lib.rs: save load>save>sync sync>load print", "tests/all.rs: far>sync near>load>print edited>save apart")
	got, blind := p.reaching(t, "save", "print", "edited")
	want := []suite.Test{
		{Name: "edited", File: "tests/all.rs", Line: 21, Through: "edited"},
		{Name: "near", File: "tests/all.rs", Line: 11, Hop: 1, Through: "print"},
		{Name: "far", File: "tests/all.rs", Line: 1, Hop: 3, Through: "save"},
	}
	if diff := cmp.Diff(want, got); diff != "" || blind != nil {
		t.Errorf("blind spots %q, tests (-want +got):\n%s", blind, diff)
	}
	if commands := suite.Commands(p.root, p.root, got); commands != nil {
		t.Errorf("commands without a known runner: %q", commands)
	}
}

func TestEndedContext(t *testing.T) {
	p := fakeProject(t, "a.go: Save", "a_test.go: TestSave>Save")
	late, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	if _, blind, err := suite.Reaching(late, p.src, p.question(t, "Save")); err != nil || len(blind) != 1 {
		t.Errorf("past the deadline: %q, %v", blind, err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := suite.Reaching(cancelled, p.src, p.question(t, "Save")); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

// BenchmarkReaching walks 30,000 definitions that all lead to the change. A sixth of them are tests.
func BenchmarkReaching(b *testing.B) {
	const files, perFile = 1200, 25
	var descriptions []string
	random := rand.New(rand.NewPCG(1, 1))
	for i := range files {
		name, prefix := "a.go:", "f"
		if i >= files*5/6 {
			name, prefix = "a_test.go:", "Test"
		}
		description := fmt.Sprintf("p%d/%s", i, name)
		for n := i * perFile; n < (i+1)*perFile; n++ {
			description += fmt.Sprintf(" %s%d", prefix, n)
			for range 6 {
				description += fmt.Sprintf(">f%d", random.IntN(max(1, min(n, files*5/6*perFile))))
			}
		}
		descriptions = append(descriptions, description)
	}
	p := fakeProject(b, descriptions...)
	for b.Loop() {
		p.reaching(b, "f0")
	}
}
