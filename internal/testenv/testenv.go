// Package testenv gives a test a machine of its own: a scratch HOME, state directory and
// CBM instance, the built binaries, and a check that no process is left behind.
package testenv

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// An Env is one test's scratch machine.
type Env struct {
	// Root holds all the rest. Its path is short, since sockets live below it.
	Root, Home, State string
	// Vars is the whole environment of its commands.
	Vars []string

	t   testing.TB
	cbm string
}

// New returns a scratch machine with the built binaries, Go and git on its PATH.
func New(t testing.TB) *Env {
	t.Helper()
	root := scratchDir(t)
	e := &Env{t: t, Root: root, Home: filepath.Join(root, "home"), State: filepath.Join(root, "state")}
	for name, dir := range map[string]string{
		"HOME": e.Home, "AUGMENT_STATE_DIR": e.State, "TMPDIR": filepath.Join(root, "tmp"),
		"CBM_CACHE_DIR": filepath.Join(root, "cbm"), "CBM_RUNTIME_DIR": filepath.Join(root, "run"),
	} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		e.Set(name, dir)
	}
	if runtime.GOOS == "windows" {
		// Windows has its own names for the home and the temporary directory.
		e.Set("USERPROFILE", e.Home)
		e.Set("APPDATA", filepath.Join(e.Home, "AppData", "Roaming"))
		e.Set("LOCALAPPDATA", filepath.Join(e.Home, "AppData", "Local"))
		e.Set("TMP", e.Get("TMPDIR"))
	}
	e.Set("PATH", strings.Join(append([]string{Bin(t)}, toolDirs()...), string(os.PathListSeparator)))
	e.Set(marker, root)
	t.Cleanup(e.cleanUp)
	return e
}

func scratchDir(t testing.TB) string {
	parent := "/tmp"
	if runtime.GOOS == "windows" {
		parent = ""
	}
	dir, err := os.MkdirTemp(parent, "gs")
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// Set sets a variable, or with an empty value removes it.
func (e *Env) Set(name, value string) {
	e.Vars = slices.DeleteFunc(slices.Clone(e.Vars), func(v string) bool { return strings.HasPrefix(v, name+"=") })
	if value != "" {
		e.Vars = append(e.Vars, name+"="+value)
	}
}

// Adopt gives this process the machine's environment and no other for the rest of the test, so
// that it finds the same sidecar as the machine's commands.
func (e *Env) Adopt() {
	for _, v := range slices.Concat(os.Environ(), e.Vars) {
		if name, _, _ := strings.Cut(v, "="); name != "" {
			e.t.Setenv(name, e.Get(name))
		}
	}
}

// Get returns a variable's value.
func (e *Env) Get(name string) string {
	for _, v := range e.Vars {
		if value, ok := strings.CutPrefix(v, name+"="); ok {
			return value
		}
	}
	return ""
}

// Command returns a command on the scratch machine. augment and augment-hook are the built ones.
func (e *Env) Command(name string, args ...string) *exec.Cmd {
	if name == "augment" || name == "augment-hook" {
		name = filepath.Join(Bin(e.t), name)
	}
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Dir = e.Vars, e.Root
	return cmd
}

// Run runs a command that must succeed, and returns its standard output.
func (e *Env) Run(name string, args ...string) string {
	e.t.Helper()
	var stderr bytes.Buffer
	cmd := e.Command(name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		e.t.Fatalf("%s %q: %v\n%s%s", name, args, err, out, &stderr)
	}
	return string(out)
}

// Sample copies the sample repository, in Go, TypeScript and Python, and returns its root.
func (e *Env) Sample() string {
	e.t.Helper()
	dir, err := os.MkdirTemp(e.Root, "src")
	if err == nil {
		dir = filepath.Join(dir, "shop")
		err = os.CopyFS(dir, os.DirFS(filepath.Join(Module(), "internal", "testenv", "testdata", "sample")))
	}
	if err != nil {
		e.t.Fatal(err)
	}
	return dir
}

// CBM returns the real CBM executable that CBM_BIN names, or skips the test.
func CBM(t testing.TB) string {
	t.Helper()
	path := os.Getenv("CBM_BIN")
	if path == "" {
		t.Skip("needs real CBM: set CBM_BIN to its executable")
	}
	return path
}

// UseCBM makes real CBM the only graph and returns its path, or skips the test.
func (e *Env) UseCBM() string {
	e.t.Helper()
	return e.UseCBMAt(CBM(e.t))
}

// UseCBMAt is UseCBM for a copy of real CBM.
func (e *Env) UseCBMAt(path string) string {
	e.t.Helper()
	e.cbm = path
	// A release that ignores CBM_RUNTIME_DIR would reach the user's own daemon.
	if out, err := e.Command(e.cbm, "daemon", "status").CombinedOutput(); err == nil {
		e.cbm = ""
		e.t.Fatalf("%s reaches a daemon outside the scratch instance:\n%s", path, out)
	}
	e.Set("AUGMENT_GRAPH", e.cbm)
	return e.cbm
}

// Index has real CBM index a directory, and returns the project's name.
func (e *Env) Index(dir string) string {
	e.t.Helper()
	if e.cbm == "" {
		e.UseCBM()
	}
	name := filepath.Base(dir)
	args, _ := json.Marshal(map[string]string{"repo_path": dir, "name": name})
	e.Run(e.cbm, "cli", "index_repository", string(args))
	return name
}
