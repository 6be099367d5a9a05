package worktree

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/testenv"
	"graphside/internal/testenv/fixture"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A repo is a scratch checkout.
type repo struct {
	*testing.T
	dir string
}

// newRepo commits the files of a txtar archive.
func newRepo(t *testing.T, archive string, initOptions ...string) repo {
	r := repo{t, fixture.New(t, archive)}
	r.git(append([]string{"init", "-q", "-b", "main"}, initOptions...)...)
	r.commit()
	return r
}

func (r repo) try(args ...string) (string, error) {
	settings := []string{"-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "maintenance.auto=false", "-c", "protocol.file.allow=always"}
	cmd := exec.Command("git", append(settings, args...)...)
	cmd.Dir = r.dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (r repo) git(args ...string) string {
	r.Helper()
	out, err := r.try(args...)
	if err != nil {
		r.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return out
}

func (r repo) commit() {
	r.git("add", "-A")
	r.git("commit", "-q", "--allow-empty", "-m", "a commit")
}

func (r repo) path(file string) string { return filepath.Join(r.dir, file) }
func (r repo) write(file, text string) { fixture.Write(r, r.path(file), text) }

func (r repo) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// touch dates a file ahead, so that it is newer than any index.
func (r repo) touch(file string) {
	later := time.Now().Add(time.Hour)
	r.must(os.Chtimes(r.path(file), later, later))
}

// expect checks the changes since a revision, each as PATH BEFORE AFTER, and then the other paths.
func (r repo) expect(rev string, want ...string) {
	r.Helper()
	base, err := Resolve(r.Context(), r.dir, rev)
	r.must(err)
	changes, others, err := base.Changes(r.Context(), func(path string) bool { return strings.HasSuffix(path, ".go") })
	r.must(err)
	side := func(text []byte, exists bool) string {
		if !exists {
			return "-"
		}
		return fmt.Sprintf("%q", text)
	}
	var got []string
	for _, c := range changes {
		got = append(got, c.Path+" "+side(c.Before, c.Existed)+" "+side(c.After, c.Exists))
	}
	if diff := cmp.Diff(want, append(got, others...)); diff != "" {
		r.Errorf("changes since %s (-want +got):\n%s", rev, diff)
	}
}
