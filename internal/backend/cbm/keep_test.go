package cbm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"graphside/generated"
	"graphside/internal/backend/cbm/lastrun"
	"graphside/internal/base/config"
	"graphside/internal/base/paths"
	"graphside/internal/graph"
	"graphside/internal/testenv/fakegraph"
)

func TestCheckNoticesEachKindOfReindex(t *testing.T) {
	r := newFakeRig(t)
	b, p := r.open(config.Asked), &r.script.Projects[0]
	seen := map[string]bool{}
	for i, reindex := range []func(){
		func() {},
		func() { p.Recorded = "2026-01-02T03:04:09Z" },
		func() { p.Store = "u1g2" },
		func() { p.Generation = p.Recorded },
		func() { _, err := Index(t.Context(), found, r.shop.Root, func(string) {}); r.must(err) },
	} {
		reindex()
		r.UseFake(r.script)
		got := r.check(b, nil).Generation
		if _, err := time.Parse(time.RFC3339, got); err != nil || seen[got] || r.check(b, nil).Generation != got {
			t.Errorf("step %d gives %s after %v: %v", i, got, seen, err)
		}
		seen[got] = true
	}
}

func TestCheckMakesOneCallForAnyNumberOfSuspects(t *testing.T) {
	r := newFakeRig(t)
	var suspects []string
	for i := range 5000 {
		suspects = append(suspects, fmt.Sprintf("%04d.rb", i))
	}
	v := r.check(r.open(config.Asked), nil, suspects...)
	if calls := len(r.Requests(generated.ToolCheckIndexCoverage)); calls != 1 || len(v.Current) != maxAsked || slices.Max(v.Current) < "4900" {
		t.Errorf("%d calls, for %q", calls, v.Current)
	}
}

func TestOnlyAKeptProjectIsReindexed(t *testing.T) {
	for _, c := range []struct {
		setting               config.Index
		named, workedIn, want bool
	}{
		{config.Never, true, true, false}, {config.Asked, false, true, false}, {config.Asked, true, false, true},
		{config.Always, false, false, false}, {config.Always, false, true, true}, {config.Always, true, false, true},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			r := newFakeRig(t)
			r.setKept(c.named)
			b, workDir := r.open(c.setting), r.Home
			if c.workedIn {
				workDir = r.shop.Root
			}
			_, err := b.Cover(t.Context(), area(workDir, r.shop.Root))
			r.must(err)
			if v := r.check(b, nil, "lib.rb"); v.Pending {
				t.Errorf("for a file that CBM holds: %+v", v)
			}
			if v := r.check(b, nil, "app.rb"); v.Pending != c.want || strings.Contains(v.Fix, "augment index") == c.want {
				t.Errorf("got %+v", v)
			}
		})
	}
}

func TestSidecarsShareOneReindexUnderTheProjectsOwnNameAndMode(t *testing.T) {
	r := newFakeRig(t)
	r.setKept(true)
	r.write("new.rb", "")
	suspects := []string{"app.rb", "new.rb"}
	one, other := r.open(config.Asked), r.open(config.Asked)
	unlock, err := lockIndexing(t.Context(), func(string) {})
	r.must(err)
	before := r.check(one, nil, suspects...)
	r.check(other, nil, suspects...)
	unlock()
	r.settle(one, nil, suspects...)
	// The server still calls app.rb changed, and never takes new.rb.
	after := r.settle(other, nil, suspects...)
	runs := r.runs()
	if len(runs) != 1 || !strings.Contains(runs[0], `"mode":"fast","name":"own-name"`) || strings.Contains(runs[0], "async") {
		t.Errorf("got %q", runs)
	}
	if before.Generation == after.Generation || before.Current != nil || !slices.Equal(after.Current, suspects[:1]) {
		t.Errorf("got %+v after %+v", after, before)
	}
}

func TestForgettingEndsWhatWasPending(t *testing.T) {
	r := newFakeRig(t)
	r.setKept(true)
	b := r.open(config.Asked)
	unlock, err := lockIndexing(t.Context(), func(string) {})
	r.must(err)
	r.check(b, nil, "app.rb")
	r.setKept(false)
	unlock()
	if v := r.settle(b, nil, "app.rb"); v.Fix == "" || r.runs() != nil {
		t.Errorf("got %+v and %q", v, r.runs())
	}
}

func TestFirstIndexIsOnlyOfTheAgentsOwnCheckout(t *testing.T) {
	r := newFakeRig(t)
	bank, library := r.repository("bank"), r.repository("library")
	r.repository("home")
	b := r.open(config.Always)
	for _, a := range []graph.Area{area(r.Home, r.Home), area(r.Root, library), area(bank, library)} {
		b.Rescan(t.Context(), a)
		if _, err := b.Cover(t.Context(), a); err == nil || graph.AsProblem(err).Reason != graph.NotIndexed || !strings.Contains(err.Error(), "augment index") {
			t.Errorf("%s: got %v", a.Paths, err)
		}
	}
	if got, err := b.Cover(t.Context(), area(bank, bank)); len(got) != 1 || len(r.runs()) != 1 {
		t.Errorf("got %v, %v after %q", got, err, r.runs())
	}
}

