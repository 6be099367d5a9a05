package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/lookup"
	"graphside/internal/testenv"
	"graphside/internal/testenv/fakefacts"
	"graphside/internal/testenv/fixture"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A fakeBackend serves described files. Its loads take time on the test's fake clock.
type fakeBackend struct {
	t              *testing.T
	name, language string
	hasLive        bool
	// started is when it begins to say which projects it has.
	started time.Time

	mu       sync.Mutex
	projects map[graph.Project]*fakeProject
}

type fakeProject struct {
	files             []string
	generation, loads int
	loadTakes         time.Duration
	// checkErr fails each check, and loadErrs the next loads.
	checkErr error
	loadErrs []error
	loading  bool

	// resident has a load leave a session, whose updates take updateTakes and give the project's present files.
	resident         bool
	updateTakes      time.Duration
	updateErr        error
	reviewsFail      int
	duringReview     func()
	checks, sessions int
	updates          [][]string
	pendingChecks    int
}

type fakeSession struct {
	backend *fakeBackend
	project graph.Project
}

func (s fakeSession) Update(ctx context.Context, changed []string, to graph.Receiver) (graph.Summary, error) {
	f := s.backend.with(s.project, func(f *fakeProject) { f.updates = append(f.updates, changed) })
	select {
	case <-time.After(f.updateTakes):
	case <-ctx.Done():
		return graph.Summary{}, ctx.Err()
	}
	for _, facts := range fakefacts.Facts(s.backend.t, s.project.Root, f.files...) {
		_ = to.Add(facts)
	}
	return graph.Summary{Generation: fmt.Sprint(f.generation)}, f.updateErr
}

// Review fails as often as it is told to, and otherwise finds one line broken.
func (s fakeSession) Review(context.Context, []graph.Edit, bool) (r graph.Review, err error) {
	if f := s.backend.with(s.project, func(f *fakeProject) { f.reviewsFail-- }); f.reviewsFail >= 0 {
		return r, errors.New("it died")
	} else if f.duringReview != nil {
		f.duringReview()
	}
	r.After.Diagnostics = []graph.Diagnostic{{Place: graph.Place{File: "b.go", Line: 1}}}
	return r, nil
}

func (s fakeSession) Keep() bool { return true }
func (s fakeSession) Close()     { s.backend.with(s.project, func(f *fakeProject) { f.sessions-- }) }

// put adds a project, or gives it newer facts.
func (b *fakeBackend) put(root string, files ...string) graph.Project {
	p := graph.Project{Graph: b.name, Name: filepath.Base(root), Root: root, Language: b.language}
	fakefacts.Facts(b.t, root, files...)
	b.with(p, func(f *fakeProject) { f.files, f.generation = files, f.generation+1 })
	return p
}

func (b *fakeBackend) with(p graph.Project, change func(*fakeProject)) fakeProject {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.projects[p] == nil {
		b.projects[p] = &fakeProject{}
	}
	if change != nil {
		change(b.projects[p])
	}
	return *b.projects[p]
}

