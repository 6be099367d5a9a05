package conformance

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graphside/graphclient"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fixture"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A subject is a server that has indexed the sample repository.
type subject struct {
	*graphclient.Client
	name, root, project string
	// reindex returns once the server has taken in the edits so far.
	reindex func(t *testing.T)
}

func TestBuiltin(t *testing.T) {
	env := testenv.New(t)
	s := newSubject(t, env, "graphside-builtin")
	s.open(t, env, filepath.Join(testenv.Bin(t), "augment"), "graph-server", s.root)
	var generation string
	s.reindex = func(t *testing.T) {
		for ; ; time.Sleep(20 * time.Millisecond) {
			c, err := s.Coverage(t.Context(), graphclient.CoverageRequest{Project: s.project})
			var refusal *graphclient.ToolError
			if err != nil && (!errors.As(err, &refusal) || refusal.Status != "indexing") {
				t.Fatal(err)
			}
			if err == nil && !c.Pending && c.Generation != generation {
				generation = c.Generation
				return
			}
		}
	}
	s.reindex(t)
	s.conform(t)
}

func TestCBM(t *testing.T) {
	env := testenv.New(t)
	cbm := env.UseCBM()
	s := newSubject(t, env, "codebase-memory-mcp")
	s.reindex = func(*testing.T) {
		time.Sleep(time.Second) // Its generation is a time in whole seconds.
		env.Index(s.root)
	}
	env.Index(s.root)
	s.open(t, env, cbm)
	s.conform(t)
}

// newSubject adds to the sample what it lacks in Go: a broken file, an ignored one, and a shared name.
func newSubject(t *testing.T, env *testenv.Env, name string) *subject {
	root := env.Sample()
	for file, text := range map[string]string{
		"audit/broken.go":  "package audit\n\nfunc intact() {}\n\nfunc damaged() {\n\tintact(,)\n}\n",
		"scratch/draft.go": "package scratch\n",
		"east/east.go":     "package east\n\nfunc Twin() {}\n",
		"west/west.go":     "package west\n\nfunc Twin() {}\n",
	} {
		fixture.Write(t, filepath.Join(root, file), text)
	}
	return &subject{name: name, root: root, project: filepath.Base(root)}
}

func (s *subject) open(t *testing.T, env *testenv.Env, command string, args ...string) {
	s.Client = graphclient.Open(graphclient.Options{Command: command, Args: args, Env: env.Vars})
	t.Cleanup(func() { s.Close() })
	if err := s.Ready(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func (s *subject) conform(t *testing.T) {
	t.Run("session", s.session)
	t.Run("search", s.search)
	t.Run("pages", s.pages)
	t.Run("trace", s.trace)
	t.Run("query", s.query)
	t.Run("coverage", s.coverage)
	t.Run("edits", s.edits) // last, since it changes the repository
}

// must takes a call's results, and then fails the test on its error.
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got)\n%s", what, diff)
	}
}

func refused(t *testing.T, what string, err error) {
	t.Helper()
	if refusal := new(graphclient.ToolError); !errors.As(err, &refusal) {
		t.Errorf("%s: got %v, want the server's refusal", what, err)
	}
}
