package golang

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/testenv/fixture"
)

const trees = `
-- mono/.git/HEAD --
-- mono/.gitignore --
scratch/
-- mono/docs/a.md --
-- mono/go/api/go.mod --
-- mono/go/api/testdata/case/go.mod --
-- mono/go/jobs/go.mod --
-- mono/scratch/go.mod --
-- mono/clone/.git/HEAD --
-- mono/clone/go.mod --
-- single/.git/HEAD --
-- single/backend/go.mod --
-- single/backend/vendored/.git/HEAD --
-- loose/api/go.mod --
-- loose/api/lib/go.mod --
-- loose/jobs/go.mod --
-- work/go.work --
use ./member
-- work/docs/a.md --
-- work/member/.git/HEAD --
-- work/member/go.mod --
-- work/stranger/.git/HEAD --
-- work/stranger/go.mod --
-- mono/go/third/foo@v1.2.3/go.mod --
-- forked/.git/HEAD --
-- forked/go.mod --
replace example.com/in => ./in/v2
-- forked/in/.git/HEAD --
-- forked/in/v2/go.mod --
-- clones/x/.git/HEAD --
-- clones/x/go.mod --
-- clones/y/.git/HEAD --
-- clones/y/go/go.mod --
-- goroot/.git/HEAD --
-- goroot/misc/go.mod --
-- goroot/src/go.mod --
-- goroot/src/builtin/builtin.go --
-- goroot/src/cmd/go.mod --
`

// roots describes an area as "PATH", "PATH hit DIR" or "PATH tree DIR", and returns its projects.
func roots(t *testing.T, b *Backend, dir, described string) string {
	t.Helper()
	words := strings.Fields(described)
	area := graph.Area{Paths: []string{filepath.Join(dir, words[0])}, WorkDir: filepath.Join(dir, words[0]), Checkouts: &checkout.Finder{}}
	if len(words) > 1 {
		*map[string]*[]string{"hit": &area.HitDirs, "tree": &area.Trees}[words[1]] = []string{filepath.Join(dir, words[2])}
	}
	b.Rescan(t.Context(), area)
	projects, err := b.Cover(t.Context(), area)
	if (err == nil) != (len(projects) > 0) {
		t.Errorf("%s: got %v and %v", described, projects, err)
	}
	var found []string
	for _, p := range projects {
		rel, _ := checkout.Rel(dir, p.Root)
		found = append(found, rel)
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func TestCover(t *testing.T) {
	dir, b := fixture.New(t, trees), New(nil)
	for area, want := range map[string]string{
		"mono/go/api": "mono/go", "mono/go/jobs/deleted": "mono/go", "mono/docs": "",
		"mono hit mono/go/jobs": "mono/go", "mono tree mono": "mono/go",

		// What the checkout's graph leaves out is a project only for a search that names it.
		"mono/go/api/testdata/case": "mono/go/api/testdata/case", "mono hit mono/go/api/testdata/case": "",
		"mono/scratch": "mono/scratch", "mono hit mono/scratch": "",
		"mono hit mono/clone": "mono/clone",

		"single tree single": "single/backend", "single/backend/vendored": "",
		"loose tree loose": "loose/api loose/jobs", "loose/api/lib": "loose/api",
		"work/docs": "work", "work/member": "work", "work/stranger": "work/stranger",
		"forked/in/v2": "forked", "clones tree clones": "clones/x clones/y/go",
		"goroot/src/cmd": "goroot/src", "goroot/misc": "goroot/misc",
	} {
		if got := roots(t, b, dir, area); got != want {
			t.Errorf("%s: got %q, want %q", area, got, want)
		}
	}
}

func TestModulesThatAreTooLargeTogetherAreTakenApart(t *testing.T) {
	dir, b := fixture.New(t, trees), New(nil)
	_ = b.noteSize(filepath.Join(dir, "mono", "go"), 0, graph.ErrTooLarge)
	_ = b.noteSize(filepath.Join(dir, "loose", "api"), 0, graph.ErrTooLarge)
	for area, want := range map[string]string{
		"mono/go/api": "mono/go/api", "mono tree mono": "mono/go/api mono/go/jobs",
		"loose/api/lib": "loose/api/lib", "loose/api tree loose/api": "loose/api loose/api/lib",
	} {
		if got := roots(t, b, dir, area); got != want {
			t.Errorf("%s: got %q, want %q", area, got, want)
		}
	}
	if notes := b.Health(t.Context()).Notes; len(notes) != 2 {
		t.Errorf("status would say %q", notes)
	}
	_ = b.noteSize(filepath.Join(dir, "mono", "go"), 1000, graph.ErrTooLarge)
	if got := roots(t, b, dir, "mono/go/api"); got != "mono/go" {
		t.Errorf("once it has shrunk: got %q", got)
	}
}

func TestAStrayManifestInTheHomeDirectoryTakesNoModule(t *testing.T) {
	dir := fixture.New(t, "-- go.mod --\n-- .git/HEAD --\n-- src/shop/go.mod --\n")
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	if got := roots(t, New(nil), dir, "src/shop"); got != "src/shop" {
		t.Errorf("got %q", got)
	}
}
