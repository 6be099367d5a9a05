package harness

import (
	"strings"
	"testing"

	"graphside/internal/harness/shell/lookuptest"
)

// Parse would refuse these directories outside Windows, so each adapter is called itself.
func TestTheShellIsPowerShellOnWindows(t *testing.T) {
	const native = `{"cwd":"DIR","tool_input":{"command":"COMMAND"},`
	for name, payload := range map[string]string{
		"codex":  native + `"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":"OUTPUT"}`,
		"gemini": native + `"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_response":{"llmContent":"Output: OUTPUT"}}`,
		"droid":  native + `"hook_event_name":"PostToolUse","tool_name":"Execute","tool_response":"OUTPUT\n\n[Process exited with code 0]"}`,
		"copilot": `{"cwd":"DIR","toolName":"powershell","toolArgs":{"command":"COMMAND"},` +
			`"toolResult":{"resultType":"success","textResultForLlm":"OUTPUT<shellId: 0 completed with exit code 0>"}}`,
	} {
		for _, c := range []struct {
			dir, command, want string
			mayWrite           bool
		}{
			{"C:/repo", `sls Save store\\a.go`, "grep i «Save» in store/a.go @C:/repo -> [store/a.go|3|Save()]", false},
			{"C:/repo", `Set-Content store\\a.go x`, "C:/repo/store/a.go", true},
			{"C:/repo", `./generate.ps1`, "", true},
			{"/repo", `sls Save a.go`, "", true},
		} {
			a, _ := adapterNamed(name)
			ev, err := a.parse([]byte(strings.NewReplacer("DIR", c.dir, "COMMAND", c.command, "OUTPUT", `\r\nstore\\a.go:3:Save()\r\n`).Replace(payload)))
			if got := lookuptest.All(ev.Lookups) + lookuptest.Files("", ev.Edited); err != nil || got != c.want || (ev.Command != "") != c.mayWrite {
				t.Errorf("%s: %s: got %q, the command %q and %v, want %q", name, c.command, got, ev.Command, err, c.want)
			}
		}
	}
}
