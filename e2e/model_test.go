//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// A call is a tool call that the model asks for.
type call struct {
	tool      string
	namespace string // Codex only
	input     any    // an object, or the text of a free-form tool
}

// A model plays the three vendors' APIs. Each request that offers tools is
// answered with the next call of a script, and after the last with plain text.
type model struct {
	url string

	mu     sync.Mutex
	script []call
	turns  int      // requests that offered tools
	heard  []string // the body of every request
}

func newModel(t *testing.T) *model {
	m := &model{}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", m.speak(anthropicEvents))
	mux.Handle("POST /v1/responses", m.speak(openAIEvents))
	mux.Handle("POST /v1beta/models/"+geminiModel+":streamGenerateContent", m.speak(geminiEvents))
	mux.Handle("/", m.speak(nil))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// speak serves one API. Without a dialect it only listens, so that nothing reaches the model unseen.
func (m *model) speak(dialect func(id string, c *call) []object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var request struct{ Tools []any }
		readable := json.Unmarshal(body, &request) == nil
		id, next := m.hear(string(body), dialect != nil && len(request.Tools) > 0)
		if dialect == nil || !readable {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range dialect(id, next) {
			if name, ok := event["type"]; ok {
				fmt.Fprintf(w, "event: %s\n", name)
			}
			fmt.Fprintf(w, "data: %s\n\n", jsonText(event))
		}
	}
}

func (m *model) hear(body string, offersTools bool) (id string, next *call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.heard = append(m.heard, body)
	if offersTools {
		if m.turns < len(m.script) {
			next = &m.script[m.turns]
		}
		m.turns++
	}
	return fmt.Sprint(len(m.heard)), next
}

// transcript returns all that the model was sent, and in how many turns.
func (m *model) transcript() (text string, turns int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Join(m.heard, "\n"), m.turns
}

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

func openAIEvents(id string, c *call) []object {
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

func jsonText(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
