package harness

import "graphside/internal/lookup"

// shimReply is what our own extensions for OMP, Pi and OpenCode read.
type shimReply struct {
	Text   string `json:"text,omitempty"`
	Notice string `json:"notice,omitempty"`
}

func replyToShim(_ Kind, text, notice string) any { return shimReply{Text: text, Notice: notice} }

// An extensionEvent is an event of Pi or of OMP, which grew out of Pi.
type extensionEvent struct {
	Type    string  `json:"type"`
	Tool    string  `json:"toolName"`
	Call    string  `json:"toolCallId"`
	Parent  string  `json:"parentToolCallId"`
	IsError bool    `json:"isError"`
	Input   rawJSON `json:"input"`
	Content rawJSON `json:"content"`
	Details rawJSON `json:"details"`
}

// text returns the tool's own output. Later parts are other extensions' additions.
func (e *extensionEvent) text() (string, error) {
	var parts []struct {
		Text string `json:"text"`
	}
	if err := decode(e.Content, &parts); err != nil || len(parts) == 0 {
		return "", err
	}
	return parts[0].Text, nil
}

func parseExtension(payload []byte, tool func(e *extensionEvent, dir string) ([]lookup.Lookup, error)) (Event, error) {
	var p struct {
		Event extensionEvent `json:"event"`
		Ctx   struct {
			Dir     string `json:"cwd"`
			Session string `json:"sessionId"`
		} `json:"ctx"`
	}
	err := decode(payload, &p)
	if err != nil {
		return Event{}, err
	}
	ev := Event{Session: p.Ctx.Session, Dir: p.Ctx.Dir}
	switch p.Event.Type {
	case "session_start", "session_switch", "session_branch":
		ev.Kind = Start
	case "session_compact", "session_tree":
		ev.Kind = Reset
	case "tool_result":
		ev.Kind = Tool
		// A nested call's output goes to a script, which our text could break.
		if p.Event.Parent == "" {
			ev.Lookups, err = tool(&p.Event, ev.Dir)
		}
	}
	return ev, err
}
