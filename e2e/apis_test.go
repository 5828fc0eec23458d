//go:build e2e

package e2e

// An api is a vendor's way to stream a model's answer.
type api struct {
	path string

	// events are the answer that asks for a call, or for nil the one that ends the turn.
	events func(id string, c *call) []object

	last string // the data that ends a stream, if any
}

const geminiModel = "gemini-2.5-flash"

var (
	anthropicAPI = api{path: "/v1/messages", events: anthropicEvents}
	responsesAPI = api{path: "/v1/responses", events: responsesEvents}
	chatAPI      = api{path: "/v1/chat/completions", events: chatEvents, last: "[DONE]"}
	geminiAPI    = api{path: "/v1beta/models/" + geminiModel + ":streamGenerateContent", events: geminiEvents}
)

func anthropicEvents(id string, c *call) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if c != nil {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": c.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": jsonText(c.input)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{
			"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func responsesEvents(id string, c *call) []object {
	item := object{"type": "message", "role": "assistant", "id": "msg_" + id, "content": []object{{"type": "output_text", "text": "done"}}}
	if c != nil {
		item = object{"type": "function_call", "call_id": "call_" + id, "name": c.tool, "arguments": jsonText(c.input)}
		if text, ok := c.input.(string); ok {
			item = object{"type": "custom_tool_call", "call_id": "call_" + id, "name": c.tool, "input": text}
		}
		if c.namespace != "" {
			item["namespace"] = c.namespace
		}
	}
	usage := object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
	return []object{
		{"type": "response.created", "response": object{"id": "resp_" + id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": "resp_" + id, "usage": usage}},
	}
}

func geminiEvents(_ string, c *call) []object {
	part := object{"text": "done"}
	if c != nil {
		part = object{"functionCall": object{"name": c.tool, "args": c.input}}
	}
	return []object{{
		"candidates":    []object{{"index": 0, "finishReason": "STOP", "content": object{"role": "model", "parts": []object{part}}}},
		"usageMetadata": object{"totalTokenCount": 2},
	}}
}

func chatEvents(id string, c *call) []object {
	delta, finish := object{"role": "assistant", "content": "done"}, "stop"
	if c != nil {
		function := object{"name": c.tool, "arguments": jsonText(c.input)}
		delta = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": "call_" + id, "type": "function", "function": function}}}
		finish = "tool_calls"
	}
	chunk := func(choice object) object {
		return object{
			"id": "chat_" + id, "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": []object{choice},
			"usage": object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
		}
	}
	return []object{chunk(object{"index": 0, "delta": delta}), chunk(object{"index": 0, "delta": object{}, "finish_reason": finish})}
}
