package golang

import (
	"os"
	"path/filepath"
	"testing"

	"graphside/internal/backend/golang/fixture"
)

func TestRoot(t *testing.T) {
	dir := fixture.New(t, `
-- .git/HEAD --
-- docs/a.md --
-- work/go.work --
use ./member
-- work/docs/a.md --
-- work/member/go.mod --
-- work/member/pkg/a.go --
-- work/member/nested/go.mod --
-- work/member/clone/.git/HEAD --
`)
	cases := map[string]string{
		"docs": "", "work": "work", "work/docs": "work", "work/member/pkg": "work", "work/member/deleted": "work",
		"work/member/nested": "work/member/nested", "work/member/clone": "",
	}
	if os.Symlink(filepath.Join(dir, "work/member/pkg"), filepath.Join(dir, "link")) == nil {
		cases["link"] = "work"
	}
	for from, want := range cases {
		if got, ok := Root(filepath.Join(dir, from)); ok != (want != "") || ok && got != filepath.Join(dir, want) {
			t.Errorf("Root(%s) = %s, %t; want %q", from, got, ok, want)
		}
	}
}
