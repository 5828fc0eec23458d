package host

import "github.com/celgate/celgate/policy"

var gemini = Host{
	Name: "gemini", Title: "Gemini CLI", projectVar: "GEMINI_PROJECT_DIR",
	Events: []Event{
		{"BeforeTool", policy.PreToolUse},
		{"AfterTool", policy.PostToolUse},
		{"BeforeAgent", policy.UserPromptSubmit},
		{"SessionStart", policy.SessionStart},
		{"SessionEnd", policy.SessionEnd},
		{"AfterAgent", policy.TurnComplete},
		{"PreCompress", policy.PreCompact},
		{"Notification", policy.Notification},
	},
	read: readGemini, can: geminiCan, write: writeGemini,
}

// readGemini takes MCP names from their own field: mcp_SERVER_TOOL cannot be split.
func readGemini(c *Call) {
	mcp, _ := c.message["mcp_context"].(map[string]any)
	c.Event.MCP.Server, _ = mcp["server_name"].(string)
	c.Event.MCP.Tool, _ = mcp["tool_name"].(string)
}

// AskOverridesHost reports whether an ask would turn the host's own refusal into a prompt.
func (c *Call) AskOverridesHost() bool { return c.Host == &gemini }

func geminiCan(c *Call) ability {
	switch c.traits.Name {
	case policy.PreToolUse:
		return canAsk | canRewrite
	case policy.PostToolUse, policy.UserPromptSubmit, policy.SessionStart:
		return canContext
	}
	return 0
}

func writeGemini(c *Call, v *verdict) *answer {
	switch name := c.traits.Name; {
	case name == policy.PreToolUse && !v.denies():
		// Allow is the same as silence.
		if v.decision != policy.Ask && v.input == nil {
			return nil
		}
		a := &answer{}
		if v.decision == policy.Ask {
			a.Decision, a.Reason, a.SystemMessage = "ask", v.reason, v.reason
		}
		if v.input != nil {
			a.Specific = &specific{Event: c.name, ToolInput: v.input}
		}
		return a
	case name == policy.PreToolUse:
		return blockOrAdd(c, v, "deny")
	case c.traits.Gate, c.traits.Output, c.traits.Stop:
		redactByBlocking(v, member(v.output, "llmContent"))
		return blockOrAdd(c, v, "block")
	}
	return blockOrAdd(c, v, "")
}
