package harvest

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graphside/internal/backend/cbm/release/releasetest"
)

func TestFromCBM(t *testing.T) {
	fake := releasetest.NewCBM(t, "1.0.0", "")
	h := must(FromCBM(t.Context(), fake.Path))
	if h.Version != "1.0.0" || len(h.Files) != 5 || !strings.HasSuffix(string(h.Files["rules/codebase-memory.md"]), "---\nTry the graph first.\n") {
		t.Errorf("got %q", h)
	}
	want := []string{"--version", "daemon status", "install --clients", "install -y --force --skip-binary --clients=claude,augment"}
	if diff := cmp.Diff(want, fake.Calls()); diff != "" {
		t.Errorf("calls (-want +got):\n%s", diff)
	}
}

func TestGuardRefusesBeforeAnyInstall(t *testing.T) {
	for status, want := range map[string]string{
		"echo 'daemon: active (permanent)'":            "live daemon",
		"echo 'unknown command'; exit 1":               "unknown command",
		"exit 0":                                       "cannot tell",
		"echo 'daemon: not running'":                   "cannot tell",
		"echo 'daemon: not running'; kill -9 $$":       "cannot tell",
		"echo 'daemon: not running, or is it'; exit 2": "cannot tell",
	} {
		fake := releasetest.NewCBM(t, "1.0.0", "status() { "+status+"; }")
		_, err := FromCBM(t.Context(), fake.Path)
		wantError(t, err, want)
		if !errors.Is(err, ErrDaemon) || !slices.Equal(fake.Calls(), []string{"--version", "daemon status"}) {
			t.Errorf("%s: got %v after the calls %q", status, err, fake.Calls())
		}
	}
}

func TestBrokenInstallerLeavesTheOutputsWhole(t *testing.T) {
	root := harvested(t)
	before := snapshot(t, root)
	for _, c := range []struct {
		overrides, want string
		is              error
	}{
		{"emit() { :; }", "did not write ~/.claude/skills/codebase-memory/SKILL.md", ErrMissing},
		{"after() { rm .augment/agents/*scout.md; }", "codebase-memory-scout.md", ErrMissing},
		{"clients() { echo '  claude  One'; echo 'Example: augment'; }", `no client "augment"`, ErrMissing},
		{`after() { printf -- '---\nname: codebase-memory\ntools: mcp__x\n---\n' >.augment/agents/codebase-memory.md; }`, "MCP tool", ErrShape},
		{"emit() { echo 'disk full' >&2; exit 7; }", "disk full", nil},
		{"serve() { echo 'another cache is live' >&2; exit 1; }", "another cache is live", nil},
		{"main() { echo 'grep 3.11'; }", "not codebase-memory-mcp", nil},
	} {
		_, err := Collect(t.Context(), root, releasetest.NewCBM(t, "2.0.0", c.overrides).Path)
		wantError(t, err, c.want)
		if c.is != nil && !errors.Is(err, c.is) {
			t.Errorf("%v is not %v", err, c.is)
		}
	}
	wantTree(t, root, before)
}

func TestHungInstallerIsKilled(t *testing.T) {
	fake := releasetest.NewCBM(t, "1.0.0", "emit() { sleep 600; }")
	c := must(openCBM(t.Context(), fake.Path))
	defer c.remove()
	defer func(old time.Duration) { stepLimit = old }(stepLimit)
	stepLimit = 200 * time.Millisecond
	_, err := c.guidance(t.Context())
	wantError(t, err, "did not finish within 200ms")
	wantNoProcess(t, c.home)
}

func TestHungServerIsKilled(t *testing.T) {
	fake := releasetest.NewCBM(t, "1.0.0", "serve() { sleep 600; }")
	c := must(openCBM(t.Context(), fake.Path))
	defer c.remove()
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := c.tools(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	wantNoProcess(t, c.home)
}

// wantNoProcess waits for every process with that HOME to end, where there is a /proc to tell.
func wantNoProcess(t *testing.T, home string) {
	t.Helper()
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		for tries := 0; ; tries++ {
			environ, _ := os.ReadFile("/proc/" + e.Name() + "/environ")
			if !strings.Contains(string(environ), "HOME="+home+"\x00") {
				break
			}
			if tries == 2000 {
				t.Fatalf("process %s was left behind", e.Name())
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func TestLingeringDaemonIsStopped(t *testing.T) {
	fake := releasetest.NewCBM(t, "1.0.0", `after() { : >"$calls.up"; }; stop() { rm "$calls.up"; }
status() { test -f "$calls.up" && echo 'daemon: active' && exit; echo 'daemon: not running'; exit 1; }`)
	must(Collect(t.Context(), t.TempDir(), fake.Path))
	if _, err := os.Stat(fake.Path + ".calls.up"); err == nil {
		t.Errorf("the daemon still runs after %q", fake.Calls())
	}
}

// decoys points the variables that lead an installer out of its HOME at a directory, and returns it.
func decoys(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{"HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME", "CODEX_HOME", "CBM_CACHE_DIR", "CBM_RUNTIME_DIR", "SOME_FUTURE_HOME"} {
		t.Setenv(name, dir)
	}
	return dir
}

func TestInstallerSeesOnlyItsScratch(t *testing.T) {
	fake := releasetest.NewCBM(t, "1.0.0", `after() { env >"$calls.env"; printf %s "$HOME" >"$calls.home"; }`)
	decoy := decoys(t)
	must(FromCBM(t.Context(), fake.Path))
	if env := get("", fake.Path+".calls.env"); strings.Contains(env, decoy) || !strings.Contains(env, "CBM_RUNTIME_DIR=") {
		t.Errorf("the installer's environment:\n%s", env)
	}
	if _, err := os.Stat(get("", fake.Path+".calls.home")); err == nil {
		t.Error("the scratch HOME was left behind")
	}
}
