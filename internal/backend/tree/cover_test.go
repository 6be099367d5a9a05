package tree_test

import (
	"path/filepath"
	"slices"
	"testing"

	"graphside/internal/backend/python"
	"graphside/internal/backend/tree"
	"graphside/internal/base/checkout"
	"graphside/internal/graph"
	"graphside/internal/testenv/fixture"
)

func TestCover(t *testing.T) {
	top := fixture.New(t, `-- repo/.git/HEAD --
-- repo/a/pyproject.toml --
-- repo/a/one.py --
-- repo/b/main.go --
-- repo/clone/.git/HEAD --
-- repo/clone/two.py --
-- other/.git/HEAD --
-- other/env/pyvenv.cfg --
-- other/env/lib/tool.py --
-- marked/setup.py --
-- marked/inner/pyproject.toml --
-- marked/inner/three.py --
-- loose/pkg/__init__.py --
-- loose/pkg/sub/four.py --
-- lib/site-packages/dep/setup.py --
`)
	for name, c := range map[string]struct {
		work, path, source string
		want               []string
	}{
		"a checkout is one project":      {"repo", "repo/b", "", []string{"repo"}},
		"a hit proves its project":       {"repo", "repo", "repo/a/one.py", []string{"repo"}},
		"hits in another language":       {"repo", "repo", "repo/b/main.go", nil},
		"a clone is its own":             {"repo", "repo", "repo/clone/two.py", []string{"repo/clone"}},
		"only a virtual environment":     {"other", "other", "", nil},
		"the outermost marker":           {"repo", "marked/inner", "", []string{"marked"}},
		"where the agent works":          {"loose", "loose/pkg/sub", "loose/pkg/sub/four.py", []string{"loose"}},
		"the package around that":        {"loose/pkg/sub", "loose/pkg/sub", "", []string{"loose/pkg"}},
		"stray files elsewhere":          {"repo", "loose", "loose/pkg/sub/four.py", nil},
		"a glance at a dependency":       {"repo", "lib/site-packages/dep", "", nil},
		"work in a dependency":           {"lib/site-packages/dep", "lib/site-packages/dep", "", []string{"lib/site-packages/dep"}},
		"a directory of separate things": {".", ".", "", []string{".", "marked", "repo"}},
	} {
		t.Run(name, func(t *testing.T) {
			work := filepath.Join(top, c.work)
			area := graph.Area{Paths: []string{filepath.Join(top, c.path)}, WorkDir: work, Dir: work, Checkouts: &checkout.Finder{}}
			if source := filepath.Join(top, c.source); c.source != "" {
				area.Sources, area.HitDirs = []string{source}, []string{filepath.Dir(source)}
			}
			b := tree.New(python.Language, nil)
			b.Rescan(t.Context(), area)
			projects, err := b.Cover(t.Context(), area)
			var got []string
			for _, p := range projects {
				rel, _ := checkout.Rel(top, p.Root)
				got = append(got, rel)
			}
			if slices.Sort(got); !slices.Equal(got, c.want) || (err == nil) != (len(got) > 0) {
				t.Errorf("got %q and %v, want %q", got, err, c.want)
			}
		})
	}
}
