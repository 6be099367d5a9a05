package harness

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"time"
)

var copilot = Adapter{
	Name: "copilot", parse: parseCopilot, reply: replyToCopilot,
	// Copilot also runs the hooks in a project's .claude/settings.json, and those of Claude Code's plugins.
	guestOf: claude.Name, recognises: isFromCopilot,
	Setup: Setup{
		UserDir: ".copilot", MovedBy: []DirVariable{{Name: "COPILOT_HOME"}}, ProjectDir: ".github", CommonProjectDir: true,
		TrustNote: "Copilot loads a project's hooks once you trust the folder",
		Registration: Hooks{
			File:    "hooks/" + PluginName + ".json",
			Version: 1,
			Events: []HookEvent{
				{Name: "postToolUse", Matcher: "bash|powershell|grep|rg|glob|view"},
				{Name: "postToolUse", Matcher: "edit|create|apply_patch", Edits: true},
				{Name: "sessionStart"},
				{Name: "preCompact"},
			},
			Timeout:     hookSeconds,
			PowerShell:  true,
			OffSwitches: []Switch{{File: "settings.json", Path: []string{"disableAllHooks"}, When: true}, {Path: []string{"disableAllHooks"}, When: true}},
		},
		MCPFiles: []string{"mcp-config.json"},
	},
}

// A copilotEvent has each field in two spellings: Copilot's own, and the one that it sends to
// a hook that was registered for Claude Code.
type copilotEvent struct {
	Dir     string  `json:"cwd"`
	Time    rawJSON `json:"timestamp"`
	Source  string  `json:"source"`
	Trigger string  `json:"trigger"`

	Session string  `json:"sessionId"`
	Tool    string  `json:"toolName"`
	Args    rawJSON `json:"toolArgs"`
	Result  struct {
		Type string `json:"resultType"`
		Text string `json:"textResultForLlm"`
	} `json:"toolResult"`

	ClaudeSession string  `json:"session_id"`
	ClaudeTool    string  `json:"tool_name"`
	ClaudeArgs    rawJSON `json:"tool_input"`
	ClaudeResult  struct {
		Type string `json:"result_type"`
		Text string `json:"text_result_for_llm"`
	} `json:"tool_result"`
}

// isFromCopilot tells Copilot's events from Claude Code's, which have no timestamp. Other
// harnesses that send one name a transcript, or have Claude's field for the result.
func isFromCopilot(payload []byte) bool {
	if !bytes.Contains(payload, []byte(`"timestamp"`)) {
		return false
	}
	var e struct {
		Time       string  `json:"timestamp"`
		Transcript string  `json:"transcript_path"`
		Response   rawJSON `json:"tool_response"`
		Result     rawJSON `json:"tool_result"`
	}
	return decode(payload, &e) == nil && e.Time != "" && (e.Result != nil || e.Transcript == "" && e.Response == nil)
}

func parseCopilot(payload []byte) (Event, error) {
	var e copilotEvent
	err := decode(payload, &e)
	if err != nil {
		return Event{}, err
	}
	// A subagent has a session of its own, and Copilot's own spelling does not name the event.
	ev := Event{Session: cmp.Or(e.Session, e.ClaudeSession), Dir: e.Dir}
	switch tool := cmp.Or(e.Tool, e.ClaudeTool); {
	case tool != "":
		args := e.Args
		if args == nil {
			args = e.ClaudeArgs
		}
		ev.Kind, ev.Call = Tool, callID(e.millis(), args)
		if read := copilotTools[tool]; read != nil && cmp.Or(e.Result.Type, e.ClaudeResult.Type) == "success" {
			var did effects
			did, err = readCopilotCall(read, e.Dir, args, cmp.Or(e.Result.Text, e.ClaudeResult.Text))
			ev.record(did)
		}
	case e.Trigger != "":
		ev.Kind = Reset
	case e.Source != "":
		ev.Kind = Start
	}
	return ev, err
}

// millis gives the event's time in one form, whichever way it was spelled.
func (e *copilotEvent) millis() string {
	if t, err := time.Parse(time.RFC3339, strings.Trim(string(e.Time), `"`)); err == nil {
		return strconv.FormatInt(t.UnixMilli(), 10)
	}
	return string(e.Time)
}

// Copilot drops Claude Code's nested reply, even from a hook that was registered for Claude Code.
func replyToCopilot(_ Event, text, notice string) any {
	return struct {
		Context string `json:"additionalContext,omitempty"`
		Notice  string `json:"systemMessage,omitempty"`
	}{text, notice}
}
