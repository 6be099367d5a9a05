package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInspectNamesTheCauseAndTheFix(t *testing.T) {
	const cbmHooks = `"hooks": {"PreToolUse": [{"hooks": [{"command": "~/.claude/hooks/cbm-code-discovery-gate"}]}],`
	for _, tt := range []struct{ host, file, old, with, problem, fix string }{
		{"claude", claudeFile, "{", "{,", "line 1, column 2", "correct that line"},
		{"claude", claudeFile, `"hooks"`, `"unhooked"`, "not registered", "augment install claude"},
		{"claude", claudeFile, "PostToolUse", "Stop", "not registered for PostToolUse", "augment install claude"},
		{"claude", claudeFile, "{", `{"disableAllHooks": true,`, "disableAllHooks", "remove it"},
		{"claude", claudeFile, `"hooks": {`, cbmHooks, "twice", "remove CBM's"},
		{"codex", ".codex/hooks.json", "{", "{", "approve", "/hooks"},
		{"codex", ".codex/hooks.json", "{", "\ufeff{ // mine", "cannot parse", "byte order mark and comments"},
		{"gemini", ".gemini/settings.json", "{", `{"hooksConfig": {"enabled": false},`, "hooksConfig.enabled", "true"},
		{"qwen", ".qwen/settings.json", "{", `{"disableAllHooks": true,`, "disableAllHooks", "remove it"},
		{"droid", droidFile, `"hooks": {`, `"hooks": {"hooksDisabled": true,`, "hooks.hooksDisabled", "remove it"},
		{"copilot", copilotFile, "{", `{"disableAllHooks": true,`, "disableAllHooks", "remove it"},
		{"omp", ompLockFile, `"enabled": true`, `"enabled": false`, "disabled", "omp plugin enable graphside"},
	} {
		m := newMachine(t)
		m.install(tt.host)
		m.edit(tt.file, tt.old, tt.with)
		s := m.state(tt.host)
		m.contains(s.Problem, tt.problem)
		m.contains(s.Fix, tt.fix)
	}
}

func TestInspectNoticesThatTheBinaryIsGone(t *testing.T) {
	m := newMachine(t)
	m.install(Hosts()...)
	m.must(os.Remove(filepath.Join(m.bin, "augment-hook")))
	for _, s := range Inspect(m.home) {
		m.contains(s.Problem, "is gone")
		m.contains(s.Fix, "augment install "+s.Host)
	}
}

func TestAnOlderPluginThatOMPInstalledIsLeftToOMP(t *testing.T) {
	m := newMachine(t)
	m.write(ompLockFile, `{"plugins": {"graphside": {"enabled": true}}}`)
	m.write(".omp/plugins/node_modules/graphside/package.json", "{}")
	m.write(".omp/plugins/node_modules/graphside/extension/omp-augment.ts", "// It forwards only searches.")
	m.contains(m.state("omp").Note, "adds the edit events", "omp plugin uninstall graphside")
}

func TestCodexApprovalIsLeftToTheUser(t *testing.T) {
	m := newMachine(t)
	m.contains(m.install("codex"), "/hooks")
	if exists(m.path(".codex/config.toml")) {
		t.Error("install wrote the file that holds approvals")
	}
	approve := func(file string, groups ...string) {
		text := ""
		for _, group := range groups {
			text += `[hooks.state."` + m.path(file) + `:post_tool_use:` + group + `:0"]` + "\ntrusted_hash = \"sha256:0\"\n"
		}
		m.write(".codex/config.toml", text)
	}
	approve("elsewhere/.codex/hooks.json", "0", "1")
	m.contains(m.state("codex").Problem, "approve")
	approve(".codex/hooks.json", "0")
	m.contains(m.state("codex").Problem, "approve")
	approve(".codex/hooks.json", "0", "1")
	if s := m.state("codex"); s.Problem != "" {
		t.Errorf("once approved: %+v", s)
	}
	m.edit(".codex/hooks.json", `"Bash"`, `"older"`)
	m.contains(m.install("codex"), "changed hook until you approve it")
}

func TestAProjectsRegistrationCountsBelowItOnly(t *testing.T) {
	m := newMachine(t)
	m.write("repo/src/nested/.git/HEAD", "")
	m.Project = m.path("repo")
	m.install("claude")
	for dir, want := range map[string]bool{"repo/src": true, "repo/src/nested": false, ".": false} {
		if m.Project = m.path(dir); m.state("claude").Registered != want {
			t.Errorf("in %s: %+v", dir, m.state("claude"))
		}
	}
}

func TestCBMsOwnHooksAreNoticed(t *testing.T) {
	const command = `{"hooks": [{"command": "'/bin/codebase-memory-mcp' hook-augment --dialect x"}]}`
	for _, tt := range []struct{ host, file, text, fix string }{
		{"gemini", ".gemini/settings.json", `{"hooks": {"AfterTool": [` + command + `]}}`, "CBM's AfterTool entries"},
		{"gemini", ".gemini/settings.json", `{"hooks": {"SessionStart": [` + command + `]}}`, ""},
		{"qwen", ".qwen/settings.json", `{"hooks": {"PostToolUse": [` + command + `]}}`, "CBM's PostToolUse entries"},
		{"opencode", ".config/opencode/plugins/cbm-augment.ts", "spawn(BIN, ['hook-augment'])", "remove ~/.config/opencode/plugins/cbm-augment.ts"},
		{"opencode", ".config/opencode/plugins/cbm-augment.ts", "// emptied by CBM's uninstaller", ""},
	} {
		for _, project := range []string{"", "repo"} {
			m := newMachine(t)
			m.write(tt.file, tt.text)
			if m.write("repo/.git/HEAD", ""); project != "" {
				m.Project = m.path(project)
			}
			m.contains(m.install(tt.host), tt.fix)
			if s := m.state(tt.host); (s.Problem == repeatedByCBM) != (tt.fix != "") {
				t.Errorf("with %s: %+v", tt.text, s)
			}
		}
	}
}

func TestCodexMayNeedItsHooksFeatureOn(t *testing.T) {
	for _, tt := range []struct{ version, config, fix string }{
		{"0.118.0", "", "codex features enable codex_hooks"},
		{"0.118.0", "[features]\n# codex_hooks = true\n", "codex features enable codex_hooks"},
		{"0.118.0", "\ufeff[features]\r\ncodex_hooks = true\r\n", ""},
		{"0.123.0", "features.codex_hooks = true", ""},
		{"0.124.0", "", ""},
		{"0.129.0", "", "/hooks"},
		{"0.0.0", "", "/hooks"},
		{"0.177.3", "features = { hooks = false }", "set it to true in ~/.codex/config.toml"},
		{"0.177.3", "model = s3cret", "correct that file"},
	} {
		m := newMachine(t)
		m.program("codex", `echo "codex-cli `+tt.version+`"; echo >"$CODEX_HOME/litter"`)
		m.write(".codex/config.toml", tt.config)
		out := m.install("codex")
		m.contains(out, tt.fix)
		if s := m.state("codex"); (s.Problem == "") != (tt.fix == "") || strings.Contains(out, "s3cret") || exists(m.path(".codex/litter")) {
			t.Errorf("%s with %q: %+v", tt.version, tt.config, s)
		}
	}
}
