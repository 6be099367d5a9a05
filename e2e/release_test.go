//go:build unix

package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graphside/internal/testenv"
)

// The user has an empty HOME, unpacks the archive, and runs install from there.
func TestReleaseArchive(t *testing.T) {
	archive := os.Getenv("RELEASE_ARCHIVE")
	if archive == "" {
		t.Skip("RELEASE_ARCHIVE is not set: see CONTRIBUTING.md")
	}
	env := testenv.New(t)
	env.Set("PATH", strings.TrimPrefix(env.Get("PATH"), testenv.Bin(t)+":"))
	env.Set("AUGMENT_DEADLINE", "1m")
	unpacked := filepath.Join(env.Root, "unpacked")
	env.Run("sh", "-ec", `mkdir "$1"; tar -xzf "$0" -C "$1" --strip-components 1`, archive, unpacked)
	notices := env.Run("cat", filepath.Join(unpacked, "LICENSE"), filepath.Join(unpacked, "NOTICES"))
	for _, program := range []string{"augment", "augment-hook", "augment-ts"} {
		for line := range strings.Lines(env.Run("go", "version", "-m", filepath.Join(unpacked, program))) {
			if f := strings.Fields(line); len(f) > 3 && f[0] == "dep" && !strings.Contains(notices, f[1]) {
				t.Errorf("%s links %s, which has no notice", program, f[1])
			}
		}
	}

	env.Run(filepath.Join(unpacked, "augment"), "install", "claude")
	var settings struct {
		Hooks struct {
			PostToolUse []struct{ Hooks []struct{ Command string } }
		}
	}
	if err := json.Unmarshal([]byte(env.Run("cat", filepath.Join(env.Home, ".claude", "settings.json"))), &settings); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ search, want string }{
		{"grep -rn 'func validateOrder' store", "called by Store.SaveOrder store/store.go:14"},
		{"grep -rn 'function orderSize' web", "called by renderOrder web/cart.ts:11"},
		{"grep -rn 'def order_total' jobs", "called by größe jobs/report.py:10"},
	} {
		repo := env.Sample()
		event := jsonText(object{
			"hook_event_name": "PostToolUse", "session_id": c.search, "cwd": repo, "tool_name": "Bash",
			"tool_input": object{"command": c.search}, "tool_response": object{"stdout": env.Run("sh", "-ec", `cd "$0"; `+c.search, repo)},
		})
		env.Eventually("the block of "+c.search, func() bool {
			return strings.Contains(env.Run("sh", "-c", `printf %s "$0" | sh -c "$1"`, event, settings.Hooks.PostToolUse[0].Hooks[0].Command), c.want)
		})
	}
}
