package harness

import "graphside/internal/lookup"

// The events of the hook protocol that Claude Code, Codex and Gemini CLI share.
const (
	sessionStart = "SessionStart"
	postToolUse  = "PostToolUse"
	afterTool    = "AfterTool"
)

type nativeEvent struct {
	Name     string `json:"hook_event_name"`
	Session  string `json:"session_id"`
	Agent    string `json:"agent_id"`
	Dir      string `json:"cwd"`
	Source   string `json:"source"`
	Trigger  string `json:"trigger"`
	Tool     string `json:"tool_name"`
	Remote   bool   `json:"tool_target_is_remote"`
	Input    raw    `json:"tool_input"`
	Response raw    `json:"tool_response"`
}

func parseNative(payload []byte, toolEvent string, tool func(*nativeEvent) ([]lookup.Lookup, error)) (Event, error) {
	var e nativeEvent
	err := decode(payload, &e)
	if err != nil {
		return Event{}, err
	}
	ev := Event{Session: e.Session, Agent: e.Agent, Dir: e.Dir}
	switch {
	case e.Name == "PostCompact", e.Name == sessionStart && e.Source == "compact", e.Name == "PreCompress" && e.Trigger == "manual":
		ev.Kind = Reset
	case e.Name == sessionStart:
		ev.Kind = Start
	case e.Name == toolEvent:
		ev.Kind = Tool
		if !e.Remote {
			ev.Lookups, err = tool(&e)
		}
	}
	return ev, err
}

// nativeReply has no field that could block or replace a result.
type nativeReply struct {
	Notice string `json:"systemMessage,omitempty"`
	Output struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput,omitzero"`
}

func newNativeReply(toolEvent string, kind Kind, text, notice string) nativeReply {
	r := nativeReply{Notice: notice}
	if text != "" {
		r.Output.Event, r.Output.Context = toolEvent, text
		if kind == Start {
			r.Output.Event = sessionStart
		}
	}
	return r
}
