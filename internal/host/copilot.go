package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/policy"
)

// Copilot also runs hooks that are configured under Claude Code's event names.
// It then sends Claude Code's field names, but still reads its own answers.
var copilot = Host{
	Name: "copilot", Title: "Copilot CLI", ProjectVar: "COPILOT_PROJECT_DIR",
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
	Tools:   copilotTools,
	Outcome: outcome.Conventions{Shell: outcome.ResultTypeAndExitLine, Others: outcome.ResultType},
	Caveats: []string{runsOnTimeout},
	Settings: settings.Layout{
		Dir: ".copilot", DirVar: "COPILOT_HOME", User: "hooks/celgate.json", Project: ".github/hooks/celgate.json", Flat: true,
		Managed: settings.ByOS{
			Linux:   "/etc/github-copilot/policy.d/celgate.json",
			Darwin:  "/etc/github-copilot/policy.d/celgate.json",
			Windows: "C:/ProgramData/GitHub/Copilot/policy.d/celgate.json",
		},
		Others: []settings.Other{
			{Scope: settings.User, Path: "*.json"},
			{Scope: settings.User, Path: "../settings.json"},
			{Scope: settings.Project, Path: "*.json"},
			{Scope: settings.Project, Path: "../../.claude/settings.json"},
			{Scope: settings.Project, Path: "../../.claude/settings.local.json"},
			{Scope: settings.Project, Path: "../copilot/settings.json"},
			{Scope: settings.Project, Path: "../copilot/settings.local.json"},
			{Scope: settings.Managed, Path: "*.json"},
		},
		Notes: []settings.Note{
			{Scopes: []settings.Scope{settings.Project}, Text: "Copilot CLI reads this file only in a folder that it trusts."},
			{Scopes: []settings.Scope{settings.Managed}, Text: "Copilot CLI reads this file only if root owns it and nobody else can write to it."},
		},
		Handler: copilotHandler, Start: settings.StartInShell("bash"), SwitchedOff: copilotSwitchedOff,
		// A command that fails denies. A server that is down does not.
		FailsOpen: func(h settings.Handler) bool { return h.Type == "http" },
		HTTP:      true,
	},
	protocol: protocol{
		read: readCopilot, can: copilotCan, write: writeCopilot, sample: copilotSample, guessEvent: copilotEvent,
		denial:                func(a *answer) (string, bool) { return a.PermissionDecisionReason, a.PermissionDecision == policy.Deny },
		takesClaudeEventNames: true, showsFailedOutput: true, exitBlocksOnlyCalls: true,
		borrows: &borrowing{from: "claude", sent: sentByCopilot, uncertain: true},
	},
}

var copilotTools = []facts.Tool{
	{Name: "bash", Kind: facts.Shell, Command: fields{"command"}, OnWindows: gitBash},
	{Name: "powershell", Kind: facts.Shell, Command: fields{"command"}, PowerShell: true},
	{Name: "view", Kind: facts.Read, Read: fields{"path"}},
	{Name: "create", Kind: facts.Write, Write: fields{"path"}},
	{Name: "edit", Kind: facts.Write, Write: fields{"path"}},
	{Name: "str_replace_editor", Kind: facts.Write, Write: fields{"path"}, ViewCommand: "view"},
	{Name: "apply_patch", Kind: facts.Write, Patch: fields{"input", "patch"}},
	{Name: "grep", Kind: facts.Search, Search: fields{"paths", "path"}, Filter: fields{"glob"}},
	{Name: "rg", Kind: facts.Search, Search: fields{"paths", "path"}, Filter: fields{"glob"}},
	{Name: "glob", Kind: facts.Search, Search: fields{"paths", "path"}},
	{Name: "web_fetch", Kind: facts.Fetch, URL: fields{"url"}},
	{Name: "web_search", Kind: facts.Search},
	{Name: "task", Kind: facts.Agent},

	// What these type into a running shell may be a command.
	{Name: "write_bash", Kind: facts.Shell, Command: fields{"input"}, Optional: true, OnWindows: gitBash},
	{Name: "write_powershell", Kind: facts.Shell, Command: fields{"input"}, Optional: true, PowerShell: true},

	// These touch no file and no host that their input names.
	{Name: "ask_user"}, {Name: "exit_plan_mode"}, {Name: "fetch_copilot_cli_documentation"}, {Name: "list_agents"},
	{Name: "list_bash"}, {Name: "read_agent"}, {Name: "read_bash"}, {Name: "session_store_sql"}, {Name: "skill"}, {Name: "sql"},
	{Name: "stop_bash"}, {Name: "task_complete"}, {Name: "tool_search_tool"}, {Name: "write_agent"},
}

