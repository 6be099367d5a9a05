package checkout

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRel(t *testing.T) {
	for _, c := range []struct{ root, path, want string }{
		{"/repo", "/repo", "."}, {"/repo", "/repo/a/b.go", "a/b.go"}, {"/repo", "/repo-two", ""}, {"/repo", "/", ""}, {"/", "/a", "a"},
		{"/my 中文 code", "/my 中文 code/src", "src"}, {`c:\repo`, "C:/repo", "."}, {`c:\repo`, `C:\Repo\src`, "src"}, {`c:\repo`, "D:/repo", ""},
	} {
		if got, inside := Rel(c.root, c.path); got != c.want || inside != (c.want != "") {
			t.Errorf("Rel(%q, %q) = %q, %v", c.root, c.path, got, inside)
		}
	}
}

func TestJoinAndParentAgreeWithFilepath(t *testing.T) {
	for _, dir := range []string{"/", "/r", "/r/a b", "/r/", "/r/../s", ".", ""} {
		for _, rel := range []string{"", ".", "./", "a", "./a/b.go", ".//a", "a/", "a//b", "../a", "a/../b", "a/.", ".git/x", "/a", "././a"} {
			dir := filepath.FromSlash(dir)
			if want := filepath.Join(dir, rel); Join(dir, rel) != want || want != "" && Parent(want) != filepath.Dir(want) {
				t.Errorf("%q in %q: got %q, below %q", rel, dir, Join(dir, rel), Parent(want))
			}
		}
	}
}

func TestCommon(t *testing.T) {
	for _, c := range [][3]string{{"/r/api", "/r/apis/x", "/r"}, {"/r", "/r/a", "/r"}, {"/r/a", "/r", "/r"}, {"/a", "/b", "/"}} {
		if got := filepath.ToSlash(Common(filepath.FromSlash(c[0]), filepath.FromSlash(c[1]))); got != c[2] {
			t.Errorf("Common(%q, %q) = %q", c[0], c[1], got)
		}
	}
}

func TestKindsOfCheckout(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for file, text := range map[string]string{
		".git/HEAD": "", "r/.git/HEAD": "", "r/clone/.git/HEAD": "",
		"r/tree/.git":     "gitdir: /r/.git/worktrees/tree\r\n",
		"r/sub/.git":      "gitdir: ../.git/modules/sub\n",
		"r/tree/sub/.git": "gitdir: /r/.git/worktrees/tree/modules/sub\n",
	} {
		name := filepath.Join(home, file)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var f Finder
	for dir, want := range map[string]struct {
		root              string
		worktree, reached bool
	}{
		"notes": {}, "r/a": {"r", false, true}, "r/sub": {"r", false, true}, "r/clone": {"r/clone", false, true},
		"r/tree/a": {"r/tree", true, false}, "r/tree/sub": {"r/tree", true, false},
	} {
		path := filepath.Join(home, dir, "a.go")
		got := f.Of(path)
		if root, _ := Rel(home, got.Root); root != want.root || got.Worktree != want.worktree || f.Reaches(filepath.Join(home, "r"), path) != want.reached {
			t.Errorf("%s: got %+v, want %+v", dir, got, want)
		}
	}
	if tree := filepath.Join(home, "r", "tree"); !f.Reaches(tree, filepath.Join(tree, "a.go")) {
		t.Error("a worktree does not reach its own files")
	}
}

// Codex's sandbox makes a /tmp/.git while a command runs.
func TestSlashTmpIsSharedWhereverTheTemporaryDirectoryIs(t *testing.T) {
	if _, err := os.Stat("/tmp"); err != nil {
		t.Skip("this system has no /tmp")
	}
	below := t.TempDir()
	t.Setenv("TMPDIR", t.TempDir())
	if !IsShared("/tmp") || IsShared(below) {
		t.Errorf("/tmp should be shared, and %s not", below)
	}
}
