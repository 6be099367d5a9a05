//go:build unix

package released

import (
	"os"
	"strings"
	"testing"
	"time"

	"graphside/internal/testenv/fakegraph"
)

func TestVariablesWinOverTheConfig(t *testing.T) {
	m := newMachine(t)
	m.Set("AUGMENT_MODE", "shadow")
	m.Set("AUGMENT_DEADLINE", "7s")
	m.Set("AUGMENT_MIRROR", "off")
	s := m.status()
	if s.Mode != "shadow" || s.Deadline != "7s" || s.StateDir != m.Get("AUGMENT_STATE_DIR") || s.configMistakes() != nil {
		t.Errorf("got %+v", s)
	}
	m.Set("AUGMENT_MIRROR", "perhaps")
	m.contains([]byte(strings.Join(m.status().configMistakes(), "\n")), "AUGMENT_MIRROR")
}

func TestIdleVariableEndsTheSidecar(t *testing.T) {
	m := newMachine(t)
	m.Set("AUGMENT_IDLE", "100ms")
	serve := m.command("augment", "serve")
	m.must(serve.Start())
	defer time.AfterFunc(2*time.Minute, func() { _ = serve.Process.Kill() }).Stop()
	if err := serve.Wait(); err != nil {
		t.Errorf("the sidecar did not end by itself: %v", err)
	}
}

func TestMirrorVariableKeepsToLiveAnswers(t *testing.T) {
	m := newMachine(t)
	m.Index(m.shop)
	m.Set("AUGMENT_MIRROR", "off")
	if a := m.query("grep", "SaveOrder"); a.Source != "live" || a.Total != 1 {
		t.Errorf("got %+v", a)
	}
}

func TestGraphVariableChoosesTheGraph(t *testing.T) {
	m := newMachine(t)
	for _, value := range []string{"builtin", "auto"} {
		m.Set("AUGMENT_GRAPH", value)
		if a := m.query("grep", "SaveOrder"); a.Graph != "builtin" || a.Total != 1 {
			t.Errorf("%s: got %+v", value, a)
		}
	}

	server := m.UseFake(fakegraph.Script{Projects: []fakegraph.Project{{
		Name: "shop", Root: m.shop, Nodes: []fakegraph.Node{{Name: "SaveOrder", File: "store/store.go", Lines: "5-5"}},
	}}})
	m.wrapServer(server, "env >"+m.path("environment"))
	if a := m.query("grep", "SaveOrder"); a.Graph != "cbm" || a.Total != 1 {
		t.Errorf("a path: got %+v", a)
	}
	for _, name := range []string{"CBM_CACHE_DIR", "CBM_RUNTIME_DIR"} {
		m.contains(m.read(m.path("environment")), name+"="+m.Get(name)+"\n")
	}
}

func TestVariablesMoveOurOwnFiles(t *testing.T) {
	m := upgradedMachine(t)
	m.must(os.Rename(m.path("home/.config"), m.path("config")))
	m.must(os.Rename(m.path("home/.local/share"), m.path("data")))
	m.Set("XDG_CONFIG_HOME", m.path("config"))
	m.Set("XDG_DATA_HOME", m.path("data"))
	if s := m.status(); s.Deadline != "45s" {
		t.Errorf("got the deadline %s, so the config was not found", s.Deadline)
	}
	m.contains(m.augment("cbm", "unpin"), pinnedCBM)
}

func TestVariablesMoveTheHarnessesSettings(t *testing.T) {
	m := newMachine(t)
	m.must(os.MkdirAll(m.path("moved/omp"), 0o700)) // OMP follows XDG_DATA_HOME only once this exists
	for _, c := range []struct{ host, variable, value, want string }{
		{"claude", "CLAUDE_CONFIG_DIR", m.path("moved"), "moved/settings.json"},
		{"codex", "CODEX_HOME", m.path("moved"), "moved/hooks.json"},
		{"gemini", "GEMINI_CLI_HOME", m.path("moved"), "moved/.gemini/settings.json"},
		{"pi", "PI_CODING_AGENT_DIR", m.path("moved"), "moved/extensions/"},
		{"opencode", "OPENCODE_CONFIG_DIR", m.path("moved"), "moved/plugins/"},
		{"opencode", "XDG_CONFIG_HOME", m.path("moved"), "moved/opencode/plugins/"},
		{"omp", "XDG_DATA_HOME", m.path("moved"), "moved/omp/plugins/"},
		{"omp", "PI_CONFIG_DIR", ".other", "home/.other/plugins/"},
		{"omp", "OMP_PROFILE", "work", "home/.omp/profiles/work/plugins/"},
		{"omp", "PI_PROFILE", "work", "home/.omp/profiles/work/plugins/"},
	} {
		m.Set(c.variable, c.value)
		if diff := m.augment("install", "--dry-run", c.host); !strings.Contains(string(diff), m.path(c.want)) {
			t.Errorf("with %s, installing %s does not write to %s", c.variable, c.host, c.want)
		}
		m.Set(c.variable, "")
	}
}
