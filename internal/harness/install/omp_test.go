package install

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graphside/harvest"
	"graphside/internal/testenv"
)

const (
	ompLockFile = ".omp/plugins/" + ompLock
	ompLinked   = ".omp/plugins/node_modules/" + pluginName
	ompMCP      = ".omp/agent/mcp.json"
	ompCBMSkill = ".omp/agent/" + cbmSkill
)

func TestThePluginIsCompleteAndKeepsTheUsersChoices(t *testing.T) {
	m := newMachine(t)
	m.install("omp")
	for _, name := range []string{
		"package.json", "extension/omp.ts", "extension/omp-augment.ts", "extension/hook.ts", "extension/installed.json",
		"skills/code-graph/SKILL.md", "rules/code-graph.md", "agents/code-graph.md",
	} {
		m.read(filepath.Join(ompLinked, name))
	}
	m.edit(ompLockFile, `"enabledFeatures": null`, `"enabledFeatures": []`)
	m.edit(ompLockFile, `"version": "`, `"version": "old`)
	m.contains(m.install("omp"), "feature is off", "omp plugin features graphside")
	if lock := m.read(ompLockFile); !strings.Contains(lock, `"enabledFeatures": []`) || strings.Contains(lock, "old") {
		t.Errorf("the lock:\n%s", lock)
	}
}

func TestEveryRouteGivesOMPTheSameGuidance(t *testing.T) {
	env := testenv.New(t)
	env.Run("augment", "install", "omp")
	for _, name := range []string{"skills/code-graph/SKILL.md", "rules/code-graph.md", "agents/_code-graph.md"} {
		installed := readThrough(filepath.Join(env.Home, ompLinked, strings.Replace(name, "_", "", 1)))
		if installed == nil || digest(installed) != digest(readThrough(filepath.Join(testenv.Module(), name))) {
			t.Errorf("%s is not what `augment install omp` writes; run `go run ./cmd/harvest`", name)
		}
	}
}

func TestAPluginFromAnotherRouteStays(t *testing.T) {
	m := newMachine(t)
	m.write("checkout/package.json", "{}")
	m.link(ompLinked, m.path("checkout"))
	m.write(ompLockFile, `{"plugins":{"graphside":{"version":"9","enabled":true}}}`)
	defer m.unchanged()()
	m.contains(m.install("omp"), "kept the plugin")
	if s := m.state("omp"); !s.Registered || s.Problem != "" {
		t.Errorf("%+v", s)
	}
	m.contains(m.uninstall("omp"), "omp plugin uninstall graphside")
}

func TestTheMCPEntryIsAddedOnlyWhenThereIsNone(t *testing.T) {
	for _, tt := range []struct {
		file, servers string
		added         bool
	}{
		{ompMCP, `"docs": {"command": "docs"}`, true},
		{ompMCP, `"codebase-memory-mcp": {"command": "CBM"}`, false},
		{ompMCP, `"graph": {"command": "npx", "args": ["codebase-memory-mcp"]}`, false},
		{".omp/agent/.mcp.json", `"codebase-memory": {"command": "x"}`, false},
	} {
		m := newMachine(t)
		cbm := m.program(cbmServer, "exit 1")
		m.write(tt.file, `{"mcpServers": {`+strings.ReplaceAll(tt.servers, "CBM", cbm)+`}}`)
		restored, before := m.unchanged(), string(readThrough(m.path(ompMCP)))
		m.install("omp")
		if after := string(readThrough(m.path(ompMCP))); (after != before) != tt.added || tt.added && !strings.Contains(after, cbm) {
			t.Errorf("%s became %s", tt.servers, after)
		}
		m.uninstall("omp")
		restored()
	}
}

