package host

import (
	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// SampleCall returns the message that the host would send before it runs a shell command.
func (h *Host) SampleCall(session, project, command string) []byte {
	m := message{
		"hook_event_name": h.Events[0].Name, "session_id": session, "cwd": project,
		"tool_name": h.Tools[0].Name, "tool_input": map[string]any{"command": command},
	}
	if h.sample != nil {
		h.sample(m)
	}
	return []byte(jsonval.Text(m))
}

// Denial reads the answer to a [Host.SampleCall] as the host would.
func (h *Host) Denial(stdout []byte) (reason string, denied bool) {
	var a answer
	if jsonval.Unmarshal(stdout, &a) != nil {
		return "", false
	}
	return h.denial(&a)
}
