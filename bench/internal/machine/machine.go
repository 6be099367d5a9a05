// Package machine gives a benchmark a HOME, a state directory and a CBM instance of its
// own, with freshly built binaries and the corpora.
package machine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"graphside/graphclient"
	"graphside/internal/graph/mirror"
)

// A Machine is a directory, and an environment that leads nowhere else.
type Machine struct {
	Dir string
	Env []string
	// CBM is the executable that CBM_BIN names, or empty.
	CBM  string
	kept bool
}

// New makes a machine in a temporary directory. With BENCH_DIR set it uses that one, and
// leaves its corpora and indexes for the next run.
func New(ctx context.Context) (*Machine, error) { return open(ctx, os.Getenv("BENCH_DIR")) }

// Fresh makes a machine on which nothing has run, whatever BENCH_DIR says.
func Fresh(ctx context.Context) (*Machine, error) { return open(ctx, "") }

func open(ctx context.Context, dir string) (*Machine, error) {
	modules, err := Output(exec.CommandContext(ctx, "go", "env", "GOMODCACHE"))
	m := &Machine{CBM: os.Getenv("CBM_BIN"), kept: dir != ""}
	if err == nil && m.kept {
		err = os.MkdirAll(dir, 0o700)
	} else if err == nil {
		dir, err = os.MkdirTemp("", "bench")
	}
	if err == nil {
		m.Dir, err = realPath(dir)
	}
	if err != nil {
		return nil, err
	}
	graph := m.CBM
	if graph == "" {
		graph = "builtin"
	}
	m.Env = []string{
		"PATH=" + os.Getenv("PATH"), "AUGMENT_GRAPH=" + graph,
		"GOMODCACHE=" + modules, "GOPROXY=off", "GOTOOLCHAIN=local", "GO_TELEMETRY_CHILD=2",
	}
	for _, name := range []string{"HOME", "CBM_CACHE_DIR", "CBM_RUNTIME_DIR", "AUGMENT_STATE_DIR"} {
		m.Env = append(m.Env, name+"="+m.Path(name))
		err = errors.Join(err, os.MkdirAll(m.Path(name), 0o700))
	}
	if err == nil && m.CBM != "" && m.Command(ctx, m.CBM, "daemon", "status").Run() == nil {
		err = fmt.Errorf("%s sees a running daemon, which may not be this benchmark's: stop that first", m.CBM)
		m.CBM = ""
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Path returns the place on the machine of a variable's directory, or of a built program.
func (m *Machine) Path(name string) string { return filepath.Join(m.Dir, strings.ToLower(name)) }

// Cache returns the mirrors that the machine's sidecars keep.
func (m *Machine) Cache() mirror.Cache {
	return mirror.Cache{Dir: filepath.Join(m.Path("AUGMENT_STATE_DIR"), "mirrors")}
}

// Close ends the machine's processes, and removes it.
func (m *Machine) Close() {
	// Either may never have started, or have ended by itself.
	_ = m.Augment(context.Background(), "stop").Run()
	if m.CBM != "" {
		_ = m.Command(context.Background(), m.CBM, "daemon", "stop").Run()
	}
	if !m.kept {
		os.RemoveAll(m.Dir)
	}
}

// Command returns a command on the machine.
func (m *Machine) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env, cmd.Dir = slices.Clone(m.Env), m.Dir
	return cmd
}

// Augment returns a command of the augment that Build made.
func (m *Machine) Augment(ctx context.Context, args ...string) *exec.Cmd {
	return m.Command(ctx, m.Path("augment"), args...)
}

// Build builds augment, augment-hook and any further packages as a release does.
func (m *Machine) Build(ctx context.Context, more ...string) error {
	return m.build(ctx, append([]string{"-trimpath", "graphside/cmd/augment", "graphside/cmd/augment-hook"}, more...)...)
}

// BuildTypeScript builds augment-ts beside augment, from the repository's root. It takes minutes
// to compile, so it is built as the tests build it, and shares their cached packages.
func (m *Machine) BuildTypeScript(ctx context.Context) error {
	return m.build(ctx, "-buildvcs=false", "./cmd/augment-ts")
}

// Provide gives the machine all three programs. It copies those in a directory, or builds them if that is empty.
func (m *Machine) Provide(ctx context.Context, dir string) error {
	if dir == "" {
		return errors.Join(m.Build(ctx), m.BuildTypeScript(ctx))
	}
	for _, name := range []string{"augment", "augment-hook", "augment-ts"} {
		program, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil {
			err = os.WriteFile(m.Path(name), program, 0o700)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *Machine) build(ctx context.Context, args ...string) error {
	cmd := exec.CommandContext(ctx, "go", append([]string{"build", "-ldflags=-s -w", "-o", m.Dir}, args...)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	_, err := Output(cmd)
	return err
}

// An Index is a session to CBM, and a project that it holds.
type Index struct {
	*graphclient.Client
	Project string
	// Took is the time of indexing, without that of starting CBM's command line. It is
	// zero when an earlier run left the project.
	Took time.Duration
}

// Index has CBM index root, unless it has already.
func (m *Machine) Index(ctx context.Context, root string) (x Index, err error) {
	x.Client = graphclient.Open(graphclient.Options{Command: m.CBM, Env: m.Env})
	defer func() {
		if err != nil {
			x.Close()
		}
	}()
	if x.Project, err = x.projectAt(ctx, root); err != nil || x.Project != "" {
		return x, err
	}
	args, err := json.Marshal(map[string]string{"repo_path": root})
	if err != nil {
		return x, err
	}
	began := time.Now()
	_, err = Output(m.Command(ctx, m.CBM, "cli", "list_projects", "{}"))
	overhead, began := time.Since(began), time.Now()
	if err == nil {
		_, err = Output(m.Command(ctx, m.CBM, "cli", "index_repository", string(args)))
	}
	if x.Took = time.Since(began) - overhead; err != nil {
		return x, err
	}
	if x.Project, err = x.projectAt(ctx, root); err == nil && x.Project == "" {
		err = fmt.Errorf("CBM has no project at %s after indexing it", root)
	}
	return x, err
}

func (x Index) projectAt(ctx context.Context, root string) (string, error) {
	if err := x.Ready(ctx); err != nil {
		return "", err
	}
	projects, err := x.Projects(ctx)
	for _, p := range projects {
		if filepath.Clean(p.Root) == root {
			return p.Name, nil
		}
	}
	return "", err
}

// Output runs a command, and returns its trimmed output or an error that holds its stderr.
func Output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", cmd, err, stderr.String())
	}
	return strings.TrimSpace(string(out)), nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
