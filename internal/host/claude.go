package host

import (
	"cmp"
	"os/exec"
	"regexp"
	"strings"

	"github.com/celgate/celgate/internal/clauderule"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/policy"
)

var claude = Host{
	Name: "claude", Title: "Claude Code", ProjectVar: "CLAUDE_PROJECT_DIR",
	Events: []Event{
		{"PreToolUse", policy.PreToolUse},
		{"PostToolUse", policy.PostToolUse},
		{"PostToolUseFailure", policy.PostToolUseFailure},
		{"PermissionRequest", policy.PermissionRequest},
		{"PermissionDenied", policy.PermissionDenied},
		{"UserPromptSubmit", policy.UserPromptSubmit},
		{"SessionStart", policy.SessionStart},
		{"SessionEnd", policy.SessionEnd},
		{"Stop", policy.TurnComplete},
		{"SubagentStart", policy.SubagentStart},
		{"SubagentStop", policy.SubagentStop},
		{"PreCompact", policy.PreCompact},
		{"Notification", policy.Notification},
		{"CwdChanged", policy.CwdChanged},
		{"FileChanged", policy.FileChanged},
		{"PostToolBatch", "PostToolBatch"},
	},
	Checkpoint:       "PostToolBatch",
	Tools:            claudeTools,
	Outcome:          outcome.Conventions{Shell: outcome.InterruptionFlags, Others: outcome.FailureEvent},
	StandardMCPNames: true,
	Settings: settings.Layout{
		Dir: ".claude", DirVar: "CLAUDE_CONFIG_DIR", User: "settings.json", Project: ".claude/settings.json",
		Managed: settings.ByOS{
			Linux:   "/etc/claude-code/managed-settings.json",
			Darwin:  "/Library/Application Support/ClaudeCode/managed-settings.json",
			Windows: "C:/Program Files/ClaudeCode/managed-settings.json",
		},
		Others: []settings.Other{
			{Scope: settings.Project, Path: "settings.local.json"},
			{Scope: settings.Managed, Path: "managed-settings.d/*.json"},
		},
		Pin: settings.Pin{Path: []string{"disableAllHooks"}, Value: false},
		Notes: []settings.Note{
			{Scopes: []settings.Scope{settings.User, settings.Project}, Text: "An interactive session runs the hooks once its folder is trusted."},
		},
		Handler: claudeHandler, Earlier: earlierClaudeHandler,
		Start: startOnClaude, FailsOpen: lacksOnFailure, SwitchedOff: claudeSwitchedOff,
		HTTP: true,
	},
	protocol: protocol{
		read: readClaude, can: claudeCan, write: writeClaude, denial: permitDenial,
		takesClaudeEventNames: true,
		unattendedModes:       []string{"bypassPermissions", "dontAsk"},
	},
}

var claudeTools = []facts.Tool{
	{Name: "Bash", Kind: facts.Shell, Command: fields{"command"}, OnWindows: gitBash},
	{Name: "PowerShell", Kind: facts.Shell, Command: fields{"command"}, PowerShell: true},
	{Name: "Monitor", Kind: facts.Shell, Command: fields{"command"}, URL: fields{"ws"}, OnWindows: gitBash},
	{Name: "Read", Kind: facts.Read, Read: fields{"file_path"}},
	{Name: "Write", Kind: facts.Write, Write: fields{"file_path"}},
	{Name: "Edit", Kind: facts.Write, Write: fields{"file_path"}},
	{Name: "NotebookEdit", Kind: facts.Write, Write: fields{"notebook_path"}},
	{Name: "Glob", Kind: facts.Search, Search: fields{"path"}},
	{Name: "Grep", Kind: facts.Search, Search: fields{"path"}, Filter: fields{"glob"}},
	{Name: "WebFetch", Kind: facts.Fetch, URL: fields{"url"}},
	{Name: "WebSearch", Kind: facts.Search},
	{Name: "Agent", Kind: facts.Agent},
	{Name: "Workflow", Kind: facts.Agent, Read: fields{"scriptPath"}, Optional: true},
	{Name: "LSP", Kind: facts.Read, Read: fields{"filePath"}},

	// These exchange data with a service. As reads, their uploads would pass for harmless.
	{Name: "Artifact", Kind: facts.Fetch, Read: fields{"file_path", "file_paths"}, Write: fields{"out_dir"}, URL: fields{"url"}, Optional: true},
	{Name: "Projects", Kind: facts.Fetch, Read: fields{"local_path"}, Optional: true},
	{Name: "ReadMcpResourceTool", Kind: facts.Fetch},

	// These touch no file and no host that their input names.
	{Name: "AskUserQuestion"}, {Name: "CronCreate"}, {Name: "CronDelete"}, {Name: "CronList"}, {Name: "EnterPlanMode"},
	{Name: "EnterWorktree"}, {Name: "ExitPlanMode"}, {Name: "ExitWorktree"}, {Name: "ListAgents"},
	{Name: "ListMcpResourcesTool"}, {Name: "PushNotification"}, {Name: "RemoteTrigger"}, {Name: "ReportFindings"},
	{Name: "ScheduleWakeup"}, {Name: "SendMessage"}, {Name: "Skill"}, {Name: "TaskCreate"}, {Name: "TaskGet"},
	{Name: "TaskList"}, {Name: "TaskStop"}, {Name: "TaskUpdate"}, {Name: "TodoWrite"}, {Name: "ToolSearch"},
}