func TestAWorktreeOfAKeptRepositoryIsIndexed(t *testing.T) {
	r := newFakeRig(t)
	r.setKept(true)
	tree := r.shop.Abs(".claude/worktrees/tree")
	r.Env.Run("git", "-C", "shop", "worktree", "add", "-q", tree)
	b := r.open(config.Asked)
	if _, err := b.Cover(t.Context(), area(tree, tree)); err == nil || graph.AsProblem(err).Reason != graph.Starting {
		t.Errorf("got %v", err)
	}
	r.Eventually("the worktree's project", func() bool {
		got, _ := b.Cover(t.Context(), area(tree, tree))
		return len(got) == 1 && got[0].Root == tree
	})
}

func TestANewProjectIsCoveredAtTheNextSearch(t *testing.T) {
	r := newFakeRig(t)
	bank, b := r.repository("bank"), r.open(config.Asked)
	_, err := Index(t.Context(), found, bank, func(string) {})
	r.must(err)
	if got, err := b.Cover(t.Context(), area(bank, bank)); len(got) != 1 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestHealthShowsAFailedReindexUntilOneSucceeds(t *testing.T) {
	r := newFakeRig(t)
	r.setKept(true)
	r.script.Replies = map[string]json.RawMessage{generated.ToolIndexRepository: []byte(`{"isError":true,"structuredContent":{"status":"error","hint":"disk full"}}`)}
	r.UseFake(r.script)
	b := r.open(config.Asked)
	r.check(b, nil, "app.rb")
	r.Eventually("the failure", func() bool { return b.Health(t.Context()).Problems != nil })
	if p := b.Health(t.Context()).Problems[0]; !strings.HasSuffix(p.Cause, ": disk full") || r.check(b, nil, "app.rb").Fix != p.Fix {
		t.Errorf("got %+v", p)
	}

	r.script.Replies = nil
	r.UseFake(r.script)
	_, err := Index(t.Context(), found, r.shop.Root, func(string) {})
	r.must(err)
	if got := b.Health(t.Context()).Problems; got != nil {
		t.Errorf("got %+v", got)
	}
	r.must(os.WriteFile(paths.Kept(), []byte("{"), 0o600))
	if got := b.Health(t.Context()).Problems; len(got) != 1 || !strings.Contains(got[0].Cause, "is damaged") {
		t.Errorf("got %+v", got)
	}
}

func TestClosingEndsARunningReindex(t *testing.T) {
	r := newFakeRig(t)
	r.setKept(true)
	r.script.On, r.script.Fault = generated.ToolIndexRepository, fakegraph.Hang
	r.UseFake(r.script)
	b := r.open(config.Asked)
	r.check(b, nil, "app.rb")
	r.Eventually("the reindex", func() bool { return r.runs() != nil })

	// The hooks' session stays free, and a command waits for its turn.
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	if _, err := Index(ctx, found, r.shop.Root, func(string) { giveUp() }); !errors.Is(err, context.Canceled) || len(r.runs()) != 1 || !r.check(b, nil).Pending {
		t.Errorf("got %v after %q", err, r.runs())
	}
	b.Close()
	for _, command := range r.Processes() {
		if strings.Contains(command, "fakegraph") {
			t.Errorf("%s is left", command)
		}
	}
	if run := lastrun.Read(r.shop.Root); run != (lastrun.Run{}) {
		t.Errorf("it counts as %+v", run)
	}
}

func TestIndexWritesNothingIntoARepository(t *testing.T) {
	r := newFakeRig(t)
	r.write(sharedIndex, "x")
	if _, err := Index(t.Context(), found, r.shop.Root, func(string) {}); err == nil || !strings.Contains(err.Error(), sharedIndex) || r.runs() != nil {
		t.Errorf("got %v after %q", err, r.runs())
	}
}

func TestANewProjectNeverTakesAnothersName(t *testing.T) {
	root := filepath.FromSlash("/src/a/b")
	for taken, wantOwn := range map[graph.Project]bool{
		{Name: "src-a-b", Root: "/src/a-b"}: true, {Name: "src-a-b", Root: "/moved"}: true, {Name: "src-a-c", Root: "/src/a/c"}: false,
	} {
		if got := newName(root, []graph.Project{taken}); (got != "") != wantOwn {
			t.Errorf("beside %+v: got %q", taken, got)
		}
	}
}
