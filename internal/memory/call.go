package memory

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/celgate/celgate/policy"
)

// NoteLife is how long after a call a note can tie another event to it.
const NoteLife = 10 * time.Minute

// A Call stands for all the events by which a host raises one tool call. Zero is none.
//
// Most are told by their id together with their input, since a model may use an id again for
// another call. The rest are found through a note in the session's [Calls] scope. A note is a mark
// whose name describes an event to come, and whose amount is the call that it will belong to.
type Call int64

func (c Call) String() string {
	if c == 0 {
		return ""
	}
	return fmt.Sprintf("%012x", int64(c))
}

// Identify returns the call of an event, unless the note of that name says otherwise.
// The name is empty for an event that is a call of its own each time.
func Identify(event *policy.Event) (call Call, note string) {
	if event.ToolUseID == "" && !isEchoed(event) {
		return 0, ""
	}
	note = describe(event, event.ToolUseID, event.Payload)
	if event.ToolUseID != "" {
		number, _ := strconv.ParseInt(note[:12], 16, 64) // it is hex
		call = Call(number | 1)
	}
	return call, note
}

// Notes returns the names under which a host may raise an event's call again, once hooks have rewritten it.
func Notes(event *policy.Event, rewritten map[string]any) (names []string) {
	if event.ToolUseID == "" {
		return nil
	}
	payloads := []map[string]any{event.Payload}
	if rewritten != nil {
		payloads, names = append(payloads, rewritten), append(names, describe(event, event.ToolUseID, rewritten))
	}
	if isEchoed(event) {
		for _, payload := range payloads {
			names = append(names, describe(event, "", payload))
		}
	}
	return names
}

// isEchoed reports whether the host follows a call's event with a second one that has no id.
func isEchoed(event *policy.Event) bool {
	return event.Agent.Host == "cursor" && event.Name == policy.PreToolUse
}

func describe(event *policy.Event, id string, payload map[string]any) string {
	subject := payload["input"]
	// Of these tools' input, Cursor's second event repeats just one field.
	if input, _ := subject.(map[string]any); isEchoed(event) {
		text := func(field string) string {
			value, _ := input[field].(string)
			return value
		}
		switch event.Tool {
		case "Shell":
			subject = text("command")
		case "Read":
			subject = cmp.Or(text("file_path"), text("path"))
		}
	}
	return HashKey([]any{event.Name, event.SessionID, id, event.Tool, subject})
}
