package audit

import (
	"maps"
	"slices"
	"strconv"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events"
)

// omitsKey reports whether a key of an event's payload is left out.
//
// Hosts repeat content under keys of their own, such as last_assistant_message, and add new ones
// with each release. So once any content is omitted, a key stays only if it is known to hold none.
func (f Filter) omitsKey(key string, value any) bool {
	switch key {
	case "prompt":
		return slices.Contains(f.Omit, events.PromptContent)
	case "input", "permission_suggestions":
		return slices.Contains(f.Omit, events.InputContent)
	case "output", "error":
		return slices.Contains(f.Omit, events.OutputContent)
	case "path", "file_path", "old_cwd", "new_cwd", "workspace_cwd", "workspace_roots", "transcript_path", "agent_transcript_path",
		"model", "effort", "context_window", "source", "trigger", "timestamp", "cursor_version", "client_type", "user_email",
		"mcp_server", "mcp_context", "turn_id", "prompt_id", "generation_id", "tool_call_id", "parent_tool_use_id":
		return false
	}
	return len(f.Omit) > 0 && canHoldText(value)
}

func canHoldText(value any) bool {
	switch value := value.(type) {
	case nil, bool, int, int64, float64, jsonval.Number:
		return false
	case string:
		return value != ""
	case []any:
		return len(value) > 0
	case map[string]any:
		return len(value) > 0
	}
	return true
}

// markOmitted uses the list of cuts, so that a release which knows nothing of omitting does not replay the record either.
func (m *masker) markOmitted(path string) {
	m.cut = append(m.cut, Cut{Path: path, Omitted: true})
	m.omitted = true
}

// withoutContent returns the part of an event's payload that the filter keeps.
func (m *masker) withoutContent(payload map[string]any) map[string]any {
	const most = 32 // marks; a payload may have any number of keys
	if len(m.filter.Omit) == 0 {
		return payload
	}
	kept, marks := maps.Clone(payload), 0
	for _, key := range sortedKeys(payload) {
		if !m.filter.omitsKey(key, payload[key]) {
			continue
		}
		delete(kept, key)
		if marks++; marks <= most {
			m.markOmitted(child("/event/payload", m.keyName(key)))
		}
	}
	return kept
}

// keyName makes a key of the payload fit to be named in a mark.
func (m *masker) keyName(key string) string {
	const longest = 64
	masked, _ := m.scanner.Redact(key).(string)
	if len(masked) > longest {
		return cutSuffix
	}
	return masked
}

// withoutQuotes removes from a result all that a hook or a failure wrote, since any of it may quote the event.
// What is left names hooks, their files, decisions, exceptions and approvals.
func (m *masker) withoutQuotes(key string, value any) (kept any, ok bool) {
	switch key {
	case "decision", "hook", "source", "code", "waived", "approved":
		return value, true
	case "asks", "shadow", "errors":
		items, _ := value.([]any)
		for i, item := range items {
			fields, _ := item.(map[string]any)
			before := len(fields)
			maps.DeleteFunc(fields, func(field string, _ any) bool {
				return !slices.Contains([]string{"hook", "source", "action", "decision", "modified", "waived"}, field)
			})
			if len(fields) < before {
				m.markOmitted(child("/result/"+key, strconv.Itoa(i)))
			}
		}
		return items, true
	}
	m.markOmitted(child("/result", key))
	return nil, false
}

// withoutDerived removes what was read or rewritten for content that is left out.
func (m *masker) withoutDerived(entry Entry) Entry {
	if m.omitted && len(entry.Rewrites) > 0 {
		entry.Rewrites = nil
		m.markOmitted("/rewrites")
	}
	if !slices.Contains(m.filter.Omit, events.InputContent) {
		return entry
	}
	if len(entry.Scripts) > 0 {
		m.markOmitted("/given/scripts")
	}
	if len(entry.Machine) > 0 {
		m.markOmitted("/given/machine")
	}
	entry.Scripts, entry.Machine = nil, nil
	return entry
}

// mayQuoteOmitted reports whether the texts in a result could give away what the filter leaves out.
func (m *masker) mayQuoteOmitted(refused string) bool {
	switch refused {
	case "":
		return m.omitted
	case "broken_policy", "timeout", "overloaded", "too_large", "internal": // their causes are not about the content
		return false
	}
	return len(m.filter.Omit) > 0 // even input that never became an event
}
