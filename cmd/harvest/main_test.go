package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/backend/cbm/release"
	"graphside/internal/backend/cbm/release/releasetest"
)

// TestMain lets the test binary stand in for the command, so that exit statuses are the real ones.
func TestMain(m *testing.M) {
	if os.Getenv("HARVEST_TEST_MAIN") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

type session struct {
	*testing.T
	dir    string
	env    []string
	server *releasetest.Server
}

// newSession returns a root that was harvested from the published release 1.0.0.
func newSession(t *testing.T) *session {
	s := &session{T: t, dir: t.TempDir(), server: releasetest.Serve(t)}
	s.env = []string{"HARVEST_TEST_MAIN=1", "GORACE=atexit_sleep_ms=0", "HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), release.EnvURL + "=" + s.server.URL}
	s.publish("1.0.0", releasetest.Sound)
	s.run(0, "harvested CBM 1.0.0: 7 files changed", "--latest")
	return s
}

func (s *session) publish(version string, fault releasetest.Fault) {
	s.server.Publish(version, releasetest.NewCBM(s.T, version, "").Script, fault)
}

func (s *session) run(status int, want string, args ...string) {
	s.Helper()
	self, err := os.Executable()
	if err != nil {
		s.Fatal(err)
	}
	cmd := exec.Command(self, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	out, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != status || !strings.Contains(string(out), want) {
		s.Fatalf("harvest %q exited with %d, want %d and %q:\n%s", args, got, status, want, out)
	}
}

func (s *session) write(path, text string) {
	if err := os.WriteFile(filepath.Join(s.dir, path), []byte(text), 0o644); err != nil {
		s.Fatal(err)
	}
}

func TestANewReleaseIsDriftUntilAdopted(t *testing.T) {
	s := newSession(t)
	s.run(0, "no drift", "check", "--latest")
	s.publish("2.0.0", releasetest.Sound)
	s.run(0, "no drift from a fresh harvest of CBM 1.0.0", "check", "--pinned")
	s.run(1, "-# Graph 1.0.0\n+# Graph 2.0.0\nfix: go run ./cmd/harvest --latest\n", "check", "--latest")
	s.run(0, "wrote harvest.json", "--latest")
	s.run(0, "0 files changed", "--pinned")
}

func TestHandEdit(t *testing.T) {
	s := newSession(t)
	cbm := releasetest.NewCBM(t, "1.0.0", "").Path
	s.write("generated/cbm.go", "package generated\n")
	s.dir = filepath.Join(s.dir, "rules")
	s.run(1, "generated/cbm.go: does not match", "check")
	s.run(1, "fix: go run ./cmd/harvest --graph "+cbm+` --root ".."`, "check", "--graph", cbm, "--root", "..")
	s.env = append(s.env, "AUGMENT_GRAPH="+cbm)
	s.run(0, "wrote generated/cbm.go")
	s.run(0, "no drift from harvest.json", "check")
}

func TestCouldNotCheck(t *testing.T) {
	s := newSession(t)
	for fault, want := range map[releasetest.Fault]string{
		releasetest.WrongChecksum: "checksum mismatch",
		releasetest.CutDownload:   "cut short",
		releasetest.Truncated:     "truncated",
	} {
		s.publish("2.0.0", fault)
		s.run(2, want, "check", "--latest")
		s.run(2, want, "--latest")
	}
	s.run(0, "no drift", "check", "--pinned")
	s.run(2, "cannot run CBM", "check", "--graph", "./absent")
	s.run(2, "--graph is empty", "check", "--graph=")
	s.run(2, "none of the others", "check", "--pinned", "--latest")
	s.run(2, "unknown command", "chek")
	s.run(2, "absent", "check", "--root", "absent")
	s.write("harvest.json", "{")
	s.run(2, "cannot read harvest.json", "check")
}

func TestWorksWithoutCBMAndSaysSo(t *testing.T) {
	s := newSession(t)
	if err := os.CopyFS(s.dir, os.DirFS("../../harvest/testdata/checkout")); err != nil {
		t.Fatal(err)
	}
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	s.env = append(s.env, "AUGMENT_GRAPH=builtin", "GOCACHE="+strings.TrimSpace(string(cache)))
	s.run(0, "harvested augment: 10 files changed\nskipped CBM")
	s.write("rules/codebase-memory.md", "by hand")
	s.run(1, "fix: go run ./cmd/harvest --pinned")
}
