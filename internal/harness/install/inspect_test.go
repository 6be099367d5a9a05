package install

import (
	"os"
	"path/filepath"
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
