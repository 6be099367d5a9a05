package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/base/paths"
)

func TestTheCBMOfTheUsersMCPEntryIsChosen(t *testing.T) {
	const entry = `{"mcpServers": {"graph": {"command": "THEIRS"}}}`
	for _, tt := range []struct {
		file, text string
		theirs     bool
	}{
		{".claude.json", entry, true},
		{".claude.json", `{"projects": {"/src": ` + entry + `}}`, true},
		{".codex/config.toml", "[mcp_servers.graph]\ncommand = 'THEIRS'\n", true},
		{".gemini/settings.json", "\ufeff// mine\n" + entry, true},
		{".qwen/settings.json", entry, true},
		{".copilot/mcp-config.json", entry, true},
		{".factory/mcp.json", entry, true},
		{".pi/agent/mcp.json", entry, true},
		{ompMCP, entry, true},
		{".config/opencode/opencode.jsonc", `{"mcp": {"graph": {"command": ["THEIRS", "--ui=false"]},}}`, true},
		{".config/kilo/kilo.json", `{"mcp": {"graph": {"command": ["THEIRS"]}}}`, true},
		{".config/kilo/kilo.json", `{"mcp": {"graph": {"command": ["THEIRS"], "enabled": false}}}`, false},
		{".claude.json", `{"mcpServers": {"a": {"command": "THEIRS"}, "b": {"command": "codebase-memory-mcp"}}}`, false},
		{".claude.json", `{"mcpServers": {"graph": {"command": "npx", "args": ["THEIRS"]}}}`, false},
		{".claude.json", `{"mcpServers": {"graph": {"command": "/gone/codebase-memory-mcp"}}}`, false},
		{".claude.json", `{"mcpServers": {"graph": {"command": "THEIRS", "args": ["serve"]}}}`, false},
		{".claude.json", `{"mcpServers": {"graph": {"command": "THEIRS-wrapper.sh"}}}`, false},
		{".claude.json", entry[1:], false},
		{"repo/.mcp.json", entry, false},
	} {
		m := newMachine(t)
		want, theirs := m.program(cbmServer, "exit 1"), m.program("theirs/"+cbmServer, "exit 1")
		m.program("theirs/"+cbmServer+"-wrapper.sh", "exit 1")
		m.write("repo/.git/HEAD", "")
		t.Chdir(m.path("repo"))
		m.write(tt.file, strings.ReplaceAll(tt.text, "THEIRS", theirs))
		wantFile := ""
		if tt.theirs {
			want, wantFile = theirs, m.path(tt.file)
		}
		if got, file, err := ChooseCBM(); got != want || file != wantFile || err != nil {
			t.Errorf("with %s in %s: got %q from %q and %v, want %s", tt.text, tt.file, got, file, err, want)
		}
	}
}

func TestANamedOrPinnedCBMAndOurOwnEntryAreNotOverruled(t *testing.T) {
	m := newMachine(t)
	choose := func(want string) {
		t.Helper()
		if got, _, err := ChooseCBM(); got != want || err != nil {
			t.Errorf("got %q and %v, want %s", got, err, want)
		}
	}
	m.program(cbmServer, "exit 1")
	m.install("omp")
	newer := m.program("newer/"+cbmServer, "exit 1")
	t.Setenv("PATH", filepath.Dir(newer))
	choose(newer)

	m.write(".claude.json", `{"mcpServers": {"graph": {"command": "`+m.program("theirs/"+cbmServer, "exit 1")+`"}}}`)
	t.Setenv("AUGMENT_GRAPH", newer)
	choose(newer)

	t.Setenv("AUGMENT_GRAPH", "")
	m.write(paths.ManagedCBM(), "#!/bin/sh\n")
	m.must(os.Chmod(paths.ManagedCBM(), 0o755))
	m.write(paths.Pin(), "")
	choose(paths.ManagedCBM())
}
