//go:build unix

package released

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// hosts are the harnesses of the release.
var hosts = []string{"omp", "pi", "claude", "codex", "gemini", "opencode"}

// A machine is a scratch machine with the programs of either this build or the release.
type machine struct {
	*testenv.Env
	t *testing.T
	// bin holds the programs, and shop is the user's repository.
	bin, shop string
}

// newMachine returns a machine with this build and the user's own files.
func newMachine(t *testing.T) *machine {
	t.Helper()
	m := &machine{Env: testenv.New(t), t: t, bin: testenv.Bin(t)}
	m.shop = m.path("shop")
	m.Set("AUGMENT_GRAPH", "builtin")
	m.restore("testdata/user.txtar")
	return m
}

// upgradedMachine returns a machine on which this build has just replaced the release.
func upgradedMachine(t *testing.T) *machine {
	t.Helper()
	m := newMachine(t)
	m.restore(storedFile)
	return m
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// path takes a slash-separated name below the machine's root.
func (m *machine) path(name string) string { return filepath.Join(m.Root, name) }

func (m *machine) read(path string) []byte {
	m.t.Helper()
	data, err := os.ReadFile(path)
	m.must(err)
	return data
}

func (m *machine) write(path string, data []byte, mode os.FileMode) {
	m.t.Helper()
	m.must(os.MkdirAll(filepath.Dir(path), 0o700))
	m.must(os.WriteFile(path, data, mode))
}

func (m *machine) decode(data []byte, v any) {
	m.t.Helper()
	if err := json.Unmarshal(data, v); err != nil {
		m.t.Fatalf("%v in %q", err, data)
	}
}

// command prepares one of the programs to run in the user's repository.
func (m *machine) command(program string, args ...string) *exec.Cmd {
	if program == "harvest" && m.bin == testenv.Bin(m.t) {
		testenv.Build(m.t, "./cmd/harvest")
	}
	cmd := m.Command(filepath.Join(m.bin, program), args...)
	cmd.Dir = m.shop
	return cmd
}

// output runs a command that must succeed, and returns its standard output.
func (m *machine) output(cmd *exec.Cmd) []byte {
	m.t.Helper()
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		m.t.Fatalf("%q: %v\n%s%s", cmd.Args, err, out, exit.Stderr)
	}
	m.must(err)
	return out
}

func (m *machine) augment(args ...string) []byte {
	m.t.Helper()
	return m.output(m.command("augment", args...))
}

// fails runs a command that must exit with this status, and returns all that it printed.
func (m *machine) fails(status int, program string, args ...string) []byte {
	m.t.Helper()
	cmd := m.command(program, args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		m.t.Fatalf("%s %q: got %v, want exit status %d\n%s", program, args, err, status, out)
	}
	return out
}

func (m *machine) contains(text []byte, want string) {
	m.t.Helper()
	if !strings.Contains(string(text), want) {
		m.t.Errorf("no %q in:\n%s", want, text)
	}
}

// wrapServer makes the graph a script that runs server after the shell code in before.
func (m *machine) wrapServer(server, before string) {
	m.t.Helper()
	m.write(m.path("wrapper"), []byte("#!/bin/sh\n"+before+"\nexec '"+server+"' \"$@\"\n"), 0o755)
	m.Set("AUGMENT_GRAPH", m.path("wrapper"))
}

// answer is the part of a query's JSON that the tests look into.
type answer struct {
	Graph, Source, Text string
	Total               int
	Symbols             []struct {
		Name    string
		Callers []struct{ Name string }
	}
}

func (m *machine) query(args ...string) (a answer) {
	m.t.Helper()
	m.decode(m.augment(append(args, "--json")...), &a)
	return a
}

// status is the part of the JSON of augment status that the tests look into.
type status struct {
	Mode, Deadline string
	StateDir       string `json:"state_dir"`
	Problems       []struct{ Reason, Cause string }
	Notes          []string
	Hosts          []hostStatus
	Counters       map[string]any
}

type hostStatus struct {
	Host, File, Problem string
	Registered          bool
	LastEvent           string `json:"last_event"`
}

func (m *machine) status() (s status) {
	m.t.Helper()
	m.decode(m.augment("status", "--json"), &s)
	return s
}

// configMistakes returns what status finds wrong with the settings.
func (s status) configMistakes() (causes []string) {
	for _, p := range s.Problems {
		if p.Reason == "config" {
			causes = append(causes, p.Cause)
		}
	}
	return causes
}
