package harness

import (
	"strings"

	"graphside/internal/lookup"
)

// The events of the hook protocol that Claude Code, Codex and Gemini CLI share.
const (
	sessionStart = "SessionStart"
	postToolUse  = "PostToolUse"
	preCompress  = "PreCompress"
	// manualTrigger marks a compression that the user asked for.
	manualTrigger = "manual"
)

// A nativeProtocol is one harness's variant of that protocol.
type nativeProtocol struct {
	// toolEvent is the event that follows a tool call.
	toolEvent string
	// tools are both read and registered for, so that the two cannot drift apart.
	tools []nativeTool
}

// A nativeTool reads the calls of the tool with this name.
type nativeTool struct {
	name string
	read toolReader
}

type toolReader func(*nativeEvent) ([]lookup.Lookup, error)

// toolPattern is a regular expression for the names of the tools.
func (p nativeProtocol) toolPattern() string {
	names := make([]string, len(p.tools))
	for i, tool := range p.tools {
		names[i] = tool.name
	}
	return strings.Join(names, "|")
}

type nativeEvent struct {
	Name     string  `json:"hook_event_name"`
	Session  string  `json:"session_id"`
	Agent    string  `json:"agent_id"`
	Dir      string  `json:"cwd"`
	Source   string  `json:"source"`
	Trigger  string  `json:"trigger"`
	Tool     string  `json:"tool_name"`
	Remote   bool    `json:"tool_target_is_remote"`
	Input    rawJSON `json:"tool_input"`
	Response rawJSON `json:"tool_response"`
}

func (p nativeProtocol) parse(payload []byte) (Event, error) {
	var e nativeEvent
	err := decode(payload, &e)
	if err != nil {
		return Event{}, err
	}
	ev := Event{Session: e.Session, Agent: e.Agent, Dir: e.Dir}
	switch {
	case e.Name == "PostCompact", e.Name == sessionStart && e.Source == "compact", e.Name == preCompress && e.Trigger == manualTrigger:
		ev.Kind = Reset
	case e.Name == sessionStart:
		ev.Kind = Start
	case e.Name == p.toolEvent:
		ev.Kind = Tool
		for _, tool := range p.tools {
			if tool.name == e.Tool && !e.Remote {
				ev.Lookups, err = tool.read(&e)
			}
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

func (p nativeProtocol) reply(kind Kind, text, notice string) any {
	r := nativeReply{Notice: notice}
	if text != "" {
		r.Output.Event, r.Output.Context = p.toolEvent, text
		if kind == Start {
			r.Output.Event = sessionStart
		}
	}
	return r
}