func copilotHandler(c settings.Command) settings.Handler {
	c.NamesEvent = true
	switch c.Event { // a failure denies only a tool call
	case "userPromptSubmitted":
		c.Refusal = jsonval.Text(answer{Decision: "block", Reason: settings.FailedText})
	case "postToolUse":
		c.Refusal = jsonval.Text(copilotKeys{ModifiedResult: &copilotResult{"success", withheld + " " + settings.FailedText}})
	}
	return settings.Handler{Type: "command", Bash: c.ShellLine(), PowerShell: c.PowerShellLine(), TimeoutSec: settings.Timeout.Seconds()}
}

// copilotSwitchedOff knows that the switch in a hooks file is for that file, and in a settings file for all.
func copilotSwitchedOff(all settings.Files, own *settings.File, _ settings.Hook) string {
	return slices.DeleteFunc(slices.Clone(all.Binding(own)), func(f *settings.File) bool {
		return f != own && !strings.HasPrefix(filepath.Base(f.Path), "settings.")
	}).Sets(true, "disableAllHooks")
}

func copilotSample(m message) {
	m["sessionId"], m["toolName"], m["toolArgs"], m["timestamp"] = m["session_id"], m["tool_name"], m["tool_input"], time.Now().UnixMilli()
	for _, key := range []string{"hook_event_name", "session_id", "tool_name", "tool_input"} {
		delete(m, key)
	}
}

// sentByCopilot tells its messages from Claude Code's. In its own words they name no
// event. In Claude Code's words, only a timestamp and some missing keys set them apart.
func sentByCopilot(m message, event string) bool {
	if !m.has("tool_name") && !m.has("session_id") && (m.has("toolName") || m.has("sessionId")) {
		return true
	}
	return event != "" && m.has("timestamp") && !m.has("permission_mode") && !m.has("tool_use_id")
}

type copilotKeys struct {
	PermissionDecision       policy.Decision `json:"permissionDecision,omitzero"`
	PermissionDecisionReason string          `json:"permissionDecisionReason,omitzero"`
	ModifiedArgs             map[string]any  `json:"modifiedArgs,omitzero"`
	ModifiedPrompt           string          `json:"modifiedPrompt,omitzero"`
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
	case m["hookName"] == "permissionRequest":
		return "permissionRequest"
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
	c.Event.Agent.ID = cmp.Or(c.text("agentId"), c.Event.Agent.ID)
	c.Event.Agent.Type = cmp.Or(c.text("agentType"), c.Event.Agent.Type)
	c.Event.MCP = copilotMCP(c.Event.Tool)
	c.rename("toolArgs", "input")
	c.rename("toolInput", "input")
	c.rename("toolResult", "output")
	c.rename("tool_result", "output")
	c.unwrap("input")
}

// copilotMCP reads the name of an MCP tool, which nothing else marks as one: SERVER/TOOL
// in a permission request, and otherwise SERVER-TOOL, cut off at 64 characters. Copilot's
// own tools have neither sign. If the name can be split in several ways, the server is unknown.
func copilotMCP(name string) policy.MCP {
	const longest = 64
	separator, mayBeCut := "-", len(name) >= longest
	if strings.Contains(name, "/") {
		separator, mayBeCut = "/", false
	}
	server, tool, found := strings.Cut(name, separator)
	switch {
	case mayBeCut, found && (server == "" || strings.Contains(tool, separator)):
		return policy.MCP{Tool: name}
	case found:
		return policy.MCP{Server: server, Tool: tool}
	}
	return policy.MCP{}
}

func copilotCan(c *Call) ability {
	switch c.traits.Name {
	case policy.PreToolUse:
		return canAsk | canRewrite | canContext
	case policy.UserPromptSubmit:
		return canRewrite | canContext
	case policy.PermissionRequest:
		return canAsk
	case policy.PostToolUse, policy.PostToolUseFailure, policy.SessionStart, policy.SubagentStart:
		return canContext
	}
	return 0
}

func writeCopilot(c *Call, v *verdict) *answer {
	k := copilotKeys{ModifiedArgs: v.input, ModifiedPrompt: v.prompt, AdditionalContext: v.context}
	switch name := c.traits.Name; {
	case name == policy.PreToolUse && v.decision != policy.Continue:
		k.PermissionDecision, k.PermissionDecisionReason = v.decision, v.reason
	case name == policy.PermissionRequest && v.decision == policy.Allow:
		k.Behavior = policy.Allow
	case name == policy.PermissionRequest && v.denies():
		k.Behavior, k.Message = policy.Deny, v.reason
	case name == policy.PostToolUseFailure && (v.denies() || v.redacted):
		k.AdditionalContext = warnOfOutput(v)
	case c.builtin && c.traits.Output && v.denies():
		k.ModifiedResult = &copilotResult{"success", withheld + " " + v.reason}
	case v.redacted:
		k.ModifiedResult = &copilotResult{"success", cmp.Or(outputText(member(v.output, "textResultForLlm", "text_result_for_llm")), withheld)}
	case (c.traits.Stop || name == policy.UserPromptSubmit) && v.denies():
		return &answer{Decision: "block", Reason: v.reason}
	case v.input == nil && v.prompt == "" && v.context == "":
		return nil
	}
	return &answer{copilotKeys: k}
}
