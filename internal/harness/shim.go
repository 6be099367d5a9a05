package harness

import "strings"

// shimReply is what our own extensions for OMP, Pi, OpenCode and Kilo read.
type shimReply struct {
	Text   string `json:"text,omitempty"`
	Notice string `json:"notice,omitempty"`
}

func replyToShim(_ Event, text, notice string) any { return shimReply{Text: text, Notice: notice} }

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

// isScripted reports whether a script made the call, in Pi's codemode or OMP's eval.
func (e *extensionEvent) isScripted() bool {
	return e.Parent != "" || strings.HasPrefix(e.Call, "js-") || strings.HasPrefix(e.Call, "prelude-")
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

func parseExtension(payload []byte, tool func(e *extensionEvent, dir string) (effects, error)) (Event, error) {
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
		var did effects
		did, err = tool(&p.Event, ev.Dir)
		if ev.Unread = p.Event.isScripted(); ev.Unread {
			did.lookups = nil // the output goes to the script, which our text could break
		}
		ev.record(did)
	}
	return ev, err
}
