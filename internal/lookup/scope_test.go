package lookup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graphside/internal/testenv/fixture"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"
)

func within(root string) Locator {
	return func(abs string) (string, bool) {
		rel, err := filepath.Rel(root, abs)
		return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
	}
}

func TestScope(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "app", "[id]"), 0o700); err != nil {
		t.Fatal(err)
	}
	files := []string{"a.go", "app/[id]/page.ts", "app/i/page.ts", "jobs/r.py", "web/a.ts", "web/lib/b.ts", "web2/c.ts"}
	for _, test := range []struct {
		l    Lookup
		want string
	}{
		{Lookup{Kind: Glob, Paths: []string{"**/*.{go,py}"}}, "a.go jobs/r.py"},
		{Lookup{Kind: Glob, Paths: []string{"web/*.ts", "jobs/*.py"}}, "jobs/r.py web/a.ts"},
		{Lookup{Kind: Glob, Paths: []string{"*"}}, "a.go"},
		{Lookup{Kind: Glob, Paths: []string{"web"}}, "web/a.ts web/lib/b.ts"},
		{Lookup{Kind: Glob, Paths: []string{"app/[id]"}}, "app/[id]/page.ts"},
		{Lookup{Kind: Glob, Paths: []string{`app/\[id\]/*.ts`}}, "app/[id]/page.ts"},
		{Lookup{Kind: Glob, Paths: []string{`app/\[id\]`}}, "app/[id]/page.ts"},
		{Lookup{Kind: Glob, Paths: slices.Repeat([]string{"web"}, maxPaths+1)}, ""},
		{Lookup{Kind: Glob, Paths: []string{"web/{"}}, ""},
		{Lookup{Kind: Glob, Dir: "web", Paths: []string{"../jobs/*", "../../other/**"}}, "jobs/r.py"},
		{Lookup{Kind: Grep, Paths: []string{"web*"}}, "web/a.ts web/lib/b.ts web2/c.ts"},
		{Lookup{Kind: Grep, Dir: "web", Include: []string{"*.ts"}, Exclude: []string{"lib"}}, "web/a.ts"},
		{Lookup{Kind: Grep, Dir: "web", Include: []string{"lib/*.ts"}}, "web/lib/b.ts"},
	} {
		test.l.Dir = filepath.Join(root, test.l.Dir)
		scope := test.l.Scope(within(root))
		got := slices.DeleteFunc(slices.Clone(files), func(f string) bool { return !scope.Contains(f) })
		if strings.Join(got, " ") != test.want {
			t.Errorf("%+v: got %q, want %q", test.l, got, test.want)
		}
	}
}

func TestScopeAgreesWithDoublestar(t *testing.T) {
	path := func(t *rapid.T, names ...string) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(names), 1, 3).Draw(t, "path"), "/")
	}
	root := t.TempDir()
	fixture.Check(t, func(t *rapid.T) {
		pattern := path(t, "a", "b", "*", "**", "{a,b}", "?") + "/" + rapid.SampledFrom([]string{"*.go", "*.{go,ts}", "a.*", "*", "[ab].go"}).Draw(t, "name")
		scope := Lookup{Kind: Glob, Dir: root, Paths: []string{pattern}}.Scope(within(root))
		for range 20 {
			file := path(t, "a", "b", "ab") + rapid.SampledFrom([]string{".go", ".ts", ".py"}).Draw(t, "extension")
			want := doublestar.MatchUnvalidated(pattern, file)
			narrowed := strings.HasSuffix(file, scope.Suffix()) && strings.HasPrefix(file, scope.Prefixes()[0])
			if scope.Contains(file) != want || want && !narrowed {
				t.Fatalf("%s on %s: want %v", pattern, file, want)
			}
		}
	})
}
