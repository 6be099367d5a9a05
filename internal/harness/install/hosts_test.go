package install

import (
	"os"
	"strings"
	"testing"
)

func TestVariablesMoveTheSettings(t *testing.T) {
	for _, tt := range []struct{ host, variable, value, file string }{
		{"claude", "CLAUDE_CONFIG_DIR", "~/x", "x/settings.json"},
		{"codex", "CODEX_HOME", "$HOME/x", "x/hooks.json"},
		{"gemini", "GEMINI_CLI_HOME", "$HOME/x", "x/.gemini/settings.json"},
		{"pi", "PI_CODING_AGENT_DIR", "$HOME/x", "x/extensions/graphside/index.ts"},
		{"opencode", "XDG_CONFIG_HOME", "$HOME/x", "x/opencode/plugins/graphside.ts"},
		{"opencode", "OPENCODE_CONFIG_DIR", "$HOME/x", "x/plugins/graphside.ts"},
		{"copilot", "COPILOT_HOME", "$HOME/x", "x/hooks/graphside.json"},
		{"qwen", "QWEN_HOME", "~/x", "x/settings.json"},
		{"droid", "FACTORY_HOME_OVERRIDE", "$HOME/x", "x/.factory/settings.json"},
		{"kilo", "KILO_CONFIG_DIR", "$HOME/x", "x/plugins/graphside.ts"},
		{"omp", "OMP_PROFILE", "w", ".omp/profiles/w/plugins/" + ompLock},
		{"omp", "OMP_PROFILE", "default", ompLockFile},
		{"omp", "PI_CONFIG_DIR", ".x", ".x/plugins/" + ompLock},
		{"omp", "PI_CODING_AGENT_DIR", "$HOME/x", ompLockFile},
		{"omp", "XDG_DATA_HOME", "$HOME/unmigrated", ompLockFile},
		{"omp", "XDG_DATA_HOME", "$HOME/migrated", "migrated/omp/plugins/" + ompLock},
	} {
		m := newMachine(t)
		m.write("migrated/omp/history", "")
		t.Setenv(tt.variable, os.ExpandEnv(tt.value))
		m.install(tt.host)
		if s := m.state(tt.host); !s.Registered || s.File != m.path(tt.file) {
			t.Errorf("%s=%s: %+v, want %s", tt.variable, tt.value, s, tt.file)
		}
	}
}

func TestDetection(t *testing.T) {
	m := newMachine(t)
	if err := Install(t.Context(), nil, m.Options); err == nil || !strings.Contains(err.Error(), "found no harness") {
		t.Errorf("with no harness: %v", err)
	}
	m.write(".gemini/history", "")
	m.program("pi", "exit 1")
	m.write("repo/.github/CODEOWNERS", "") // no sign of Copilot
	m.install()
	for _, s := range Inspect(m.path("repo")) {
		if s.Registered != (s.Host == "gemini" || s.Host == "pi") || s.Detected != s.Registered {
			t.Errorf("%+v", s)
		}
	}
}

func TestDroidGetsEachEventInTheFileThatItReadsItFrom(t *testing.T) {
	for _, overriding := range []string{".factory/hooks.json", ".factory/hooks/hooks.json"} {
		m := newMachine(t)
		m.write(droidFile, `{"hooks": {"SessionStart": [`+otherGroup+`]}}`)
		settings, users := m.read(droidFile), `{"PostToolUse": [`+otherGroup+`]}`
		m.install("droid")
		m.write(overriding, users)
		m.contains(m.state("droid").Problem, "not registered for PostToolUse")

		m.install("droid")
		if s := m.state("droid"); s.Problem != "" || strings.Contains(m.read(droidFile), "PostToolUse") || strings.Contains(m.read(overriding), "SessionStart") {
			t.Errorf("%+v\n%s\n%s", s, m.read(droidFile), m.read(overriding))
		}
		m.uninstall("droid")
		if m.read(droidFile) != settings || m.read(overriding) != users {
			t.Errorf("after uninstall:\n%s\n%s", m.read(droidFile), m.read(overriding))
		}
	}
}
