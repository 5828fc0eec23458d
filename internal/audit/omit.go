package audit

import (
	"maps"
	"slices"
	"strconv"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// omitsKey reports whether a key of an event's payload is left out.
//
// Hosts repeat content under keys of their own, such as last_assistant_message, and add new ones
// with each release. So once any content is omitted, a key stays only if it is known to hold none.
func (f Filter) omitsKey(event, key string, value any) bool {
	switch key {
	case "prompt":
		return slices.Contains(f.Omit, events.PromptContent)
	case "input", "permission_suggestions", "mcp_context", "mcp_server": // a server's arguments and URL may hold credentials
		return slices.Contains(f.Omit, events.InputContent)
	case "output", "error":
		return slices.Contains(f.Omit, events.OutputContent)
	case "path", "file_path":
		if event != policy.FileChanged && isText(value) { // it repeats a tool's input
			return slices.Contains(f.Omit, events.InputContent)
		}
	}
	_, builtin := events.Lookup(event) // in any other event, a key may mean anything
	return len(f.Omit) > 0 && !holdsNothing(value) && (!builtin || !isMetadata(key, value))
}

// isMetadata reports whether a key is known to hold no content, and has the kind of value that hosts give it.
func isMetadata(key string, value any) bool {
	switch key {
	case "path", "file_path", "old_cwd", "new_cwd", "workspace_cwd", "transcript_path", "agent_transcript_path",
		"model", "source", "trigger", "cursor_version", "client_type", "user_email",
		"turn_id", "prompt_id", "generation_id", "tool_call_id", "parent_tool_use_id":
		return isText(value)
	case "duration", "duration_ms", "loop_count":
		return isNumber(value)
	case "timestamp":
		return isText(value) || isNumber(value)
	case "workspace_roots":
		roots, isList := value.([]any)
		return isList && !slices.ContainsFunc(roots, func(root any) bool { return !isText(root) })
	case "effort":
		return isText(value) || isText(soleField(value, "level"))
	case "context_window":
		return isNumber(value) || isNumber(soleField(value, "context_window_size"))
	}
	return false
}

// soleField returns a field of an object that has no other, or else nil.
func soleField(value any, name string) any {
	if fields, _ := value.(map[string]any); len(fields) == 1 {
		return fields[name]
	}
	return nil
}

func isText(value any) bool {
	_, ok := value.(string)
	return ok
}

func isNumber(value any) bool {
	switch value.(type) {
	case int, int64, float64, jsonval.Number:
		return true
	}
	return false
}

// holdsNothing is false for a number, which may be that of a card or an account.
func holdsNothing(value any) bool {
	switch value := value.(type) {
	case nil, bool:
		return true
	case string:
		return value == ""
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return false
}

// markOmitted uses the list of cuts, so that a release which knows nothing of omitting does not replay the record either.
func (m *masker) markOmitted(path string) {
	m.cut = append(m.cut, Cut{Path: path, Omitted: true})
	m.omitted = true
}

// withoutContent returns the part of an event's payload that the filter keeps.
func (m *masker) withoutContent(event string, payload map[string]any) map[string]any {
	const most = 32 // marks; a payload may have any number of keys
	if len(m.filter.Omit) == 0 {
		return payload
	}
	kept, marks := maps.Clone(payload), 0
	for _, key := range sortedKeys(payload) {
		if !m.filter.omitsKey(event, key, payload[key]) {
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
