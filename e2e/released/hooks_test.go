//go:build unix

package released

import (
	"cmp"
	"strings"
	"testing"
)

// A registration is where the release told one harness what to run, and what that harness sends.
type registration struct {
	// file is the harness's settings, or the installed.json of a shim.
	file string
	// event is empty for a shim.
	event string
	// payload reports a search for SaveOrder in the shell.
	payload string
}

const (
	command = `{"command":"grep -rn SaveOrder store"}`
	hit     = `store/store.go:5:func (s *Store) SaveOrder(id string) bool { return validOrder(id) }`

	nativeStart      = `{"session_id":"s","cwd":"@ROOT@/shop","tool_input":` + command
	extensionPayload = `{"ctx":{"cwd":"@ROOT@/shop","sessionId":"s"},"event":{"type":"tool_result","toolName":"bash",` +
		`"toolCallId":"1","input":` + command + `,"content":[{"type":"text","text":"` + hit + `"}],"isError":false}}`
)

var registrations = map[string]registration{
	"omp": {"home/.omp/plugins/node_modules/graphside/extension/installed.json", "", extensionPayload},
	"pi":  {"home/.pi/agent/extensions/graphside/installed.json", "", extensionPayload},
	"opencode": {
		"home/.config/opencode/plugins/graphside/installed.json", "",
		`{"hook":"tool.execute.after","directory":"@ROOT@/shop","input":{"tool":"bash","sessionID":"s","args":` + command +
			`},"output":{"output":"` + hit + `","metadata":{"exit":0}}}`,
	},
	"claude": {
		"home/.claude/settings.json", "PostToolUse",
		nativeStart + `,"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":{"stdout":"` + hit + `"}}`,
	},
	"codex": {
		"home/.codex/hooks.json", "PostToolUse",
		nativeStart + `,"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":"` + hit + `"}`,
	},
	"gemini": {
		"home/.gemini/settings.json", "AfterTool",
		nativeStart + `,"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_response":{"llmContent":"Output: ` + hit + `"}}`,
	},
}

func TestOldRegistrationsDeliverABlock(t *testing.T) {
	m := upgradedMachine(t)
	m.augment("warm")
	for _, host := range hosts {
		// The search showed only store.go, so the caller's file can come only from the graph.
		if block := m.search(host); !strings.Contains(block, "cmd/shop/main.go") {
			t.Errorf("%s got %q, want a block with the caller of SaveOrder", host, block)
		}
	}
}

// search runs what is registered with host as the harness or our shim would, and returns the
// text for the model.
func (m *machine) search(host string) string {
	m.t.Helper()
	r := registrations[host]
	var file struct {
		Hook  string
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	m.decode([]byte(withoutComments(m.read(m.path(r.file)))), &file)
	cmd := m.Command(file.Hook, host)
	if groups := file.Hooks[r.event]; len(groups) > 0 {
		cmd = m.Command("sh", "-c", groups[len(groups)-1].Hooks[0].Command) // ours follows the user's own
	}
	cmd.Dir, cmd.Stdin = m.shop, strings.NewReader(m.withPaths(r.payload))
	var reply struct {
		Text               string
		HookSpecificOutput struct{ HookEventName, AdditionalContext string }
	}
	m.decode([]byte(cmp.Or(string(m.output(cmd)), "{}")), &reply)
	switch r.event {
	case "":
		return reply.Text
	case reply.HookSpecificOutput.HookEventName:
		return reply.HookSpecificOutput.AdditionalContext
	}
	return ""
}

func withoutComments(settings []byte) string {
	var b strings.Builder
	for line := range strings.Lines(string(settings)) {
		if !strings.HasPrefix(strings.TrimSpace(line), "//") {
			b.WriteString(line)
		}
	}
	return b.String()
}
