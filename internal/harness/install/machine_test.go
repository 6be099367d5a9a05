package install

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside"
	"graphside/internal/harness/guidance"
	"graphside/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A machine is a scratch HOME for this process, with a stand-in for augment-hook on PATH.
type machine struct {
	*testing.T
	home, bin string
	Options
	out bytes.Buffer
}

func newMachine(t *testing.T) *machine {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh and symbolic links")
	}
	m := &machine{T: t, home: tempDir(t), bin: tempDir(t)}
	m.Options = Options{
		Plugin: graphside.Plugin, Out: &m.out,
		Guidance: guidance.Files{Skill: []byte("skill\n"), Rule: []byte("rule\n"), Agent: []byte("agent\n")},
	}
	for _, name := range []string{
		"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "OPENCODE_CONFIG_DIR",
		"PI_CODING_AGENT_DIR", "PI_CONFIG_DIR", "PI_PROFILE", "OMP_PROFILE", "AUGMENT_GRAPH",
		"COPILOT_HOME", "QWEN_HOME", "FACTORY_HOME_OVERRIDE", "KILO_CONFIG_DIR",
	} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", m.home)
	t.Setenv("PATH", m.bin)
	m.program("augment-hook", `echo "hook $1"`)
	return m
}

func tempDir(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

// path takes a name in the home directory, or an absolute one.
func (m *machine) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(m.home, name)
}

func (m *machine) write(name, text string) {
	m.Helper()
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	m.must(os.WriteFile(m.path(name), []byte(text), 0o644))
}

func (m *machine) link(name, target string) {
	m.Helper()
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	m.must(os.Symlink(target, m.path(name)))
}

func (m *machine) program(name, script string) string {
	path := filepath.Join(m.bin, name)
	m.write(path, "#!/bin/sh\n"+script+"\n")
	m.must(os.Chmod(path, 0o755))
	return path
}

func (m *machine) read(name string) string {
	m.Helper()
	data, err := os.ReadFile(m.path(name))
	m.must(err)
	return string(data)
}

func (m *machine) edit(name, old, with string) {
	m.Helper()
	m.contains(m.read(name), old)
	m.write(name, strings.Replace(m.read(name), old, with, 1))
}

func (m *machine) install(hosts ...string) string {
	m.Helper()
	m.out.Reset()
	m.must(Install(m.Context(), hosts, m.Options))
	return m.out.String()
}

func (m *machine) uninstall(hosts ...string) string {
	m.Helper()
	m.out.Reset()
	m.must(Uninstall(m.Context(), hosts, m.Options))
	return m.out.String()
}

func (m *machine) state(host string) State {
	for _, s := range Inspect(m.path(m.Project)) {
		if s.Host == host {
			return s
		}
	}
	m.Fatalf("Inspect leaves out %s", host)
	return State{}
}

func (m *machine) contains(text string, wants ...string) {
	m.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			m.Errorf("no %q in:\n%s", want, text)
		}
	}
}

// refuses checks that installing fails with the given words and changes nothing.
func (m *machine) refuses(host string, wants ...string) {
	m.Helper()
	defer m.unchanged()()
	err := Install(m.Context(), []string{host}, m.Options)
	if err == nil {
		m.Fatalf("install %s succeeded", host)
	}
	m.contains(err.Error(), wants...)
}

// unchanged returns a check that all names, modes, links and bytes under HOME are as they are now.
func (m *machine) unchanged() func() {
	before := m.snapshot()
	return func() {
		m.Helper()
		if diff := cmp.Diff(before, m.snapshot()); diff != "" {
			m.Errorf("HOME changed (-before +after):\n%s", diff)
		}
	}
}

func (m *machine) snapshot() map[string]string {
	all := map[string]string{}
	m.must(filepath.Walk(m.home, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			c, _ := read(path)
			all[relative(m.home, path)] = info.Mode().String() + " " + string(c.data)
		}
		return err
	}))
	return all
}