// claudeHandler has the line fail closed by itself, since older versions lack onFailure. Claude Code
// runs it in PowerShell where there is no Git Bash, and Cursor may append a here-document to it.
func claudeHandler(c settings.Command) settings.Handler { return withOnFailure(c, c.PortableLine()) }

func earlierClaudeHandler(c settings.Command) settings.Handler {
	c.NoSwitch = true
	if c.Windows {
		c.Program = strings.ReplaceAll(c.Program, `\`, "/") // for Git Bash
	}
	return withOnFailure(c, c.ShellLine())
}

func withOnFailure(c settings.Command, line string) settings.Handler {
	h := settings.Handler{Type: "command", Command: line, Timeout: settings.Timeout.Seconds()}
	if c.Guards {
		h.OnFailure = "block"
	}
	return h
}

func lacksOnFailure(h settings.Handler) bool { return h.OnFailure != "block" }

func startOnClaude(h settings.Handler, windows bool) []string {
	if !windows {
		return []string{"/bin/sh", "-c", h.Command}
	}
	if _, err := exec.LookPath("bash"); err != nil {
		return settings.StartInShell("bash")(h, windows)
	}
	return []string{"bash", "-c", h.Command}
}

func claudeSwitchedOff(all settings.Files, own *settings.File, hook settings.Hook) string {
	return cmp.Or(all.Binding(own).Sets(true, "disableAllHooks"), all.LockOut(own, "allowManagedHooksOnly"), urlNotAllowed(all, hook))
}

// urlNotAllowed goes by allowedHttpHookUrls, whose lists add up and whose patterns may hold *.
func urlNotAllowed(all settings.Files, hook settings.Hook) (why string) {
	for _, file := range all {
		patterns, isSet := file.Get("allowedHttpHookUrls").([]any)
		if !isSet || !hook.CallsServer() {
			continue
		}
		for _, pattern := range patterns {
			if allowed, _ := regexp.MatchString("^"+clauderule.Regex(jsonval.Text(pattern))+"$", hook.URL); allowed {
				return ""
			}
		}
		why = file.Path + " does not list its URL in allowedHttpHookUrls"
	}
	return why
}

// readClaude splits an MCP name where the server says, since its own name may hold "__".
func readClaude(c *Call) {
	server, _ := member(c.message["mcp_server"], "name").(string)
	if tool, ok := strings.CutPrefix(c.Event.Tool, "mcp__"+server+"__"); ok && server != "" {
		c.Event.MCP = policy.MCP{Server: server, Tool: tool}
	}
}

func claudeCan(c *Call) ability {
	switch c.traits.Name {
	case policy.PreToolUse:
		return canAsk | canRewrite | canContext
	case policy.PermissionRequest:
		return canAsk | canRewrite
	case policy.PostToolUse, policy.PostToolUseFailure, policy.UserPromptSubmit, policy.SessionStart, policy.SubagentStart:
		return canContext
	}
	return 0
}

func writeClaude(c *Call, v *verdict) *answer {
	switch name := c.traits.Name; {
	case name == policy.PreToolUse:
		return permit(c, v)
	case name == policy.PermissionRequest:
		return approve(c, v)
	case name == policy.PostToolUse && (v.denies() || v.redacted):
		return replaceOutput(c, v)
	case name == policy.PostToolUseFailure && (v.denies() || v.redacted):
		if v.redacted {
			v.reason = "A policy redacts this failed call's output, which Claude Code cannot do."
		}
		return endTurnAtCheckpoint(v.reason)
	case name == policy.UserPromptSubmit, name == policy.PreCompact, c.traits.Stop, !c.builtin:
		return blockOrAdd(c, v, "block")
	}
	return blockOrAdd(c, v, "")
}

// permit answers PreToolUse. Without a decision, a new input goes through the host's own checks.
func permit(c *Call, v *verdict) *answer {
	s := &specific{Event: c.traits.Pascal, UpdatedInput: v.input, AdditionalContext: v.context}
	if v.decision != policy.Continue {
		s.PermissionDecision, s.PermissionDecisionReason = v.decision, v.reason
	} else if v.input == nil && v.context == "" {
		return nil
	}
	return &answer{Specific: s}
}

func permitDenial(a *answer) (reason string, denied bool) {
	s := cmp.Or(a.Specific, &specific{})
	return s.PermissionDecisionReason, s.PermissionDecision == policy.Deny
}
