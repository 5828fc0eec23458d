package host

import (
	"cmp"

	"github.com/celgate/celgate/policy"
)

// Copilot also runs hooks that are configured under Claude Code's event names.
// It then sends Claude Code's field names, but still reads its own answers.
var copilot = Host{
	Name: "copilot", Title: "Copilot CLI",
	Events: []Event{
		{"preToolUse", policy.PreToolUse},
		{"postToolUse", policy.PostToolUse},
		{"postToolUseFailure", policy.PostToolUseFailure},
		{"permissionRequest", policy.PermissionRequest},
		{"userPromptSubmitted", policy.UserPromptSubmit},
		{"sessionStart", policy.SessionStart},
		{"sessionEnd", policy.SessionEnd},
		{"agentStop", policy.TurnComplete},
		{"subagentStart", policy.SubagentStart},
		{"subagentStop", policy.SubagentStop},
		{"preCompact", policy.PreCompact},
		{"notification", policy.Notification},
	},
	read: readCopilot, can: copilotCan, write: writeCopilot,
}

type copilotKeys struct {
	PermissionDecision       policy.Decision `json:"permissionDecision,omitzero"`
	PermissionDecisionReason string          `json:"permissionDecisionReason,omitzero"`
	ModifiedArgs             map[string]any  `json:"modifiedArgs,omitzero"`
	ModifiedResult           *copilotResult  `json:"modifiedResult,omitzero"`
	AdditionalContext        string          `json:"additionalContext,omitzero"`
	Behavior                 policy.Decision `json:"behavior,omitzero"`
	Message                  string          `json:"message,omitzero"`
}

type copilotResult struct {
	Type string `json:"resultType"`
	Text string `json:"textResultForLlm"`
}

// copilotEvent tells the events that decide something apart by their fields,
// since Copilot's messages do not name theirs.
func copilotEvent(m message) string {
	switch {
	case m.has("toolResult"):
		return "postToolUse"
	case m.has("toolName") && m.has("error"):
		return "postToolUseFailure"
	case m.has("toolName"):
		return "preToolUse"
	case m.has("prompt"):
		return "userPromptSubmitted"
	}
	return ""
}

func readCopilot(c *Call) {
	c.Event.Tool = cmp.Or(c.text("toolName"), c.Event.Tool)
	c.Event.SessionID = cmp.Or(c.text("sessionId"), c.Event.SessionID)
	c.rename("toolArgs", "input")
	c.rename("toolResult", "output")
	c.rename("tool_result", "output")
	c.unwrap("input")
}

func copilotCan(c *Call) ability {
	switch c.traits.Name {
	case policy.PreToolUse:
		return canAsk | canRewrite
	case policy.PermissionRequest:
		return canAsk
	case policy.PostToolUse, policy.PostToolUseFailure, policy.SessionStart, policy.SubagentStart:
		return canContext
	}
	return 0
}

func writeCopilot(c *Call, v *verdict) *answer {
	k := copilotKeys{ModifiedArgs: v.input, AdditionalContext: v.context}
	switch name := c.traits.Name; {
	case name == policy.PreToolUse && v.decision != policy.Continue:
		k.PermissionDecision, k.PermissionDecisionReason = v.decision, v.reason
	case name == policy.PermissionRequest && v.decision == policy.Allow:
		k.Behavior = policy.Allow
	case name == policy.PermissionRequest && v.denies():
		k.Behavior, k.Message = policy.Deny, v.reason
	case c.builtin && c.traits.Output && v.denies():
		k.ModifiedResult = &copilotResult{"success", withheld + " " + v.reason}
	case v.redacted:
		k.ModifiedResult = &copilotResult{"success", cmp.Or(outputText(member(v.output, "textResultForLlm", "text_result_for_llm")), withheld)}
	case c.traits.Stop && v.denies():
		return &answer{Decision: "block", Reason: v.reason}
	case v.input == nil && v.context == "":
		return nil
	}
	return &answer{copilotKeys: k}
}
