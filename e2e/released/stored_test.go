//go:build unix

package released

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graphside/harvest"
)

const (
	configFile = "home/.config/graphside/config"
	managedCBM = "home/.local/share/graphside/cbm/codebase-memory-mcp"
)

func TestOldConfigTakesEffect(t *testing.T) {
	m := upgradedMachine(t)
	if s := m.status(); s.Deadline != "45s" || s.configMistakes() != nil {
		t.Errorf("got the deadline %s and the mistakes %q", s.Deadline, s.configMistakes())
	}
	unbounded := m.query("grep", "Order", "--limit", "12")
	if a := m.query("grep", "Order"); len(a.Symbols) != 2 || len(unbounded.Symbols) <= 2 {
		t.Errorf("limit: got %d of %d symbols, want 2 of more", len(a.Symbols), len(unbounded.Symbols))
	}
	if a := m.query("grep", "Wire"); a.Total != 1 || a.Symbols[0].Name != "WireShown" {
		t.Errorf("include and exclude: got %+v, want only WireShown", a.Symbols)
	}

	m.write(m.path(configFile), append(m.read(m.path(configFile)), "limit = 12\nbudget = 200\nmode = shadow\n"...), 0o644)
	roomy := m.query("glob", "**/*.go", "--budget", "4096")
	if a := m.query("glob", "**/*.go"); len(a.Text) > 200 || len(roomy.Text) <= 200 {
		t.Errorf("budget: got %d of %d bytes, want at most 200 of more", len(a.Text), len(roomy.Text))
	}
	if block := m.search("claude"); block != "" {
		t.Errorf("mode: got %q in shadow mode", block)
	}
}

func TestStatusReadsTheOldLogAndInstalls(t *testing.T) {
	m := upgradedMachine(t)
	var want status
	m.decode([]byte(m.withPaths(string(m.read(statusFile)))), &want)
	got := m.status()
	for name, value := range want.Counters {
		if diff := cmp.Diff(value, got.Counters[name]); diff != "" {
			t.Errorf("the counter %s (-release +now):\n%s", name, diff)
		}
	}
	for _, old := range want.Hosts {
		if !slices.Contains(got.Hosts, old) {
			t.Errorf("the release saw %+v, which is not among %+v", old, got.Hosts)
		}
	}
}

func TestUninstallRestoresTheUsersFiles(t *testing.T) {
	for name, reinstall := range map[string]bool{"directly": false, "after installing again": true} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			before := m.snapshot("home")
			m.restore(storedFile)
			if reinstall {
				m.augment(append([]string{"install"}, hosts...)...)
			}
			m.augment("uninstall")
			m.augment("cbm", "uninstall")
			if diff := cmp.Diff(before, m.snapshot("home")); diff != "" {
				t.Errorf("HOME differs (-before the release +now):\n%s", diff)
			}
			for _, dir := range []string{".codex", ".pi", ".claude/skills", ".omp/plugins"} {
				if _, err := os.Stat(m.path("home/" + dir)); err == nil {
					t.Errorf("%s, which the release created, is still there", dir)
				}
			}
		})
	}
}

func TestCBMCommandsReadTheOldReceipt(t *testing.T) {
	const newest = "1.2.0"
	m := upgradedMachine(t)
	m.Set("AUGMENT_GRAPH", "")
	server := m.publishCBM(newest)
	m.contains(m.augment("cbm", "install"), pinnedCBM)
	m.contains(m.fails(1, "augment", "cbm", "update"), pinnedCBM)
	if n := server.Downloads(); n != 0 {
		t.Errorf("%d downloads, though the pinned copy is in place", n)
	}
	m.augment("cbm", "unpin")
	m.contains(m.augment("cbm", "update"), pinnedCBM)
	m.contains([]byte(m.Run(m.path(managedCBM), "--version")), newest)
}

func TestOldReceiptStillProtectsAChangedCBM(t *testing.T) {
	m := upgradedMachine(t)
	changed := append(m.read(m.path(managedCBM)), "# the user's own build\n"...)
	m.write(m.path(managedCBM), changed, 0o755)
	m.fails(1, "augment", "cbm", "uninstall")
	if !bytes.Equal(m.read(m.path(managedCBM)), changed) {
		t.Error("the changed executable was replaced")
	}
}

func TestHarvestChecksAgainstTheOldLock(t *testing.T) {
	m := upgradedMachine(t)
	root := m.path("guidance")
	m.output(m.command("harvest", "check", "--root", root))
	if version, err := harvest.LockedVersion(root); version != pinnedCBM {
		t.Errorf("got the locked version %q and %v", version, err)
	}
	m.write(root+"/generated/cbm.go", []byte("package generated\n"), 0o644)
	m.contains(m.fails(1, "harvest", "check", "--root", root), "generated/cbm.go")
}
