//go:build unix

package released

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const codexHooks = "home/.codex/hooks.json"

// lackingEdits returns the hosts for which status has a note about the edit events.
func (s status) lackingEdits() (names []string) {
	for _, note := range s.Notes {
		host, _, _ := strings.Cut(note, ":")
		if strings.Contains(note, "installing again adds the edit events: run `augment install "+host+"`") {
			names = append(names, host)
		}
	}
	return names
}

func TestInstallingAgainAddsTheEditEvents(t *testing.T) {
	m := upgradedMachine(t)
	old := m.status()
	if got := old.lackingEdits(); !slices.Equal(got, hosts) {
		t.Errorf("got a note for %q, want one for each of %q", got, hosts)
	}
	m.contains(m.augment("status"), "claude: installing again adds the edit events")

	m.augment(append([]string{"install"}, hosts...)...)
	upgraded := m.status()
	if got := upgraded.lackingEdits(); got != nil {
		t.Errorf("the note is still there for %q", got)
	}
	if diff := cmp.Diff(upgraded.Problems, old.Problems); diff != "" {
		t.Errorf("the old install has problems of its own (-upgraded +old):\n%s", diff)
	}
}

// Codex ties an approval to an entry's position and content, and silently skips an entry without one.
func TestInstallingAgainKeepsWhatCodexApproved(t *testing.T) {
	m := upgradedMachine(t)
	entries := func() []json.RawMessage {
		var file struct {
			Hooks struct{ PostToolUse []json.RawMessage }
		}
		m.decode(m.read(m.path(codexHooks)), &file)
		return file.Hooks.PostToolUse
	}
	approved := entries()[0]
	m.write(m.path("home/.codex/config.toml"), []byte(`[hooks.state."`+m.path(codexHooks)+`:post_tool_use:0:0"]`), 0o644)

	m.contains(m.augment("install", "codex"), "enter /hooks")
	now := entries()
	if len(now) != 2 || string(now[0]) != string(approved) {
		t.Fatalf("got the entries %s, want %s and one more", now, approved)
	}
	m.contains(now[1], `"apply_patch"`)
}
