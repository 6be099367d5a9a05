//go:build unix

package server

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/graph"
	"graphside/internal/testenv/fixture"
)

// untrusted is a workspace with a dependency, so that go/packages runs. It has no
// checksums yet, and asks for a newer toolchain.
const untrusted = `
-- go.work --
go 1.22
toolchain go1.999.0
use .
-- go.mod --
module shop
require example.com/dep v1.0.0
replace example.com/dep => ./dep
-- dep/go.mod --
module example.com/dep
-- dep/dep.go --
package dep

// #cgo pkg-config: thing
import "C"
-- .git/HEAD --
-- main.go --
package main

// #cgo pkg-config: thing
import "C"
import _ "example.com/dep"

//go:generate tripwire
func main() { helper() }
func helper() {}
`

// contents maps each path below root to what it holds and when it was written.
func contents(t *testing.T, root string) map[string]any {
	t.Helper()
	all := map[string]any{}
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		all[path] = []any{string(data), graph.StampOf(path)}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestRunsNothingDownloadsNothingWritesNothing(t *testing.T) {
	path := os.Getenv("PATH")
	// Each case arms tripwires, which leave a mark if they are ever run.
	for name, arm := range map[string]func(t *testing.T, tripwire func(rel string) string){
		"cgo": func(t *testing.T, tripwire func(string) string) {
			t.Setenv("CGO_ENABLED", "1")
			t.Setenv("GOFLAGS", "-compiled")
			t.Setenv("CC", tripwire("cc"))
			t.Setenv("PKG_CONFIG", tripwire("pkg-config"))
		},
		"toolchain directive": func(t *testing.T, tripwire func(string) string) {
			t.Setenv("GOTOOLCHAIN", "auto")
			t.Setenv("PATH", path+":"+filepath.Dir(tripwire("bin/go1.999.0")))
		},
		"GOFLAGS": func(t *testing.T, tripwire func(string) string) {
			t.Setenv("GOFLAGS", "-a -export -toolexec="+tripwire("toolexec"))
		},
		"a module that is not downloaded": func(t *testing.T, tripwire func(string) string) {
			fixture.Write(t, "go.mod", "module shop\nrequire example.com/dep v1.0.0\n")
			t.Setenv("GOAUTH", tripwire("auth"))
		},
		"an untidy module": func(t *testing.T, tripwire func(string) string) {
			if err := os.Remove("go.work"); err != nil {
				t.Fatal(err)
			}
			t.Setenv("GOFLAGS", "-mod=mod -toolexec="+tripwire("toolexec"))
		},
		"GOPACKAGESDRIVER": func(t *testing.T, tripwire func(string) string) {
			t.Setenv("GOPACKAGESDRIVER", tripwire("driver"))
			t.Setenv("PATH", path+":"+filepath.Dir(tripwire("bin/gopackagesdriver")))
		},
		"version control": func(t *testing.T, tripwire func(string) string) {
			t.Setenv("GOFLAGS", "-buildvcs=true")
			t.Setenv("PATH", filepath.Dir(tripwire("bin/git"))+":"+path)
		},
		"go on a relative PATH entry": func(t *testing.T, tripwire func(string) string) {
			tripwire("go")
			tripwire("bin/go")
			t.Setenv("GODEBUG", "execerrdot=0")
			t.Setenv("PATH", ".::bin:"+path)
		},
		"go inside the repository": func(t *testing.T, tripwire func(string) string) {
			t.Setenv("PATH", filepath.Dir(tripwire("bin/go"))+":"+path)
		},
		"a link to a go inside the repository": func(t *testing.T, tripwire func(string) string) {
			outside := t.TempDir()
			if err := os.Symlink(tripwire("bin/go"), filepath.Join(outside, "go")); err != nil {
				t.Fatal(err)
			}
			t.Setenv("PATH", outside+":"+path)
		},
	} {
		t.Run(name, func(t *testing.T) {
			root, marks, scratch := fixture.New(t, untrusted), t.TempDir(), t.TempDir()
			var requests atomic.Int32
			proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				requests.Add(1)
				w.WriteHeader(http.StatusGone)
			}))
			defer proxy.Close()
			t.Setenv("GOPROXY", proxy.URL)
			t.Setenv("GOSUMDB", "off")
			t.Setenv("GOTOOLCHAIN", "local")
			t.Setenv("GOMODCACHE", t.TempDir())
			t.Setenv("TMPDIR", scratch)
			t.Chdir(root)
			var last string
			arm(t, func(rel string) string {
				last = filepath.Join(root, rel)
				fixture.Write(t, last, "#!/bin/sh\n: > '"+filepath.Join(marks, filepath.Base(rel))+"'\n")
				return last
			})
			before := contents(t, root)

			snap := built(t, root)
			if ids := named(snap.Graph, "helper"); len(ids) != 1 || snap.Nodes[ids[0]].In != 1 {
				t.Error("the graph lacks the call of helper")
			}
			if ran, _ := os.ReadDir(marks); len(ran) > 0 {
				t.Errorf("it ran %v", ran)
			}
			if requests.Load() > 0 {
				t.Error("it asked the module proxy")
			}
			if diff := cmp.Diff(before, contents(t, root)); diff != "" {
				t.Errorf("it wrote in the repository:\n%s", diff)
			}
			if left, _ := os.ReadDir(scratch); len(left) > 0 {
				t.Errorf("it left %v behind", left)
			}
			if err := exec.Command(last).Run(); err != nil || !graph.StampOf(filepath.Join(marks, filepath.Base(last))).Exists() {
				t.Errorf("the tripwire does not work: %v", err)
			}
		})
	}
}

func TestPipesAndLinksAreNotRead(t *testing.T) {
	root := fixture.New(t, tiny+"-- sub/b.go --\npackage sub\n")
	for _, err := range []error{
		syscall.Mkfifo(filepath.Join(root, "pipe.go"), 0o600),
		syscall.Mkfifo(filepath.Join(root, "sub", "go.mod"), 0o600),
		os.Symlink("pipe.go", filepath.Join(root, "link.go")),
		os.Symlink(".", filepath.Join(root, "loop")),
		os.WriteFile(filepath.Join(root, "huge.go"), nil, 0o600),
		os.Truncate(filepath.Join(root, "huge.go"), 1<<30),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	snap := built(t, root)
	var gaps []string
	for _, gap := range snap.Gaps {
		gaps = append(gaps, gap.File+": "+gap.Detail)
	}
	const want = "huge.go: over 32 MiB, link.go: not a regular file, pipe.go: not a regular file"
	if got := strings.Join(gaps, ", "); got != want || !has(snap, "A") {
		t.Errorf("got the gaps %q, want %q", got, want)
	}
}