func (b *fakeBackend) Cover(_ context.Context, area graph.Area) (found []graph.Project, err error) {
	if time.Now().Before(b.started) {
		return nil, graph.NotYet("starting")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for p := range b.projects {
		holds := func(path string) bool { return area.Checkouts.Reaches(p.Root, path) }
		below := func(tree string) bool { return area.Checkouts.Reaches(tree, p.Root) }
		if slices.ContainsFunc(slices.Concat(area.Paths, area.HitDirs), holds) || slices.ContainsFunc(area.Trees, below) {
			found = append(found, p)
		}
	}
	if len(found) == 0 {
		return nil, &graph.Problem{Reason: graph.NotIndexed, Cause: b.name + " has no project there"}
	}
	return found, nil
}

func (b *fakeBackend) Rescan(ctx context.Context, _ graph.Area) {
	select {
	case <-time.After(time.Until(b.started)):
	case <-ctx.Done():
	}
}

func (b *fakeBackend) Check(_ context.Context, p graph.Project, _ []byte, suspects []string) (graph.Version, error) {
	f := b.with(p, func(f *fakeProject) { f.checks++ })
	v := graph.Version{Generation: fmt.Sprint(f.generation), Resident: f.resident, Pending: f.checks < f.pendingChecks, Fix: "reindex"}
	if f.resident {
		v.Current = suspects
	}
	return v, f.checkErr
}

func (b *fakeBackend) Load(ctx context.Context, p graph.Project, _ []byte, to graph.Receiver) (s graph.Summary, err error) {
	f := b.with(p, func(f *fakeProject) {
		if f.loads, f.loading = f.loads+1, true; len(f.loadErrs) > 0 {
			err, f.loadErrs = f.loadErrs[0], f.loadErrs[1:]
		}
	})
	defer b.with(p, func(f *fakeProject) { f.loading = false })
	to.Progress("loading")
	select {
	case <-time.After(f.loadTakes):
	case <-ctx.Done():
		return s, ctx.Err()
	}
	for _, facts := range fakefacts.Facts(b.t, p.Root, f.files...) {
		if err == nil {
			err = to.Add(facts)
		}
	}
	if s.Generation = fmt.Sprint(f.generation); f.resident && err == nil {
		s.Session = fakeSession{b, p}
		b.with(p, func(f *fakeProject) { f.sessions++ })
	}
	return s, err
}

func (b *fakeBackend) Live(p graph.Project) graph.Source {
	if !b.hasLive {
		return nil
	}
	return fakeLive{b, p}
}

func (b *fakeBackend) Has(p graph.Project) bool            { return graph.StampOf(p.Root).Exists() }
func (b *fakeBackend) Health(context.Context) graph.Health { return graph.Health{} }
func (b *fakeBackend) Close()                              {}

// A fakeLive answers from the backend's newest facts.
type fakeLive struct {
	backend *fakeBackend
	project graph.Project
}

func (l fakeLive) now() graph.Source {
	return fakefacts.Mirror(l.backend.t, l.project, l.backend.with(l.project, nil).files...)
}

func (l fakeLive) Match(ctx context.Context, f graph.Filter) (graph.Matches, error) {
	return l.now().Match(ctx, f)
}

func (l fakeLive) Gaps(ctx context.Context, files []string) ([]graph.Gap, error) {
	return l.now().Gaps(ctx, files)
}

func (l fakeLive) Callers(ctx context.Context, of graph.Symbol, depth int) ([]graph.Caller, error) {
	return l.now().Callers(ctx, of, depth)
}

func (l fakeLive) References(ctx context.Context, of graph.Symbol) ([]graph.Reference, error) {
	return l.now().References(ctx, of)
}

func (l fakeLive) Unresolved(ctx context.Context, of graph.Symbol) ([]graph.Place, error) {
	return l.now().Unresolved(ctx, of)
}

func (fakeLive) UsedBy(context.Context, string, int, int) ([]graph.Use, error) { return nil, nil }

// A rig is an engine on a fake clock, with a backend for Go alone and one with live answers.
type rig struct {
	*testing.T
	*Engine
	root           string
	exact, general *fakeBackend
}

func newRig(t *testing.T, root string, opts Options) *rig {
	r := &rig{T: t, root: root}
	r.exact = &fakeBackend{t: t, name: "exact", language: "Go", projects: map[graph.Project]*fakeProject{}}
	r.general = &fakeBackend{t: t, name: "general", hasLive: true, projects: map[graph.Project]*fakeProject{}}
	if opts.Backends, opts.Mirror = []graph.Backend{r.exact, r.general}, true; opts.MirrorBytes == 0 {
		opts.MirrorBytes = 1 << 30
	}
	r.Engine = New(opts)
	return r
}

func inRig(t *testing.T, opts Options, test func(r *rig)) {
	t.Helper()
	root := fixture.New(t, "")
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, root, opts)
		defer r.Close()
		test(r)
	})
}

func (r *rig) dir(name string) string { return filepath.Join(r.root, filepath.FromSlash(name)) }

func (r *rig) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (r *rig) search(pattern string, paths ...string) Request {
	return Request{Lookup: lookup.Lookup{Kind: lookup.Grep, Dir: r.root, Patterns: []string{pattern}, Paths: paths}, Limit: 8}
}

// expect checks an answer's source and its rows, with their paths from the rig's root.
func (r *rig) expect(req Request, want string) Answer {
	r.Helper()
	a, err := r.Find(r.Context(), req)
	rows := slices.Clone(a.Symbols)
	for i := range rows {
		rows[i].File, _ = checkout.Rel(r.root, filepath.Join(a.Root, rows[i].File))
	}
	got := a.Source + " " + fakefacts.Rows(rows)
	if err != nil {
		got = graph.AsProblem(err).Reason
	}
	if got != want {
		r.Errorf("%q in %q: got %q, want %q", req.Patterns, req.Paths, got, want)
	}
	return a
}

// waits returns how long a wait took, to the second.
func (r *rig) waits(patience Patience, paths ...string) (time.Duration, error) {
	began := time.Now()
	err := r.Wait(r.Context(), r.search("x", paths...), patience, func(string) {})
	return time.Since(began).Truncate(time.Second), err
}

func (r *rig) warm(paths ...string) {
	r.Helper()
	if _, err := r.waits(ForBest, paths...); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) holds(p graph.Project) bool {
	return slices.ContainsFunc(r.held(), func(t *tracker) bool { return t.project == p })
}
