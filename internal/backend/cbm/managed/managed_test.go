package managed

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/backend/cbm/release/releasetest"
	"graphside/internal/base/paths"
)

type action func(*Store, context.Context) error

func install(v string) action {
	return func(s *Store, ctx context.Context) error { return s.Install(ctx, v) }
}
func pin(v string) action {
	return func(s *Store, ctx context.Context) error { return s.Pin(ctx, v) }
}

var (
	update    action = (*Store).Update
	unpin     action = func(s *Store, _ context.Context) error { return s.Unpin() }
	uninstall action = func(s *Store, _ context.Context) error { return s.Uninstall() }
)

// machine is a scratch HOME with no CBM, and a release server that has 1.0.0.
type machine struct {
	*testing.T
	server *releasetest.Server
	bin    string // its PATH
}

func newMachine(t *testing.T) machine {
	m := machine{t, releasetest.Serve(t), t.TempDir()}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("PATH", m.bin)
	t.Setenv("XDG_DATA_HOME", "")
	t.Setenv("AUGMENT_GRAPH", "")
	m.publish("1.0.0", releasetest.Sound)
	return m
}

func (m machine) publish(version string, fault releasetest.Fault) {
	m.server.Publish(version, releasetest.NewCBM(m.T, version, "").Script, fault)
}

func (m machine) try(act action) (string, error) {
	s, err := Open(nil)
	if err != nil {
		return "", err
	}
	defer s.Close()
	if err := act(s, m.Context()); err != nil {
		return "", err
	}
	used, _ := paths.CBM()
	return s.Report(used, ""), nil
}

func (m machine) does(act action, want string) {
	m.Helper()
	if report, err := m.try(act); err != nil || !strings.Contains(report, want) {
		m.Fatalf("got %q, %v; want a report with %q", report, err, want)
	}
}

func (m machine) refuses(act action, want string) {
	m.Helper()
	if report, err := m.try(act); err == nil || !strings.Contains(err.Error(), want) {
		m.Fatalf("got %q, %v; want an error with %q", report, err, want)
	}
}

// runs asks the CBM that augment would choose for its version.
func (m machine) runs(want string) {
	m.Helper()
	path, err := paths.CBM()
	if err != nil {
		m.Fatal(err)
	}
	if got, err := versionOf(m.Context(), path); got != want {
		m.Fatalf("%s is version %q (%v), want %s", path, got, err, want)
	}
}

func (m machine) write(path string, data []byte) {
	m.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o755); err != nil {
		m.Fatal(err)
	}
}

func TestLifeCycle(t *testing.T) {
	m := newMachine(t)
	m.refuses(update, "augment cbm install")
	m.does(install(""), "Installed CBM 1.0.0")
	m.runs("1.0.0")
	m.does(update, "1.0.0 is already installed")
	m.publish("1.1.0", releasetest.Sound)
	m.does(install(""), "1.0.0 is already installed")
	m.does(install("v1.0.0"), "1.0.0 is already installed")
	if n := m.server.Downloads(); n != 1 {
		t.Errorf("%d downloads of one release", n)
	}
	m.does(update, "Replaced CBM 1.0.0 with 1.1.0")
	m.runs("1.1.0")
	m.refuses(install("../1.0.0"), "not a version")
	m.refuses(install("9.9.9"), "404")
	m.does(uninstall, "Removed the managed CBM 1.1.0")
	m.does(uninstall, "no managed copy")
	if _, err := os.Stat(paths.Data()); err == nil {
		t.Errorf("%s was left behind", paths.Data())
	}
}

