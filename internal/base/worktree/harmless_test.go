package worktree

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/testenv/fixture"
)

// marker returns a script that leaves a mark, and a function that reports and removes that.
func marker(t *testing.T) (script string, ran func() bool) {
	script = filepath.ToSlash(filepath.Join(t.TempDir(), "script"))
	fixture.Write(t, script, "#!/bin/sh\necho >'"+script+".mark'\nexit 1\n")
	return script, func() bool { return os.Remove(script+".mark") == nil }
}

// snapshot describes each file of the checkout and of its repository.
func (r repo) snapshot() map[string]string {
	files := map[string]string{}
	r.must(filepath.WalkDir(r.dir, func(path string, _ fs.DirEntry, _ error) error {
		info, err := os.Lstat(path)
		if err == nil {
			files[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return err
	}))
	return files
}

func (r repo) expectUnwritten(before map[string]string) {
	r.Helper()
	if diff := cmp.Diff(before, r.snapshot()); diff != "" {
		r.Errorf("the repository was written to:\n%s", diff)
	}
}

// Each case also runs a plain git command, to show that its script is one that git would start.
func TestRunsNothing(t *testing.T) {
	racy := []string{"diff-index", "HEAD"}
	for _, c := range []struct {
		key, attributesFile, attribute string
		control                        []string
	}{
		{"filter.f.clean", ".gitattributes", "filter=f", racy},
		{"filter.f.process", ".gitattributes", "filter=f", racy},
		{"filter.F.g.clean", ".git/info/attributes", "filter=F.g", racy},
		{"filter.a=b.clean", ".git/info/attributes", "filter=a=b", racy},
		{"filter.f.smudge", ".gitattributes", "filter=f", []string{"cat-file", "--filters", "HEAD:a.go"}},
		{"diff.d.textconv", ".gitattributes", "diff=d", []string{"diff"}},
		{"diff.d.command", ".gitattributes", "diff=d", []string{"diff"}},
		{"diff.external", ".gitattributes", "", []string{"diff"}},
		{"core.fsmonitor", ".gitattributes", "", racy},
		{"core.pager", ".gitattributes", "", nil}, // Git pages only on a terminal.
	} {
		t.Run(c.key, func(t *testing.T) {
			r := newRepo(t, twoFiles)
			script, ran := marker(t)
			r.write(c.attributesFile, "*.go "+c.attribute+"\n")
			r.touch("sub/b.go")
			r.commit()
			r.git("config", c.key, script)
			r.git("config", "filter.f.required", "true")
			r.write("a.go", "c\n")
			r.touch("a.go")
			before := r.snapshot()
			if r.expect("HEAD", `a.go "a\n" "c\n"`); ran() {
				t.Error("the script ran")
			}
			r.expectUnwritten(before)
			if out, _ := r.try(c.control...); c.control != nil && !ran() {
				t.Errorf("git %q does not run the script either: %s", c.control, out)
			}
		})
	}
}

func TestRunsNoHook(t *testing.T) {
	r := newRepo(t, twoFiles)
	script, ran := marker(t)
	r.write(".git/hooks/post-index-change", "#!/bin/sh\nexec '"+script+"'\n")
	r.touch("a.go")
	before := r.snapshot()
	if r.expect("HEAD"); ran() {
		t.Error("the hook ran")
	}
	r.expectUnwritten(before)
	if r.git("status"); !ran() {
		t.Error("git status does not run the hook either")
	}
}

func TestSubmodule(t *testing.T) {
	r, origin := newRepo(t, twoFiles), newRepo(t, twoFiles+"-- .gitattributes --\n*.go filter=inner\n")
	r.git("submodule", "add", "-q", origin.dir, "inner.go")
	r.commit()
	inner := repo{t, r.path("inner.go")}
	script, ran := marker(t)
	inner.git("config", "filter.inner.clean", script)
	inner.touch("a.go")
	if r.expect("HEAD"); ran() {
		t.Error("the submodule's filter ran")
	}
	if r.git("diff-index", "HEAD"); !ran() {
		t.Error("git diff-index does not run the filter either")
	}
	inner.commit()
	r.git("clone", "-q", origin.dir, "nested")
	r.expect("HEAD", "inner.go", "nested")
}

func TestFetchesNothing(t *testing.T) {
	origin := newRepo(t, twoFiles)
	origin.write("a.go", "c\n")
	origin.commit()
	origin.git("config", "uploadpack.allowFilter", "true")
	r := repo{t, t.TempDir()}
	r.git("clone", "-q", "--filter=blob:none", "file://"+filepath.ToSlash(origin.dir), ".")
	script, ran := marker(t)
	r.git("config", "remote.origin.uploadpack", script)
	r.git("config", "protocol.file.allow", "always")
	r.write("sub/b.go", "d\n")
	before := r.snapshot()
	r.expect("HEAD~", `sub/b.go "b\n" "d\n"`, "a.go")
	if _, err := Resolve(t.Context(), r.dir, strings.Repeat("1", 40)); err == nil || ran() {
		t.Errorf("git tried to fetch, or found a commit: %v", err)
	}
	r.expectUnwritten(before)
	if out, _ := r.try("cat-file", "-p", "HEAD~:a.go"); !ran() {
		t.Errorf("git cat-file does not fetch either: %s", out)
	}
}
