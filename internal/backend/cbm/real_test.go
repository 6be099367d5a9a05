package cbm

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"graphside/graphclient"
	"graphside/internal/base/config"
	"graphside/internal/graph"
)

// newRealRig keeps the shop, which real CBM has indexed under a name and a mode of its own.
func newRealRig(t *testing.T) (*rig, *Backend) {
	r := newRig(t)
	c := graphclient.Open(graphclient.Options{Command: r.UseCBM(), Env: r.Vars})
	defer c.Close()
	r.must(c.Ready(t.Context()))
	_, err := c.Index(t.Context(), graphclient.IndexRequest{Root: r.shop.Root, Name: r.shop.Name, Mode: "fast"})
	r.must(err)
	r.Adopt()
	r.setKept(true)
	return r, r.open(config.Asked)
}

// load returns a summary, and says of app.rb whether it is as indexed and what it calls.
func (r *rig) load(b *Backend, memo []byte) (s graph.Summary, app string) {
	r.Helper()
	var facts graph.Facts
	names := map[graph.ID]string{}
	s, err := b.Load(r.Context(), r.shop, memo, graph.Receiver{Progress: func(string) {}, Add: func(f graph.Facts) error {
		for _, d := range f.Defs {
			names[d.ID] = d.Name
		}
		if f.Path == "app.rb" {
			facts = f
		}
		return nil
	}})
	r.must(err)
	if app = "outdated"; facts.Stamp == graph.StampOf(r.shop.Abs("app.rb")) {
		app = "current"
	}
	for _, ref := range facts.Refs {
		app += " " + names[ref.To]
	}
	return s, app
}

func TestRealCBMIsKeptFresh(t *testing.T) {
	r, b := newRealRig(t)
	s, _ := r.load(b, nil)
	rewrite := func(callee string, shift time.Duration) {
		was := graph.StampOf(r.shop.Abs("app.rb"))
		r.write("app.rb", "def run\n  "+callee+"()\nend\n")
		r.must(os.Chtimes(r.shop.Abs("app.rb"), time.Time{}, time.Unix(0, was.Modified).Add(shift)))
	}
	for _, step := range []struct {
		name          string
		change        func()
		before, after string
	}{
		{"a body edit", func() { rewrite("keep", time.Second) }, "outdated save", "current keep"},
		{"an edit that keeps size and time", func() { rewrite("save", 0) }, "outdated keep", "current save"},
		{"a touch", func() { rewrite("save", time.Second) }, "current save", ""},
		{"a touch, with the memo lost", func() { rewrite("save", time.Second); s.Memo = nil }, "outdated save", "current save"},
	} {
		var got string
		step.change()
		if s, got = r.load(b, s.Memo); got != step.before {
			t.Errorf("%s: got %q, want %q", step.name, got, step.before)
		}
		if step.after == "" {
			continue
		}
		old, v := s.Generation, r.settle(b, s.Memo, "app.rb")
		if s, got = r.load(b, s.Memo); got != step.after || v.Generation == old || v.Generation != s.Generation {
			t.Errorf("%s: got %q, want %q; %s became %+v", step.name, got, step.after, old, v)
		}
	}
	projects, err := b.session.Projects(t.Context())
	r.must(err)
	index, err := b.session.Coverage(t.Context(), graphclient.CoverageRequest{Project: r.shop.Name})
	r.must(err)
	if files := r.Env.Run("git", "-C", "shop", "status", "--porcelain", "--ignored"); len(projects) != 1 || index.Mode != "fast" || files != "?? app.rb\n?? lib.rb\n" {
		t.Errorf("got %+v in mode %s, and\n%s", projects, index.Mode, files)
	}
}

func TestClosingEndsARealReindex(t *testing.T) {
	r, b := newRealRig(t)
	if len(r.Processes()) == 0 {
		t.Skip("needs /proc, to see CBM's worker")
	}
	// Another client keeps the daemon alive, as a harness would.
	other := r.open(config.Never)
	before := r.check(other, nil)
	for i := range 3000 {
		r.write(fmt.Sprintf("many/%d.rb", i), strings.Repeat(fmt.Sprintf("def f%d\n  save()\nend\n", i), 40))
	}
	working := func() bool {
		for _, command := range r.Processes() {
			if slices.Contains(strings.Fields(command), "--index-worker") {
				return true
			}
		}
		return false
	}
	r.check(b, nil, "many/0.rb")
	r.Eventually("CBM's worker", working)
	b.Close()
	r.Eventually("the worker's end", func() bool { return !working() })
	if after := r.check(other, nil); after.Generation != before.Generation {
		t.Error("the reindex went on to its end")
	}
}
