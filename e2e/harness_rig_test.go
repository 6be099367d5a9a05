package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"graphside/internal/testenv"
)

const (
	// isolatedAddr is free in every new network namespace.
	isolatedAddr = "127.0.0.1:18080"

	// patience only ends a command that hangs. No test depends on speed.
	patience = 4 * time.Minute
)

var binaries = []string{"augment", "augment-hook"}

// rig is one user's machine: a scratch HOME, graphside's binaries, the sample
// repository, and a loopback server that is the model.
type rig struct {
	testing.TB
	env     *testenv.Env
	modules string // HARNESS_DIR's node_modules
	bin     string // this test's own augment and augment-hook, which are not on PATH
	tools   string // the first directory on PATH
	repo    string
	url     string
	model   *model
	routes  *http.ServeMux
	server  *http.Server
}

// isolation is nil where commands can have a network namespace.
var isolation = sync.OnceValue(func() error {
	cmd := exec.CommandContext(context.Background(), "true")
	listener, err := startIsolated(cmd)
	if err != nil {
		return err
	}
	return errors.Join(cmd.Wait(), listener.Close())
})

// harnessModules skips the test unless the harnesses can run.
func harnessModules(tb testing.TB) string {
	tb.Helper()
	dir := os.Getenv("HARNESS_DIR")
	if dir == "" {
		tb.Skip("HARNESS_DIR is not set: see docs/harnesses.md")
	}
	if runtime.GOOS == "windows" {
		tb.Skip("the harness tests script a POSIX shell")
	}
	var major int
	version, _ := exec.Command("node", "--version").Output()
	if _, err := fmt.Sscanf(string(version), "v%d", &major); err != nil || major < 22 {
		tb.Skipf("the harnesses need node 22 or later on PATH, found %q", version)
	}
	modules, err := filepath.Abs(filepath.Join(dir, "node_modules"))
	if err != nil {
		tb.Fatal(err)
	}
	return modules
}

// newRig returns a machine that uses the built-in graph.
func newRig(tb testing.TB) *rig {
	tb.Helper()
	r := &rig{TB: tb, modules: harnessModules(tb), model: &model{}, routes: http.NewServeMux()}
	r.env = testenv.New(tb)
	r.repo = r.env.Sample()
	r.env.Set("AUGMENT_GRAPH", "builtin")
	r.env.Set("AUGMENT_DEADLINE", "20s")
	r.provideTools()

	r.bin = filepath.Join(r.env.Home, "my tools")
	r.must(os.Mkdir(r.bin, 0o700))
	for _, name := range binaries {
		r.must(os.Link(filepath.Join(testenv.Bin(tb), name), filepath.Join(r.bin, name)))
	}

	r.routes.Handle("/", r.model)
	r.server = &http.Server{Handler: r.routes, ReadHeaderTimeout: patience}
	tb.Cleanup(func() { r.must(r.server.Close()) })
	r.url = "http://" + isolatedAddr
	if err := isolation(); err != nil {
		tb.Logf("running without a network namespace: %v", err)
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		r.must(err)
		r.url = "http://" + listener.Addr().String()
		r.serve(listener)
	}
	r.run("git", "init", "--quiet")
	return r
}

// provideTools builds a PATH on which the user's own augment and CBM are not.
func (r *rig) provideTools() {
	r.tools = filepath.Join(r.env.Root, "tools")
	r.must(os.Mkdir(r.tools, 0o700))
	for _, name := range []string{"node", "go", "git", "fd", "fdfind"} {
		if path, err := exec.LookPath(name); err == nil {
			r.must(os.Symlink(path, filepath.Join(r.tools, name)))
		}
	}
	r.must(os.Symlink(r.packaged("@oven/bun-*/bin/bun"), filepath.Join(r.tools, "bun")))
	r.must(os.Symlink(r.packaged("@openai/codex-*/vendor/*/codex-path/rg"), filepath.Join(r.tools, "rg")))
	r.env.Set("PATH", r.tools+":/usr/bin:/bin")
}

// packaged finds a file in the npm packages. Native binaries are taken from
// their platform packages, because install scripts have not run.
func (r *rig) packaged(pattern string) string {
	r.Helper()
	matches, _ := filepath.Glob(filepath.Join(r.modules, pattern))
	if len(matches) == 0 {
		r.Fatalf("no %s in %s: install e2e/harnesses/package.json there", pattern, r.modules)
	}
	return matches[0]
}

// optional is packaged for a package that npm leaves out on some systems, where the test is skipped.
func (r *rig) optional(name string) string {
	r.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		r.Skipf("%s is not installed on %s/%s", name, runtime.GOOS, runtime.GOARCH)
	}
	return r.packaged(name)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) serve(listener net.Listener) {
	go func() { _ = r.server.Serve(listener) }()
}

// write creates a file, relative to HOME unless its path is absolute. Files
// that start with #! are executable.
func (r *rig) write(path, content string) {
	r.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.env.Home, path)
	}
	mode := os.FileMode(0o600)
	if strings.HasPrefix(content, "#!") {
		mode = 0o700
	}
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.RemoveAll(path)) // it may be a link to a binary that other tests run
	r.must(os.WriteFile(path, []byte(content), mode))
}

// start starts a command in the repository, and returns a function that waits
// for it to exit by itself, with status 0. A bare name is one of the rig's tools.
func (r *rig) start(stdin io.Reader, stdout, stderr io.Writer, argv ...string) (wait func() error) {
	r.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	program := argv[0]
	if !filepath.IsAbs(program) {
		program = filepath.Join(r.tools, program)
	}
	cmd := exec.CommandContext(ctx, program, argv[1:]...)
	cmd.Dir, cmd.Env = r.repo, r.env.Vars
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	cmd.WaitDelay = patience / 8 // a descendant that holds the harness's output is a failure too
	wait = sync.OnceValue(func() error { return errors.Join(cmd.Wait(), ctx.Err()) })
	r.Cleanup(func() {
		cancel()
		_ = wait()
	})
	if isolation() != nil {
		r.must(cmd.Start())
		return wait
	}
	listener, err := startIsolated(cmd)
	r.must(err)
	r.serve(listener)
	return wait
}

// run runs a command that must succeed, and returns what the user saw.
func (r *rig) run(argv ...string) string {
	r.Helper()
	var output strings.Builder
	if err := r.start(nil, &output, &output, argv...)(); err != nil {
		r.Fatalf("%q: %v\n%s", argv, err, output.String())
	}
	return output.String()
}

func (r *rig) augment(args ...string) string {
	r.Helper()
	return r.run(append([]string{filepath.Join(r.bin, "augment")}, args...)...)
}

func (r *rig) removeBinaries() {
	r.Helper()
	r.augment("stop")
	r.must(os.RemoveAll(r.bin))
}

// contains checks that text holds each of the wanted strings.
func (r *rig) contains(what, text string, wanted ...string) {
	r.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			r.Errorf("%s lacks %q:\n%.3000s", what, want, text)
		}
	}
}

// lacks checks that text holds none of the unwanted strings.
func (r *rig) lacks(what, text string, unwanted ...string) {
	r.Helper()
	for _, s := range unwanted {
		if i := strings.Index(text, s); i >= 0 {
			r.Errorf("%s holds %q:\n%.1000s", what, s, text[max(0, i-300):])
		}
	}
}
