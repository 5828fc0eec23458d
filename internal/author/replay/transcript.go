package replay

import (
	"cmp"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// Calls that were interrupted never get a result; this many are remembered.
const maxPending = 4096

// A turn is one line of a Claude Code transcript.
type turn struct {
	Type      string    `json:"type"`
	SessionID string    `json:"sessionId"`
	AgentID   string    `json:"agentId"`
	Cwd       string    `json:"cwd"`
	Time      time.Time `json:"timestamp"`
	Mode      string    `json:"permissionMode"`
	Output    any       `json:"toolUseResult"`

	// These mark text in the user's role that no person submitted.
	Meta      bool `json:"isMeta"`
	Summary   bool `json:"isCompactSummary"`
	Sidechain bool `json:"isSidechain"`

	Message struct {
		Content any `json:"content"` // a text, or a list of blocks
	} `json:"message"`
}

// decodeTurn returns an empty turn for the many kinds of line that hold no event.
func decodeTurn(quotedType string, text []byte) (*turn, error) {
	t := &turn{}
	if quotedType != `"user"` && quotedType != `"assistant"` {
		return t, nil
	}
	return t, jsonval.Unmarshal(text, t)
}

// A session is what a transcript has said so far.
type session struct {
	id, mode string
	project  string                  // the directory in which it started
	pending  map[string]policy.Event // calls without a result yet
}

// events returns what the client would have given its hooks during a turn.
func (s *session) events(t *turn) []policy.Event {
	if t.Type == "" {
		return nil
	}
	if s.pending == nil || t.SessionID != s.id {
		*s = session{id: t.SessionID, pending: map[string]policy.Event{}}
	}
	s.project, s.mode = cmp.Or(s.project, t.Cwd), cmp.Or(t.Mode, s.mode)
	event := func(name string, payload map[string]any) policy.Event {
		return policy.Event{
			Name: name, SessionID: s.id, Cwd: t.Cwd, Project: s.project, Time: t.Time, Payload: payload,
			Agent: policy.Agent{Host: "claude", Mode: s.mode, ID: t.AgentID},
		}
	}

	var events []policy.Event
	prompt := t.Type == "user" && !t.Meta && !t.Summary && !t.Sidechain
	for _, block := range blocks(t.Message.Content) {
		switch block["type"] {
		case "tool_use":
			call := event(policy.PreToolUse, map[string]any{"input": block["input"]})
			call.Tool, _ = block["name"].(string)
			call.ToolUseID, _ = block["id"].(string)
			if len(s.pending) == maxPending {
				clear(s.pending)
			}
			s.pending[call.ToolUseID] = call
			events = append(events, call)
		case "tool_result":
			prompt = false
			id, _ := block["tool_use_id"].(string)
			call, ok := s.pending[id]
			if !ok {
				continue
			}
			delete(s.pending, id)
			result := event(policy.PostToolUse, map[string]any{"input": call.Payload["input"]})
			result.Tool, result.ToolUseID = call.Tool, id
			switch {
			case block["is_error"] == true:
				result.Name, result.Payload["error"] = policy.PostToolUseFailure, prose(block["content"])
			case t.Output != nil:
				result.Payload["output"] = t.Output
			default:
				result.Payload["output"] = block["content"]
			}
			events = append(events, result)
		}
	}
	if text := prose(t.Message.Content); prompt && text != "" {
		events = append(events, event(policy.UserPromptSubmit, map[string]any{"prompt": text}))
	}
	return events
}

func blocks(content any) []map[string]any {
	var found []map[string]any
	list, _ := content.([]any)
	for _, entry := range list {
		if block, ok := entry.(map[string]any); ok {
			found = append(found, block)
		}
	}
	return found
}

func prose(content any) string {
	if text, ok := content.(string); ok {
		return text
	}
	var parts []string
	for _, block := range blocks(content) {
		if text, ok := block["text"].(string); ok {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}
