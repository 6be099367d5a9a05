package cbm

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"graphside/generated"
	"graphside/internal/backend/cbm/kept"
	"graphside/internal/base/checkout"
	"graphside/internal/base/config"
	"graphside/internal/graph"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fakegraph"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A rig is a git repository named shop on a scratch machine.
type rig struct {
	*testing.T
	*testenv.Env
	shop   graph.Project
	script fakegraph.Script
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, Env: testenv.New(t)}
	r.shop = graph.Project{Graph: Name, Name: "own-name", Root: r.repository("shop")}
	r.write("app.rb", "def run\n  save()\nend\n")
	r.write("lib.rb", "def save\nend\n\ndef keep\nend\n")
	return r
}

// newFakeRig has the shop on the fake server, where app.rb has changed.
func newFakeRig(t *testing.T) *rig {
	r := newRig(t)
	r.script.Projects = []fakegraph.Project{{
		Name: r.shop.Name, Root: r.shop.Root, Generation: "2026-01-02T03:04:05Z", Recorded: "2026-01-02T03:04:05Z", Mode: "fast",
		Coverage: map[string]fakegraph.Coverage{"app.rb": {Freshness: "metadata_changed"}, "new.rb": {Freshness: "not_tracked"}},
	}}
	r.UseFake(r.script)
	r.Adopt()
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) repository(name string) string {
	r.Env.Run("git", "init", "-q", name)
	r.Env.Run("git", "-C", name, "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-q", "--allow-empty", "-m", "first")
	return filepath.Join(r.Root, name)
}

func (r *rig) write(file, text string) {
	r.Helper()
	r.must(errors.Join(os.MkdirAll(filepath.Dir(r.shop.Abs(file)), 0o700), os.WriteFile(r.shop.Abs(file), []byte(text), 0o600)))
}

func (r *rig) setKept(keep bool) {
	r.Helper()
	_, err := kept.Set(r.Context(), r.shop.Abs(".git"), keep)
	r.must(err)
}

func (r *rig) open(setting config.Index) *Backend {
	b := New(Options{Index: func() config.Index { return setting }})
	r.Cleanup(b.Close)
	b.catalog.poller.Rush(r.Context())
	return b
}

func (r *rig) check(b *Backend, memo []byte, suspects ...string) graph.Version {
	r.Helper()
	v, err := b.Check(r.Context(), r.shop, memo, suspects)
	r.must(err)
	return v
}

// settle asks for as long as a reindex is pending, as the engine does.
func (r *rig) settle(b *Backend, memo []byte, suspects ...string) (v graph.Version) {
	r.Helper()
	r.Eventually("the reindex", func() bool {
		v = r.check(b, memo, suspects...)
		return !v.Pending
	})
	return v
}

func (r *rig) runs() []string { return r.Requests(generated.ToolIndexRepository) }

func area(workDir, path string) graph.Area {
	return graph.Area{Paths: []string{path}, WorkDir: workDir, Checkouts: &checkout.Finder{}}
}
