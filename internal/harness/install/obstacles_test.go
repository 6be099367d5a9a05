package install

import (
	"strings"
	"testing"
)

func inRepository(t *testing.T) *machine {
	m := newMachine(t)
	m.write("repo/.git/HEAD", "")
	t.Chdir(m.path("repo"))
	return m
}

func TestAProjectCanTurnTheUsersHookOff(t *testing.T) {
	for _, file := range []string{"settings.json", "settings.local.json"} {
		m := inRepository(t)
		m.write("repo/.claude/"+file, `{"disableAllHooks": true}`)
		for _, m.DryRun = range []bool{true, false} {
			m.contains(m.install("claude"), "Still needed:", "disableAllHooks turns every hook off: remove it from ~/repo/.claude/"+file)
		}
		if s := m.state("claude"); s.Problem != "" {
			t.Errorf("outside the project: %+v", s)
		}
		m.Project = m.path("repo")
		m.contains(m.state("claude").Problem, "disableAllHooks")
	}
}

func TestDroidsUserHearsOfARivalHook(t *testing.T) {
	for _, c := range []struct {
		file, matcher string
		rival         bool
	}{{".factory/hooks.json", "Grep", true}, {"repo/.factory/hooks.json", "*", true}, {".factory/hooks.json", "WebSearch", false}} {
		m := inRepository(t)
		m.write(c.file, `{"PostToolUse": [{"matcher": "`+c.matcher+`", "hooks": [{"type": "command", "command": "lint"}]}]}`)
		if out := m.install("droid"); strings.Contains(out, c.file+" has another PostToolUse hook") != c.rival {
			t.Errorf("%+v: %s", c, out)
		}
	}
}

func TestAPluginOfOneProjectDoesNotStandForTheUsersHook(t *testing.T) {
	m := inRepository(t)
	m.write(".claude/plugins/installed_plugins.json", `{"version": 2, "plugins": {"graphside@team": [{"scope": "local"}]}}`)
	m.write("repo/.claude/settings.local.json", `{"enabledPlugins": {"graphside@team": true}}`)
	m.contains(m.install("claude"), "claude: installed", "the plugin runs the hook too")
}
