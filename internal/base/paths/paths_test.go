//go:build unix

package paths_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/base/paths"
)

func TestNoPathIsRelativeWithoutAHome(t *testing.T) {
	for _, home := range []string{"", "relative"} {
		for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
			t.Setenv(name, home)
		}
		t.Setenv("AUGMENT_STATE_DIR", "")
		if paths.State() != paths.Temp() || paths.Config() != "" || paths.ManagedCBM() != "" {
			t.Errorf("with the home %q: state %q, config %q, CBM %q", home, paths.State(), paths.Config(), paths.ManagedCBM())
		}
	}
}

func TestOrderOfCBMs(t *testing.T) {
	home, bin := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PATH", bin)
	t.Setenv("XDG_DATA_HOME", "")
	t.Setenv("AUGMENT_GRAPH", "")
	if path, err := paths.CBM(); err == nil {
		t.Fatalf("found %s on an empty machine", path)
	}
	local, onPath := filepath.Join(home, ".local/bin/codebase-memory-mcp"), filepath.Join(bin, "codebase-memory-mcp")
	for _, step := range []struct{ add, want string }{
		{paths.ManagedCBM(), paths.ManagedCBM()}, {local, local}, {onPath, onPath}, {paths.Pin(), paths.ManagedCBM()},
	} {
		if err := os.MkdirAll(filepath.Dir(step.add), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(step.add, nil, 0o700); err != nil {
			t.Fatal(err)
		}
		if got, err := paths.CBM(); got != step.want {
			t.Errorf("after adding %s: found %q, %v", step.add, got, err)
		}
	}
	t.Setenv("AUGMENT_GRAPH", local)
	if got, err := paths.CBM(); got != local {
		t.Errorf("AUGMENT_GRAPH should win: found %q, %v", got, err)
	}
}

func TestSearchPathLeavesOutTheCheckout(t *testing.T) {
	home := t.TempDir()
	for _, dir := range []string{".git", "repo/.git", "repo/svc", "brew/.git"} {
		if err := os.MkdirAll(filepath.Join(home, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", strings.ReplaceAll("~/repo/.venv/bin:~/bin:bin::~/brew/bin:~/x/node_modules/.bin:~/repo:~/repository:/usr/bin", "~", home))
	t.Chdir(filepath.Join(home, "repo/svc"))
	if got := strings.ReplaceAll(strings.Join(paths.SearchPath(), ":"), home, "~"); got != "~/bin:~/brew/bin:~/repository:/usr/bin" {
		t.Errorf("got %s", got)
	}
}
