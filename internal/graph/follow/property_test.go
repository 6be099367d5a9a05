package follow

import (
	"bytes"
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"graphside/internal/backend/golang/index"
	"graphside/internal/backend/golang/modules"
	"graphside/internal/backend/survey"
	"graphside/internal/base/watch"
	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
	"graphside/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var seeds = flag.Uint64("seeds", 8, "how many histories TestRandomHistories plays")

// A rig follows a repository as the engine does, with the Go backend in this process.
type rig struct {
	*repository
	project   graph.Project
	toolchain modules.Toolchain
	index     *index.Index
	follower  *Follower
}

// Each history edits, renames, deletes, stashes and checks out. Half are watched, and half swept.
func TestRandomHistories(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := &rig{repository: newRepository(t, rand.New(rand.NewPCG(seed, 0)))}
			r.project = graph.Project{Root: r.root, Language: "Go"}
			var err error
			if r.toolchain, err = modules.FindToolchain(t.Context(), r.root); err != nil {
				t.Fatal(err)
			}
			var watcher *watch.Watcher
			if seed%2 == 0 {
				watcher = watch.New()
			}
			defer watcher.Close()
			r.follower = New(r.project, watcher, func() {})
			defer r.follower.Close()
			var m *mirror.Mirror
			r.index, m = r.build()
			r.follower.Rebase(m)
			r.follower.Look(func(bool) {})
			for range 60 {
				r.step()
			}
		})
	}
}

func (r *rig) step() {
	for range 1 + r.IntN(2) {
		r.change()
	}
	built, fresh := r.build()
	reshaped := false
	r.follower.notes.nextSweep = time.Time{} // on a busy machine, the last sweep may have earned a rest
	r.follower.Look(func(shape bool) { reshaped = shape })
	r.checkNothingIsFalse(fresh)
	if r.IntN(4) == 0 && !reshaped {
		return // the backend lags behind, so that changes pile up
	}
	// The backend's Check finds what has changed in a dependency, such as an ignored package.
	reshaped = reshaped || r.index.Inputs().Changed()
	r.resolve(reshaped, fresh)
	if r.IntN(8) == 0 {
		if _, err := r.follower.Fold(r.Context()); err != nil {
			r.Fatal(err)
		}
	}
	r.checkEquals(fresh)
	sameGeneration := func() bool {
		return built.Tree().Shape == r.index.Tree().Shape && maps.Equal(built.Inputs(), r.index.Inputs())
	}
	if r.resolve(!sameGeneration(), fresh); !sameGeneration() {
		r.fail("a look at the whole tree leaves another generation than a fresh build's")
	}
}

// resolve lets the backend catch up, with a look at the whole tree if that is reshaped.
func (r *rig) resolve(reshaped bool, fresh *mirror.Mirror) {
	for v := r.follower.View(); len(v.Due) > 0 || v.Pending || reshaped; v = r.follower.View() {
		var files []graph.Facts
		if err := r.index.Update(r.Context(), v.Due, graph.Receiver{Add: func(f graph.Facts) error {
			files = append(files, f)
			return nil
		}}); err != nil {
			r.Fatal(err)
		}
		r.follower.Resolve(v, files, r.summary(r.index))
		r.follower.Look(func(bool) {})
		r.checkNothingIsFalse(fresh)
		reshaped = reshaped && len(v.Due) > 0
	}
}

func (r *rig) summary(ix *index.Index) graph.Summary {
	return graph.Summary{Exact: true, LeftOut: ix.Tree().LeftOut, Pending: ix.Pending()}
}

func (r *rig) build() (ix *index.Index, m *mirror.Mirror) {
	tree, err := survey.Walk(modules.Filter(r.root), modules.Limits)
	if err == nil {
		m, err = mirror.Build(r.Context(), r.project, nil, func(to graph.Receiver) (s graph.Summary, err error) {
			if ix, err = index.Build(r.Context(), tree, r.toolchain, to); err != nil {
				return s, err
			}
			return r.summary(ix), nil
		})
	}
	if err != nil {
		r.Fatal(err)
	}
	return ix, m
}

// everything returns all the symbols, each with all its callers.
func (r *rig) everything(src graph.Source) []graph.Symbol {
	all, err := src.Match(r.Context(), graph.Filter{Limit: math.MaxInt})
	for i := 0; err == nil && i < len(all.Top); i++ {
		all.Top[i].Callers, err = src.Callers(r.Context(), all.Top[i], 2)
		all.Top[i].Handle = ""
		for j := range all.Top[i].Callers {
			all.Top[i].Callers[j].Handle, all.Top[i].Callers[j].Calls = "", nil
		}
	}
	if err != nil {
		r.Fatal(err)
	}
	return all.Top
}

func (r *rig) checkEquals(fresh *mirror.Mirror) {
	answers := func(src graph.Source) []any {
		gaps, err := src.Gaps(r.Context(), r.files())
		return []any{r.everything(src), gaps, err}
	}
	if want, got := answers(fresh), answers(r.follower.View()); fmt.Sprint(want) != fmt.Sprint(got) {
		r.fail("(-fresh +followed)\n%s", cmp.Diff(want, got, cmpopts.EquateEmpty()))
	}
}

// checkNothingIsFalse holds each row and caller that has no mark to the text, and to the
// compiler's view of it where the file parses and is built.
func (r *rig) checkNothingIsFalse(fresh *mirror.Mirror) {
	truth := r.everything(fresh)
	judged := func(file string) bool {
		_, err := parser.ParseFile(token.NewFileSet(), "", r.read(file), 0)
		return err == nil && fresh.Over(mirror.Layer{}).Holds(file)
	}
	holds := func(file string, line int, name string) bool {
		lines := graph.SplitLines([]byte(r.read(file)))
		return line >= 1 && line <= len(lines) && bytes.Contains(lines[line-1], []byte(name))
	}
	defines := func(file, owner, name string, at func(graph.Symbol) bool) bool {
		return !judged(file) || slices.ContainsFunc(truth, func(s graph.Symbol) bool { return s.File == file && s.Owner == owner && s.Name == name && at(s) })
	}
	for _, s := range r.everything(r.follower.View()) {
		if !s.Stale && (!holds(s.File, s.Start, s.Name) || !defines(s.File, s.Owner, s.Name, func(t graph.Symbol) bool { return t.Start == s.Start && t.End == s.End })) {
			r.fail("a false row: %+v\n%s", s, r.read(s.File))
		}
		for _, c := range s.Callers {
			around := func(t graph.Symbol) bool { return t.Start <= c.Line && c.Line <= t.End }
			names := c.Kind == graph.Implements.String() || holds(c.File, c.Line, s.Name) // Go implements an interface without naming it
			if c.Hop == 1 && c.Sure && !c.Stale && (!names || !strings.HasSuffix(c.Name, ".go") && !defines(c.File, c.Owner, c.Name, around)) {
				r.fail("a false caller of %s: %+v\n%s", s.Name, c, r.read(c.File))
			}
		}
	}
}
