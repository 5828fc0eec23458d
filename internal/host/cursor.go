package host

import (
	"cmp"
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/policy"
)

// Cursor's events for one kind of call, which it raises besides preToolUse.
const (
	cursorShell = "beforeShellExecution"
	cursorMCP   = "beforeMCPExecution"
	cursorRead  = "beforeReadFile"
)

var cursor = Host{
	Name: "cursor", Title: "Cursor", ProjectVar: "CURSOR_PROJECT_DIR",
	Events: []Event{
		{"preToolUse", policy.PreToolUse},
		{cursorShell, policy.PreToolUse},
		{cursorMCP, policy.PreToolUse},
		{cursorRead, policy.PreToolUse},
		{"postToolUse", policy.PostToolUse},
		{"postToolUseFailure", policy.PostToolUseFailure},
		{"beforeSubmitPrompt", policy.UserPromptSubmit},
		{"sessionStart", policy.SessionStart},
		{"sessionEnd", policy.SessionEnd},
		{"stop", policy.TurnComplete},
		{"subagentStart", policy.SubagentStart},
		{"subagentStop", policy.SubagentStop},
		{"preCompact", policy.PreCompact},
	},
	Tools: cursorTools,
	Settings: settings.Layout{
		Dir: ".cursor", User: "hooks.json", Project: ".cursor/hooks.json", Flat: true,
		Managed: settings.ByOS{
			Linux:   "/etc/cursor/hooks.json",
			Darwin:  "/Library/Application Support/Cursor/hooks.json",
			Windows: "C:/ProgramData/Cursor/hooks.json",
		},
		Notes: []settings.Note{
			{Scopes: []settings.Scope{settings.Project}, Text: "Cursor reads this file only in a workspace that it trusts."},
		},
		Handler: func(c settings.Command) settings.Handler {
			return settings.Handler{Command: c.Line(), Timeout: settings.Timeout.Seconds(), FailClosed: c.Guards}
		},
		Start:     settings.StartInShell("/bin/sh"),
		FailsOpen: func(h settings.Handler) bool { return !h.FailClosed },
	},
	protocol: protocol{
		read: readCursor, can: cursorCan, write: writeCursor,
		sample: func(m message) {
			m["conversation_id"], m["cursor_version"], m["workspace_roots"] = m["session_id"], "0", []any{m["cwd"]}
		},
		denial:                func(a *answer) (string, bool) { return a.UserMessage, a.Permission == policy.Deny },
		borrows:               &borrowing{from: "claude", sent: func(m message, _ string) bool { return m.has("cursor_version") }},
		replacesOnlyMCPOutput: true,
	},
}

var cursorTools = []facts.Tool{
	{Name: "Shell", Kind: facts.Shell, Command: fields{"command"}, Dir: fields{"working_directory", "cwd"}},
	{Name: "Read", Kind: facts.Read, Read: fields{"file_path"}},
	{Name: "Write", Kind: facts.Write, Write: fields{"file_path"}},
	{Name: "Delete", Kind: facts.Write, Delete: fields{"file_path"}},
	{Name: "Grep", Kind: facts.Search, Search: fields{"file_path"}, Filter: fields{"glob"}},
	{Name: "Task", Kind: facts.Agent},
}

type cursorKeys struct {
	Permission    policy.Decision `json:"permission,omitzero"`
	UserMessage   string          `json:"user_message,omitzero"`
	AgentMessage  string          `json:"agent_message,omitzero"`
	UpdatedInput  map[string]any  `json:"updated_input,omitzero"`
	UpdatedOutput any             `json:"updated_mcp_tool_output,omitzero"`
	Context       string          `json:"additional_context,omitzero"`
	Followup      string          `json:"followup_message,omitzero"`
}

func readCursor(c *Call) {
	e, m := &c.Event, c.message
	e.SessionID = cmp.Or(c.text("conversation_id"), e.SessionID)
	e.Agent.Type = cmp.Or(c.text("subagent_type"), e.Agent.Type)
	if roots, _ := m["workspace_roots"].([]any); len(roots) > 0 {
		e.Project, _ = roots[0].(string)
	}
	if count, ok := m["loop_count"].(jsonval.Number); ok {
		m["stop_hook_active"] = count != "0"
	}
	c.rename("tool_output", "output")
	c.rename("error_message", "error")
	c.unwrap("input")
	c.unwrap("output")

	switch c.name {
	case cursorShell:
		e.Tool, m["input"] = "Shell", map[string]any{"command": m["command"]}
	case cursorRead:
		e.Tool, m["input"] = "Read", map[string]any{"file_path": m["file_path"]}
	case cursorMCP:
		if e.Tool != "" {
			e.Tool = "MCP:" + strings.TrimPrefix(e.Tool, "MCP:")
		}
	}
	if tool, ok := strings.CutPrefix(e.Tool, "MCP:"); ok {
		e.MCP = policy.MCP{Server: c.text("mcp_server_name"), Tool: tool}
	}
}

func cursorCan(c *Call) ability {
	switch {
	case c.name == cursorShell, c.name == cursorMCP:
		return canAsk
	case c.name == cursorRead:
		return 0
	case c.traits.Name == policy.PreToolUse:
		return canRewrite // it does not enforce an ask here
	case c.traits.Name == policy.PostToolUse, c.traits.Name == policy.SessionStart:
		return canContext
	}
	return 0
}

// writeCursor always answers, since under failClosed silence blocks.
func writeCursor(c *Call, v *verdict) *answer {
	a := &answer{}
	k := &a.cursorKeys
	k.Context = v.context
	switch name := c.traits.Name; {
	case name == policy.PreToolUse, name == policy.SubagentStart:
		k.Permission, k.UpdatedInput = policy.Allow, v.input // it has no word for "no opinion"
		if v.denies() || v.decision == policy.Ask {
			k.Permission, k.UserMessage = v.decision, v.reason
			if name == policy.PreToolUse && c.name != cursorRead {
				k.AgentMessage = v.reason
			}
		}
	case name == policy.UserPromptSubmit:
		if a.Continue = new(!v.denies()); v.denies() {
			k.UserMessage = v.reason
		}
	case name == policy.PostToolUse && (v.denies() || v.redacted):
		replaceCursorOutput(c, v, k)
	case c.traits.Stop && v.denies():
		k.Followup = v.reason
	}
	return a
}

// replaceCursorOutput can replace an MCP tool's output, and only warn of any other.
func replaceCursorOutput(c *Call, v *verdict, k *cursorKeys) {
	warning := "A policy withholds this output. Do not use or repeat it."
	if v.denies() {
		warning += " " + v.reason
	}
	if c.Event.MCP.Tool != "" {
		if _, isObject := v.output.(map[string]any); isObject {
			k.UpdatedOutput = v.output
			return
		}
		text := cmp.Or(outputText(v.output), withheld)
		k.UpdatedOutput = map[string]any{"content": []any{map[string]any{"type": "text", "text": text}}}
		if v.redacted {
			return
		}
	}
	k.Context = strings.TrimSpace(warning + "\n\n" + v.context)
}
