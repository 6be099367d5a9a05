package e2e_test

import (
	"fmt"
	"io"
)

// modelAPI is the least of one vendor's streaming API that a harness accepts.
type modelAPI struct {
	path    string // how the URL ends
	history string // the request's field that holds the conversation
	answer  func(w io.Writer, m move, callID string)
}

var modelAPIs = []modelAPI{
	{"/chat/completions", "messages", answerChatCompletions},
	{"/responses", "input", answerResponses},
	{"/messages", "messages", answerMessages},
	{":streamGenerateContent", "contents", answerGenerateContent},
}

// answerChatCompletions speaks OpenAI's Chat Completions.
func answerChatCompletions(w io.Writer, m move, callID string) {
	delta, reason := object{"role": "assistant", "content": closingWords}, "stop"
	if m.tool != "" {
		call := object{"index": 0, "id": callID, "type": "function", "function": object{"name": m.tool, "arguments": jsonText(m.args)}}
		delta, reason = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	sendEvents(w,
		object{"id": callID, "choices": []object{{"index": 0, "delta": delta}}},
		object{
			"id":      callID,
			"choices": []object{{"index": 0, "delta": object{}, "finish_reason": reason}},
			"usage":   object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
		},
	)
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// freeform names the only argument of a tool that takes plain text in place of JSON.
const freeform = "(text)"

// answerResponses speaks OpenAI's Responses.
func answerResponses(w io.Writer, m move, callID string) {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": closingWords}}}
	if text, isFreeform := m.args[freeform]; isFreeform {
		item = object{"type": "custom_tool_call", "call_id": callID, "name": m.tool, "input": text}
	} else if m.tool != "" {
		item = object{"type": "function_call", "call_id": callID, "name": m.tool, "arguments": jsonText(m.args)}
	}
	item["id"] = "item_" + callID
	response := object{"id": "resp_" + callID, "output": []object{item}, "usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
	sendEvents(w,
		object{"type": "response.created", "response": object{"id": response["id"], "output": []object{}}},
		object{"type": "response.output_item.added", "output_index": 0, "item": item},
	)
	if m.tool == "" {
		sendEvents(w, object{"type": "response.output_text.delta", "item_id": item["id"], "output_index": 0, "content_index": 0, "delta": closingWords})
	}
	sendEvents(w,
		object{"type": "response.output_item.done", "output_index": 0, "item": item},
		object{"type": "response.completed", "response": response},
	)
}

// answerMessages speaks Anthropic's Messages.
func answerMessages(w io.Writer, m move, callID string) {
	part, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": closingWords}, "end_turn"
	if m.tool != "" {
		part = object{"type": "tool_use", "id": callID, "name": m.tool, "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": jsonText(m.args)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	message := object{"id": "msg_" + callID, "type": "message", "role": "assistant", "model": "m", "content": []object{}, "usage": usage}
	sendEvents(w,
		object{"type": "message_start", "message": message},
		object{"type": "content_block_start", "index": 0, "content_block": part},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		object{"type": "message_stop"},
	)
}

// answerGenerateContent speaks Google's Gemini API.
func answerGenerateContent(w io.Writer, m move, callID string) {
	part := object{"text": closingWords}
	if m.tool != "" {
		part = object{"functionCall": object{"id": callID, "name": m.tool, "args": m.args}}
	}
	sendEvents(w, object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	})
}
