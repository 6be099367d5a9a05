package harness

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The events of the hook protocol that Claude Code, Codex, Gemini CLI, Qwen Code and Droid share.
const (
	sessionStart = "SessionStart"
	postToolUse  = "PostToolUse"
	toolFailure  = "PostToolUseFailure"
	preCompress  = "PreCompress"
	// manualTrigger marks a compression that the user asked for.
	manualTrigger = "manual"
)

// A nativeProtocol is one harness's variant of that protocol.
type nativeProtocol struct {
	// toolEvent is the event that follows a tool call.
	toolEvent string
	// These are both read and registered for, so that the two cannot drift apart. The calls of
	// failedTools come with another event.
	tools, editTools, failedTools []nativeTool
	// needsAnchors says that a matcher of plain names would also match parts of other names.
	needsAnchors bool
	// shapeOf, if set, returns what a tool's response is decoded into on the first pass, or nil.
	shapeOf func(tool string) any
}

// A nativeTool reads the calls of the tool with this name.
type nativeTool struct {
	name string
	read toolReader
}

type toolReader func(*nativeEvent) (effects, error)

func readerOf(name string, lists ...[]nativeTool) toolReader {
	for _, tools := range lists {
		if i := slices.IndexFunc(tools, func(t nativeTool) bool { return t.name == name }); i >= 0 {
			return tools[i].read
		}
	}
	return nil
}

// events returns what to register for: the tools, the start of a session, and more.
//
// The edit tools have an entry of their own. Adding it leaves an older install's entry as
// it is, where a wider matcher would make Codex skip that hook until it is approved again.
func (p nativeProtocol) events(more ...HookEvent) []HookEvent {
	if p.failedTools != nil {
		more = append(more, HookEvent{Name: toolFailure, Matcher: p.matcher(p.failedTools), Edits: true})
	}
	return append([]HookEvent{
		{Name: p.toolEvent, Matcher: p.matcher(p.tools)},
		{Name: p.toolEvent, Matcher: p.matcher(p.editTools), Edits: true},
		{Name: sessionStart},
	}, more...)
}

// matcher matches exactly these tools.
func (p nativeProtocol) matcher(tools []nativeTool) string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.name
	}
	if p.needsAnchors {
		return "^(" + strings.Join(names, "|") + ")$"
	}
	return strings.Join(names, "|")
}

type nativeEvent struct {
	Name     string       `json:"hook_event_name"`
	Session  string       `json:"session_id"`
	Agent    string       `json:"agent_id"`
	Dir      string       `json:"cwd"`
	Source   string       `json:"source"`
	Trigger  string       `json:"trigger"`
	Tool     string       `json:"tool_name"`
	Remote   bool         `json:"tool_target_is_remote"`
	Error    rawJSON      `json:"error"`
	Took     rawJSON      `json:"duration_ms"`
	Input    rawJSON      `json:"tool_input"`
	Response toolResponse `json:"tool_response"`
	CallID   string       `json:"tool_use_id"`
	Time     rawJSON      `json:"timestamp"`
}

// A toolResponse is most of an event's bytes. It is read only once if its shape is known by the
// time that it comes, and is otherwise kept raw.
type toolResponse struct {
	shape   func() any
	decoded any
	raw     rawJSON
}

func (r *toolResponse) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if r.shape != nil {
		r.decoded = r.shape()
	}
	return json.UnmarshalDecode(d, cmp.Or(r.decoded, any(&r.raw)))
}

func (p nativeProtocol) parse(payload []byte) (Event, error) {
	var e nativeEvent
	if p.shapeOf != nil {
		e.Response.shape = func() any { return p.shapeOf(e.Tool) }
	}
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
	case e.Name == p.toolEvent, e.Name == toolFailure && p.failedTools != nil:
		ev.Kind, ev.failed = Tool, e.Name == toolFailure
		ev.Call = callID(cmp.Or(e.CallID, string(e.Time)), e.Input)
		if ms, err := strconv.ParseFloat(string(e.Took), 64); err == nil {
			ev.Took = time.Duration(max(ms, 1) * float64(time.Millisecond))
		}
		read := readerOf(e.Tool, p.tools, p.editTools)
		if ev.failed {
			read = readerOf(e.Tool, p.failedTools)
		}
		if read != nil && !e.Remote {
			var did effects
			did, err = read(&e)
			ev.record(did)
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

func (p nativeProtocol) reply(ev Event, text, notice string) any {
	r := nativeReply{Notice: notice}
	if text != "" {
		r.Output.Event, r.Output.Context = p.toolEvent, text
		if ev.Kind == Start {
			r.Output.Event = sessionStart
		} else if ev.failed {
			r.Output.Event = toolFailure
		}
	}
	return r
}
