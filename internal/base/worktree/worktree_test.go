package worktree

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"graphside/internal/testenv/fixture"
)

const twoFiles = "-- a.go --\na\n-- sub/b.go --\nb\n"

func TestResolve(t *testing.T) {
	r := newRepo(t, twoFiles)
	r.git("tag", "-a", "-m", "one", "v1")
	for _, rev := range []string{"", "HEAD", "main", "v1", ":/a commit"} {
		if got, err := Resolve(t.Context(), r.path("sub"), rev); err != nil || got != (Base{r.dir, r.git("rev-parse", "HEAD")}) {
			t.Errorf("Resolve(%q) = %v, %v", rev, got, err)
		}
	}
	for _, c := range []struct{ dir, rev, want string }{
		{r.dir, "nope", `unknown revision "nope"`},
		{r.dir, "^HEAD", "unknown revision"},
		{r.dir, "v1..main", "unknown revision"},
		{r.dir, "HEAD:a.go", "names no commit"},
		{r.dir, strings.Repeat("1", 40), "unknown revision"},
		{r.dir, "--output=x", "starts with a dash"},
		{t.TempDir(), "HEAD", "is not in a git repository"},
		{r.path(".git"), "HEAD", "is not in the working tree"},
		{r.path("a.go"), "HEAD", "is not a directory"},
	} {
		if _, err := Resolve(t.Context(), c.dir, c.rev); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Resolve(%q, %q): %v, want %q", c.dir, c.rev, err, c.want)
		}
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := Resolve(t.Context(), r.dir, "HEAD"); !errors.Is(err, errNoGit) {
		t.Errorf("without git: %v", err)
	}
}

func TestKindsOfChange(t *testing.T) {
	const archive = "-- .gitignore --\nignored*\n-- staged.go --\n1\n-- edited.go --\n2\n-- gone.go --\n3\n-- old.go --\n4\n" +
		"-- touched.go --\n5\n-- undone.go --\n6\n-- untracked.go --\n7\n-- notes --\n8\n-- touched --\n9\n-- dir.go --\n0\n"
	for _, format := range []string{"sha1", "sha256"} {
		r := newRepo(t, archive, "--object-format="+format)
		r.expect("HEAD")
		r.write("staged.go", "s")
		r.write("undone.go", "u")
		r.git("add", "staged.go", "undone.go")
		r.write("undone.go", "6\n")
		r.write("edited.go", "")
		r.must(os.Remove(r.path("gone.go")))
		r.must(os.Remove(r.path("dir.go")))
		r.write("dir.go/in.go", "i")
		r.git("mv", "old.go", "renamed.go")
		r.git("rm", "-q", "--cached", "untracked.go")
		r.write("ignored.go", "x")
		r.write("notes", "n")
		r.touch("touched.go")
		r.touch("touched")
		r.expect("HEAD", `dir.go "0\n" -`, `dir.go/in.go - "i"`, `edited.go "2\n" ""`, `gone.go "3\n" -`,
			`old.go "4\n" -`, `renamed.go - "4\n"`, `staged.go "1\n" "s"`, "notes")
	}
}

func TestBeforeTheFirstCommit(t *testing.T) {
	r := repo{t, fixture.New(t, twoFiles)}
	r.git("init", "-q")
	r.git("add", "a.go")
	r.expect("HEAD", `a.go - "a\n"`, `sub/b.go - "b\n"`)
}

func TestLineEnds(t *testing.T) {
	r := newRepo(t, twoFiles+"-- .gitattributes --\n* text eol=crlf\n-- notes --\nn\n")
	r.write("a.go", "a\r\n")
	r.write("notes", "n\r\n")
	r.write("sub/b.go", "b\r\nc\r\n")
	r.expect("HEAD", `sub/b.go "b\r\n" "b\r\nc\r\n"`)
}

func TestLargeFiles(t *testing.T) {
	r, large := newRepo(t, twoFiles), strings.Repeat("x", maxBytes+1)
	r.write("shrunk.go", large)
	r.write("touched.go", large)
	r.commit()
	r.write("a.go", large)
	r.write("shrunk.go", "x")
	r.write("sub/b.go", "c")
	r.touch("touched.go")
	r.expect("HEAD", `sub/b.go "b\n" "c"`, "a.go", "shrunk.go")
}

func TestLinksAndOddNames(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs links, and names that Windows forbids")
	}
	r, odd := newRepo(t, twoFiles), "-a \"b\"\n:(c)*\\.go"
	r.write(odd, "1")
	r.must(os.Symlink("a.go", r.path("same.go")))
	r.commit()
	r.write(odd, "2")
	r.must(os.Remove(r.path("same.go")))
	r.must(os.Symlink("a.go", r.path("same.go")))
	r.must(os.Symlink("a.go", r.path("link.go")))
	r.must(os.RemoveAll(r.path("sub")))
	r.must(os.Symlink(fixture.New(t, "-- b.go --\noutside\n"), r.path("sub")))
	r.expect("HEAD", odd+` "1" "2"`, `sub/b.go "b\n" -`, "link.go", "sub")
}

func TestLinkedWorktree(t *testing.T) {
	r := newRepo(t, twoFiles)
	linked := repo{t, filepath.Join(t.TempDir(), "linked")}
	r.git("worktree", "add", "-q", linked.dir)
	linked.write("a.go", "c")
	linked.expect("HEAD", `a.go "a\n" "c"`)
	r.expect("HEAD")
}

func TestSparseCheckout(t *testing.T) {
	for _, index := range []string{"--sparse-index", "--no-sparse-index"} {
		r := newRepo(t, twoFiles)
		r.write("sub/b.go", "c")
		r.commit()
		r.git("sparse-checkout", "set", "--cone", index, "none")
		r.write("a.go", "d")
		r.git("add", "a.go")
		before := r.snapshot()
		r.expect("HEAD", `a.go "a\n" "d"`)
		r.expect("HEAD~", `a.go "a\n" "d"`, "sub/b.go")
		r.expectUnwritten(before)
	}
}

func TestConflict(t *testing.T) {
	r := newRepo(t, twoFiles)
	r.git("checkout", "-q", "-b", "other")
	r.write("a.go", "theirs\n")
	r.write("sub/b.go", "theirs\n")
	r.commit()
	r.git("checkout", "-q", "main")
	r.write("a.go", "ours\n")
	r.git("rm", "-q", "sub/b.go")
	r.commit()
	if out, err := r.try("merge", "other"); err == nil {
		t.Fatalf("no conflict: %s", out)
	}
	r.write("a.go", "both\n")
	r.expect("HEAD", `a.go "ours\n" "both\n"`, `sub/b.go - "theirs\n"`)
}

func TestInheritedVariables(t *testing.T) {
	r, other := newRepo(t, twoFiles), newRepo(t, "-- c.go --\nc\n")
	r.write("a.go", "d")
	t.Setenv("GIT_DIR", other.path(".git"))
	t.Setenv("GIT_WORK_TREE", other.dir)
	t.Setenv("GIT_INDEX_FILE", other.path(".git/index"))
	t.Setenv("GIT_OBJECT_DIRECTORY", other.path(".git/objects"))
	r.expect("HEAD", `a.go "a\n" "d"`)
}