func TestOurMCPEntryFollowsCBM(t *testing.T) {
	m := newMachine(t)
	defer m.unchanged()()
	first := m.program(cbmServer, "exit 1")
	m.install("omp")
	second := m.program("newer/"+cbmServer, "exit 1")
	t.Setenv("AUGMENT_GRAPH", second)
	m.install("omp")
	m.contains(m.read(ompMCP), second)
	t.Setenv("AUGMENT_GRAPH", first)
	m.must(FollowCBM(t.Context(), m.Options))
	m.contains(m.read(ompMCP), `"`+first+`"`)
	m.must(errors.Join(os.Remove(first), os.Remove(second)))
	m.install("omp")
	if exists(m.path(ompMCP)) {
		t.Errorf("with CBM gone: %q", m.read(ompMCP))
	}
	m.uninstall("omp")
}

func (m *machine) harvested(version string, names ...string) {
	h := harvest.Harvest{Version: version, Files: map[string][]byte{}}
	for _, name := range names {
		h.Files[name] = []byte(version)
	}
	at, err := ompSite()
	m.must(err)
	_, err = (&job{}).carryOut(m.Context(), []item{harvested{at, h}}, item.install)
	m.must(err)
}

func TestAMovedDirectoryTakesTheSkillButNotTheAgents(t *testing.T) {
	m := newMachine(t)
	t.Setenv("PI_CODING_AGENT_DIR", m.path("moved"))
	defer m.unchanged()()
	m.harvested("1", cbmSkill, "agents/scout.md")
	m.read("moved/" + cbmSkill)
	m.read(".omp/agent/agents/scout.md")
	m.uninstall("omp")
}

func TestHarvestFollowsCBMsVersionAndYieldsToItsFiles(t *testing.T) {
	m := newMachine(t)
	m.write(".omp/agent/agents/theirs.md", "by CBM")
	defer m.unchanged()()
	due := func(version string, want bool) {
		t.Helper()
		if HarvestDue(version) != want {
			t.Errorf("HarvestDue(%q) = %v", version, !want)
		}
	}
	due("1", false)
	m.install("omp")
	due("1", true)
	due("", false)
	m.harvested("1", cbmSkill, "rules/dropped.md", "agents/theirs.md")
	due("1", false)
	due("2", true)
	m.harvested("2", cbmSkill, "agents/theirs.md")
	due("2", false)
	if m.read(ompCBMSkill) != "2" || exists(m.path(".omp/agent/rules")) {
		t.Errorf("after the second harvest: %v", m.snapshot())
	}
	m.must(os.Remove(m.path(ompCBMSkill)))
	due("2", true)
	m.uninstall("omp")
}

func TestARefusedHarvestDoesNotFailTheInstall(t *testing.T) {
	m := newMachine(t)
	// This CBM sees a daemon until the sidecar is stopped, and cannot be harvested after.
	stopped := filepath.Join(m.bin, "stopped")
	m.program(cbmServer, `case $1 in
--version) echo codebase-memory-mcp 0.9.0 ;;
daemon) [ -e '`+stopped+`' ] && echo 'daemon: not running' && exit 1; echo 'daemon: active' ;;
esac`)
	m.contains(m.install("omp"), "omp: installed", harvest.ErrDaemon.Error(), "augment cbm harvest")
	if err := Harvest(t.Context(), m.Options); !errors.Is(err, harvest.ErrDaemon) {
		t.Errorf("Harvest: %v", err)
	}
	m.StopSidecar = func(context.Context) error { return os.WriteFile(stopped, nil, 0o644) }
	if err := Harvest(t.Context(), m.Options); !errors.Is(err, harvest.ErrMissing) {
		t.Errorf("with our sidecar stopped, the guard should let the harvest go on: %v", err)
	}
}

func TestHarvestOfRealCBM(t *testing.T) {
	cbm := testenv.CBM(t)
	m := newMachine(t)
	t.Setenv("AUGMENT_GRAPH", cbm)
	defer m.unchanged()()
	m.install("omp")
	m.contains(m.read(ompCBMSkill), "search_graph")
	m.contains(m.read(ompMCP), cbm)
	m.must(Harvest(t.Context(), m.Options))
	m.contains(m.out.String(), "up to date with CBM")
	m.uninstall("omp")
}