func TestPinWinsAndHolds(t *testing.T) {
	m := newMachine(t)
	m.write(filepath.Join(m.bin, "codebase-memory-mcp"), releasetest.NewCBM(t, "0.5.0", "").Script)
	m.publish("1.1.0", releasetest.Sound)
	m.does(install(""), "which comes first")
	m.runs("0.5.0")
	m.does(pin("1.0.0"), "It is pinned")
	m.runs("1.0.0")
	m.refuses(update, "pinned at 1.0.0")
	m.refuses(install("1.1.0"), "pinned at 1.0.0")
	m.does(pin("latest"), "with 1.1.0")
	m.runs("1.1.0")
	m.does(unpin, "no longer pinned")
	m.runs("0.5.0")
	m.refuses(pin("9.9.9"), "404")
	m.runs("0.5.0")
	m.does(pin(""), "It is pinned")
	m.does(uninstall, "which it does not manage")
	m.runs("0.5.0")
}

func TestBadReleaseLeavesThePreviousCopyWorking(t *testing.T) {
	for want, publish := range map[string]func(machine){
		"checksum mismatch": func(m machine) { m.publish("2.0.0", releasetest.WrongChecksum) },
		"cut short":         func(m machine) { m.publish("2.0.0", releasetest.CutDownload) },
		"truncated":         func(m machine) { m.publish("2.0.0", releasetest.Truncated) },
		"does not work":     func(m machine) { m.server.Publish("2.0.0", []byte("#!/bin/sh\nexit 3\n"), releasetest.Sound) },
		"says that it is": func(m machine) {
			m.server.Publish("2.0.0", releasetest.NewCBM(m.T, "3.0.0", "").Script, releasetest.Sound)
		},
	} {
		t.Run(want, func(t *testing.T) {
			m := newMachine(t)
			m.does(install(""), "Installed")
			publish(m)
			m.refuses(install("2.0.0"), want)
			m.refuses(pin("2.0.0"), "CBM 1.0.0 stays in place")
			m.runs("1.0.0")
			if left, _ := os.ReadDir(filepath.Dir(paths.ManagedCBM())); len(left) != 2 {
				t.Errorf("want the executable and its receipt alone, got %v", left)
			}
			m.publish("2.0.0", releasetest.Sound)
			m.does(update, "with 2.0.0")
		})
	}
}

func TestForeignCopyIsNeverTouched(t *testing.T) {
	for want, place := range map[string]func(m machine, theirs releasetest.CBM){
		"did not install": func(m machine, theirs releasetest.CBM) { m.write(paths.ManagedCBM(), theirs.Script) },
		"has changed": func(m machine, theirs releasetest.CBM) {
			m.does(install(""), "Installed")
			m.write(paths.ManagedCBM(), theirs.Script)
		},
		"a link": func(m machine, theirs releasetest.CBM) {
			m.write(paths.Pin(), nil)
			if err := os.Symlink(theirs.Path, paths.ManagedCBM()); err != nil {
				m.Fatal(err)
			}
		},
	} {
		t.Run(want, func(t *testing.T) {
			m := newMachine(t)
			place(m, releasetest.NewCBM(t, "0.5.0", ""))
			for _, act := range []action{install("1.0.0"), update, pin("1.0.0"), uninstall} {
				m.refuses(act, want)
			}
			m.runs("0.5.0")
		})
	}
}

func TestKillBetweenReceiptAndSwap(t *testing.T) {
	m := newMachine(t)
	m.does(install(""), "Installed")
	m.does(func(s *Store, _ context.Context) error {
		return s.writeReceipt(s.dir, record{"1.1.0", "never swapped in", "its archive"})
	}, "")
	m.write(filepath.Join(filepath.Dir(paths.ManagedCBM()), "stage", "1", "archive-1"), []byte("half"))
	m.runs("1.0.0")
	m.publish("1.1.0", releasetest.Sound)
	m.does(update, "Replaced CBM 1.0.0 with 1.1.0")
}

func TestOneCommandAtATime(t *testing.T) {
	m := newMachine(t)
	m.does(func(*Store, context.Context) error {
		m.refuses(install(""), "another `augment cbm` command")
		return nil
	}, "no managed copy")
}

func TestNoHome(t *testing.T) {
	m := newMachine(t)
	t.Setenv("HOME", "")
	m.refuses(install(""), "set HOME")
}
