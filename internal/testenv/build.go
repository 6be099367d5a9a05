package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// startEnv is the environment before Main replaced HOME, which Go's caches need.
var startEnv = os.Environ()

var built struct {
	sync.Mutex
	dir  string
	done map[string]error
}

// Module returns the root of this repository.
func Module() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(filepath.Dir(filepath.Dir(file)))
}

// Bin builds augment and augment-hook once, and returns their directory.
func Bin(t testing.TB) string {
	t.Helper()
	Build(t, "./cmd/augment-hook")
	return filepath.Dir(Build(t, "./cmd/augment"))
}

// Build builds one of the module's commands once, and returns its path.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	return build(t, pkg, "")
}

// BuildApart is Build for a program whose presence beside augment would change the other tests.
func BuildApart(t testing.TB, pkg string) string {
	t.Helper()
	return build(t, pkg, "-apart")
}

func build(t testing.TB, pkg, suffix string) string {
	t.Helper()
	built.Lock()
	defer built.Unlock()
	if built.dir == "" {
		t.Fatal("call testenv.Main from TestMain")
	}
	err, done := built.done[pkg+suffix]
	if !done {
		cmd := Go("build", "-buildvcs=false", "-ldflags=-s -w", "-o", built.dir+suffix+string(os.PathSeparator), pkg)
		var out []byte
		if out, err = cmd.CombinedOutput(); err != nil {
			err = fmt.Errorf("building %s: %w\n%s", pkg, err, out)
		}
		built.done[pkg+suffix] = err
	}
	if err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(built.dir+suffix, filepath.Base(pkg))
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return program
}

// Go returns a go command in the module's root, with the developer's own caches.
func Go(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = Module(), append([]string{}, startEnv...)
	cmd.Env = append(cmd.Env, "CGO_ENABLED=0")
	return cmd
}

func toolDirs() []string {
	var dirs []string
	for _, tool := range []string{"go", "git", "sh"} {
		if path, err := exec.LookPath(tool); err == nil {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	return append(dirs, "/usr/bin", "/bin")
}
