package harness

import (
	"strings"
	"testing"
)

func TestCopilotIsKnownInClaudesHook(t *testing.T) {
	const (
		own = `{"sessionId":"s","timestamp":1767323045678,"cwd":"/repo","toolName":"view","toolArgs":{"path":"a.go"},
			"toolResult":{"resultType":"success","textResultForLlm":"package a"}}`
		borrowed = `{"hook_event_name":"PostToolUse","session_id":"s","timestamp":"2026-01-02T03:04:05.678Z","cwd":"/repo",
			"tool_name":"Read","tool_input":{"path":"a.go"},"tool_result":{"result_type":"success","text_result_for_llm":"package a"}}`
	)
	want, _ := Parse("copilot", []byte(own))
	got, err := Parse("claude", []byte(borrowed))
	if err != nil || got.Host != "copilot" || got.Call == "" || got.Call != want.Call || len(got.Lookups) != 1 || describe(got) != describe(want) {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
	if reply := string(Reply("claude", got, "a", "")); reply != `{"additionalContext":"a"}`+"\n" {
		t.Errorf("the reply is %s", reply)
	}
	if later, _ := Parse("claude", []byte(strings.Replace(borrowed, ".678Z", ".679Z", 1))); later.Call == got.Call {
		t.Errorf("a later call is also %s", got.Call)
	}
}

func TestTheSenderOfAnEventInClaudesHookIsKnown(t *testing.T) {
	for payload, host := range map[string]string{
		`{"hook_event_name":"SessionStart","session_id":"s","timestamp":"2026-01-02T03:04:05Z","cwd":"/repo","source":"new"}`:         "copilot",
		`{"hook_event_name":"SessionStart","session_id":"s","timestamp":"2026-01-02T03:04:05Z","cwd":"/repo","transcript_path":"/t"}`: "claude",
		`{"hook_event_name":"SessionStart","session_id":"s","cwd":"/repo","transcript_path":"/h/.factory/sessions/s.jsonl"}`:          "droid",
		`{"hook_event_name":"SessionStart","session_id":"s","cwd":"/h/.factory/sessions/","transcript_path":"/t"}`:                    "claude",
		`{"hook_event_name":"PostToolUse","session_id":"s","cwd":"/repo","tool_input":{"timestamp":"1"},"tool_response":{}}`:          "claude",
	} {
		if ev, err := Parse("claude", []byte(payload)); err != nil || ev.Host != host {
			t.Errorf("%s is from %q, want %s: %v", payload, ev.Host, host, err)
		}
	}
}
