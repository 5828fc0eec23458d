package host

import "github.com/celgate/celgate/policy"

// Codex names no project root. It starts hooks in the session's directory,
// while the message's cwd is the one that the model chose.
var codex = Host{
	Name: "codex", Title: "Codex",
	Events: []Event{
		{"PreToolUse", policy.PreToolUse},
		{"PostToolUse", policy.PostToolUse},
		{"PermissionRequest", policy.PermissionRequest},
		{"UserPromptSubmit", policy.UserPromptSubmit},
		{"SessionStart", policy.SessionStart},
		{"SessionEnd", policy.SessionEnd},
		{"Stop", policy.TurnComplete},
		{"SubagentStart", policy.SubagentStart},
		{"SubagentStop", policy.SubagentStop},
		{"PreCompact", policy.PreCompact},
	},
	can: codexCan, write: writeCodex,
}

func codexCan(c *Call) ability {
	switch c.traits.Name {
	case policy.PreToolUse:
		return canRewrite | canContext // it runs a call that a hook asks about
	case policy.PermissionRequest:
		return canAsk
	case policy.PostToolUse, policy.UserPromptSubmit, policy.SessionStart, policy.SubagentStart:
		return canContext
	}
	return 0
}

func writeCodex(c *Call, v *verdict) *answer {
	switch c.traits.Name {
	case policy.PreToolUse:
		// Here allow approves nothing: a rewrite needs it, and without one it is an error.
		if v.input != nil {
			v.decision, v.reason = policy.Allow, ""
		} else if v.decision == policy.Allow {
			v.decision = policy.Continue
		}
		return permit(c, v)
	case policy.PermissionRequest:
		return approve(c, v)
	case policy.PostToolUse, policy.UserPromptSubmit, policy.TurnComplete, policy.SubagentStop:
		redactByBlocking(v, v.output)
		return blockOrAdd(c, v, "block")
	}
	return blockOrAdd(c, v, "")
}
