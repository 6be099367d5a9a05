package project

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCovering(t *testing.T) {
	projects := []Project{
		{Name: "new", Root: "/repo", Generation: "2026-02-01T00:00:00Z"}, {Name: "old", Root: "/repo", Generation: "2026-01-01T00:00:00Z"},
		{Name: "inner", Root: "/repo/lib/inner"}, {Name: "spaced", Root: "/my 中文 code"}, {Name: "windows", Root: `c:\repo`},
	}
	for path, want := range map[string]string{
		"/repo": "new", "/repo/a/b.go": "new", "/repo-two": "", "/": "", "/repo/lib/inner/x": "inner", "/repo/lib/innermost": "new",
		"/my 中文 code/src": "spaced", "C:/repo": "windows", `C:\Repo\src`: "windows", "D:/repo": "",
	} {
		if got, ok := Covering(projects, path); got.Name != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v; want %q", path, got.Name, ok, want)
		}
	}
}

func TestWorktreeIsAnotherCheckoutAndASubmoduleIsNot(t *testing.T) {
	root := t.TempDir()
	for dir, link := range map[string]string{"tree": "gitdir: /x/.git/worktrees/tree\n", "sub": "gitdir: ../.git/modules/sub\n"} {
		if err := os.Mkdir(filepath.Join(root, dir), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, dir, ".git"), []byte(link), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, ok := Covering([]Project{{Root: root}}, filepath.Join(root, dir, "a.go")); ok != (dir == "sub") {
			t.Errorf("%s: covered is %v", dir, ok)
		}
	}
	tree := filepath.Join(root, "tree")
	if _, ok := Covering([]Project{{Root: tree}}, filepath.Join(tree, "a.go")); !ok {
		t.Error("an indexed worktree is not covered")
	}
}
