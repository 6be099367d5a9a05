package install

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/testenv"
)

// nativeInstalls are the files that each host's own commands leave, and an edit that disables the plugin.
var nativeInstalls = map[string]struct {
	files           map[string]string
	file, old, with string
}{
	"claude": {map[string]string{
		".claude/plugins/installed_plugins.json": `{"version": 2, "plugins": {"graphside@team": [{"scope": "user"}]}}`,
		claudeFile:                               `{"enabledPlugins": {"graphside@team": true}}`,
	}, claudeFile, "true", "false"},
	"codex": {map[string]string{
		".codex/plugins/cache/team/graphside/1/hooks/codex.json": `{"hooks": {"PostToolUse": [` + otherGroup + `]}}`,
		".codex/config.toml": "[plugins.\"graphside@team\"]\nenabled = true\n" +
			"[hooks.state.\"graphside@team:hooks/codex.json:post_tool_use:0:0\"]\ntrusted_hash = \"sha256:0\"\n",
	}, ".codex/config.toml", "true", "false"},
	"gemini": {map[string]string{
		".gemini/extensions/graphside/gemini-extension.json": `{"name": "graphside"}`,
		".gemini/extensions/extension-enablement.json":       `{"graphside": {"overrides": ["!/elsewhere/*", "/*"]}}`,
	}, ".gemini/extensions/extension-enablement.json", `"/*"`, `"!/*"`},
}

func withNativePlugin(t *testing.T, host string) *machine {
	m := newMachine(t)
	for name, text := range nativeInstalls[host].files {
		m.write(name, text)
	}
	m.write("repo/.git/HEAD", "")
	t.Chdir(m.path("repo"))
	return m
}

func TestANativePluginGetsNoSecondHook(t *testing.T) {
	for host, native := range nativeInstalls {
		t.Run(host, func(t *testing.T) {
			m := withNativePlugin(t, host)
			if s := m.state(host); !s.Registered || !strings.HasPrefix(s.Plugin, pluginName) || s.Problem != "" {
				t.Errorf("%+v", s)
			}
			same := m.unchanged()
			for _, m.Project = range []string{m.path("repo"), ""} {
				m.contains(m.install(host), "already installed, as the plugin")
				m.contains(m.uninstall(host), "kept the plugin", "`"+host+" ")
			}
			same()

			m.edit(native.file, native.old, native.with)
			m.contains(m.state(host).Problem, "is disabled")
			m.contains(m.install(host), host+": installed")
			m.edit(native.file, native.with, native.old)
			m.contains(m.state(host).Note, "runs the hook too", "augment uninstall "+host)
		})
	}
}

func TestANativePluginHasItsOwnObstacles(t *testing.T) {
	m := withNativePlugin(t, "codex")
	m.edit(".codex/config.toml", ":0:0", ":1:0")
	m.contains(m.install("codex"), "Still needed:", "/hooks")
	m.edit(".codex/config.toml", "true", "")
	m.contains(m.install("codex"), "already installed, as the plugin", "line 2 is not valid TOML")

	m = withNativePlugin(t, "claude")
	m.Project = m.path("repo")
	m.write("repo/.claude/settings.json", `{"disableAllHooks": true}`)
	m.contains(m.state("claude").Problem, "disableAllHooks")
	m.write("repo/.claude/settings.local.json", `{"enabledPlugins": {"graphside@team": false}}`)
	m.contains(m.state("claude").Problem, "is disabled")
	m.Project = ""
	t.Setenv("PATH", "")
	m.contains(m.state("claude").Problem, "finds no augment-hook")
}

func TestEveryManifestHasThePackagesVersion(t *testing.T) {
	versions := map[string]bool{}
	for _, name := range []string{"package.json", "gemini-extension.json", "plugin/.claude-plugin/plugin.json", "plugin/.codex-plugin/plugin.json"} {
		var manifest struct{ Name, Version string }
		err := json.Unmarshal(readThrough(filepath.Join(testenv.Module(), name)), &manifest)
		if versions[manifest.Version] = true; err != nil || manifest.Name != pluginName || len(versions) > 1 {
			t.Errorf("%s has %+v: %v", name, manifest, err)
		}
	}
}

func TestThePluginsScriptFindsTheHookOrSaysOnceHowToGetIt(t *testing.T) {
	m := newMachine(t)
	m.write("repo/.git/HEAD", "")
	m.write(".git/HEAD", "")
	plant := func(dir string) {
		m.must(os.MkdirAll(m.path(dir), 0o755))
		m.must(os.Rename(m.program("planted", `echo "`+dir+` $1"`), m.path(dir+"/augment-hook")))
	}
	forward := func(event string, variables ...string) string {
		cmd := exec.Command("/bin/sh", filepath.Join(testenv.Module(), "plugin", "hooks", "forward.sh"), "codex")
		path := strings.Join([]string{"", ".", "bin", m.path("repo/bin"), m.path("node_modules/.bin"), m.path("my *"), "/usr/bin", "/bin"}, ":")
		cmd.Dir, cmd.Env, cmd.Stdin = m.path("repo"), append([]string{"HOME=" + m.home, "PATH=" + path}, variables...), strings.NewReader(event)
		out, err := cmd.CombinedOutput()
		m.must(err)
		return string(out)
	}
	for _, dir := range []string{"repo", "repo/bin", "node_modules/.bin", "my tools"} {
		plant(dir)
	}
	const start = `{"hook_event_name":"SessionStart","source":"startup"}`
	var reply map[string]string
	m.must(json.Unmarshal([]byte(forward(start)), &reply))
	if m.contains(reply["systemMessage"], "go install"); len(reply) != 1 {
		t.Errorf("the reply has more than a notice: %q", reply)
	}
	if out := forward(start, "AUGMENT_MODE=off") + forward(`{"source":"compact"}`) + forward(inJSON(start)+strings.Repeat("\xff", 1<<20)); out != "" {
		t.Errorf("it printed %q", out)
	}
	for _, dir := range []string{"go/bin", ".local/bin", "my *"} {
		plant(dir)
		if got := forward(start); got != dir+" codex\n" {
			t.Errorf("it ran %q, want the hook in %s", got, dir)
		}
	}
}
