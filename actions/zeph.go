package actions

import (
	"cmp"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/internal/facts/secrets"
	"github.com/celgate/celgate/policy"
)

// zeph passes the event in variables. A hook can only fail, or replace a tool's output.
type zeph struct{ noCodes }

// request is what Zeph gives post-tool hooks. Here every hook gets it, with the
// rest of the payload, since a variable may have been cut.
func (zeph) request(event *policy.Event) map[string]any {
	request := copyOfPayload(event)
	request["agent_type"] = zephAgentType(event)
	rename(request, "input", "tool_args")
	for _, key := range []string{"output", "error"} {
		delete(request, key)
		if event.Payload[key] != nil {
			request["tool_"+key] = field(event, key)
		}
	}
	if afterTool(event.Name) {
		request["duration_ms"] = count(event, "duration_ms")
	}
	put(request, "tool_name", event.Tool)
	put(request, "session_id", event.SessionID)
	put(request, "agent_id", event.Agent.ID)
	return request
}

func afterTool(event string) bool {
	return event == policy.PostToolUse || event == policy.PostToolUseFailure
}

func zephAgentType(event *policy.Event) string {
	if event.Agent.ID != "" || event.Agent.Type != "" || event.Name == policy.SubagentStart || event.Name == policy.SubagentStop {
		return "subagent"
	}
	return "main"
}

func (zeph) launch(event *policy.Event) launch {
	l := launch{bare: true}
	l.set("ZEPH_AGENT_TYPE", zephAgentType(event))
	l.setIfKnown("ZEPH_AGENT_ID", event.Agent.ID)
	l.setIfKnown("ZEPH_AGENT_NAME", event.Agent.Type)
	switch event.Name {
	case policy.PreToolUse, policy.PostToolUse, policy.PostToolUseFailure:
		const argsLength = 64 << 10
		args, _ := jsonval.Marshal(event.Payload["input"]) // the request has shown that it encodes
		l.set("ZEPH_TOOL_NAME", event.Tool)
		l.set("ZEPH_TOOL_ARGS_JSON", cut(string(args), argsLength))
		l.setIfKnown("ZEPH_SESSION_ID", event.SessionID)
		if afterTool(event.Name) {
			l.set("ZEPH_TOOL_DURATION_MS", cmp.Or(field(event, "duration_ms"), "0"))
		}
	case policy.CwdChanged:
		l.set("ZEPH_OLD_CWD", field(event, "old_cwd"))
		l.set("ZEPH_NEW_CWD", cmp.Or(field(event, "new_cwd"), event.Cwd, event.Project))
	case policy.FileChanged:
		l.set("ZEPH_CHANGED_PATH", cmp.Or(field(event, "path"), field(event, "file_path")))
	case policy.PermissionDenied:
		l.set("ZEPH_DENIED_TOOL", event.Tool)
		l.set("ZEPH_DENY_REASON", cmp.Or(field(event, "reason"), field(event, "error")))
	case policy.TurnComplete:
		const previewLength = 160
		preview := []rune(jsonval.Text(secrets.Redact(cmp.Or(field(event, "preview"), field(event, "last_assistant_message")))))
		l.set("ZEPH_TURN_DURATION_MS", cmp.Or(field(event, "duration_ms"), "0"))
		l.set("ZEPH_TURN_STATUS", cmp.Or(field(event, "status"), "success"))
		l.set("ZEPH_TURN_PREVIEW", string(preview[:min(len(preview), previewLength)]))
		l.set("ZEPH_TURN_LLM_REQUESTS", cmp.Or(field(event, "llm_requests"), "0"))
	case policy.SubagentStart, policy.SubagentStop:
		l.set("ZEPH_TOOL_NAME", "")
	}
	return l
}

type zephAnswer struct {
	Specific struct {
		Output *string `json:"updatedToolOutput"`
	} `json:"hookSpecificOutput"`
}

func (zeph) answer(event string, exit proc.Exit) (Answer, error) {
	if exit.Code != 0 {
		return Answer{}, exitError(exit)
	}
	// Any other output has no effect, and is no failure.
	if reply, err := decode[zephAnswer](exit.Stdout); err == nil && event == policy.PostToolUse && reply.Specific.Output != nil {
		return Answer{Replace: map[string]any{"output": *reply.Specific.Output}}, nil
	}
	return Answer{}, nil
}
