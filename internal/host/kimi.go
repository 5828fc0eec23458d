package host

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/policy"
)

// Kimi Code sends Claude Code's messages, but reads only a deny: it runs a call
// that a hook asks about or rewrites, and does not wait for the hooks after a call.
var kimi = Host{
	Name: "kimi", Title: "Kimi Code",
	Events: []Event{
		{"PreToolUse", policy.PreToolUse},
		{"PostToolUse", policy.PostToolUse},
		{"PostToolUseFailure", policy.PostToolUseFailure},
		{"PermissionRequest", policy.PermissionRequest},
		{"UserPromptSubmit", policy.UserPromptSubmit},
		{"SessionStart", policy.SessionStart},
		{"SessionEnd", policy.SessionEnd},
		{"Stop", policy.TurnComplete},
		{"SubagentStart", policy.SubagentStart},
		{"SubagentStop", policy.SubagentStop},
		{"PreCompact", policy.PreCompact},
		{"Notification", policy.Notification},
	},
	Tools:            kimiTools,
	Outcome:          outcome.Conventions{Others: outcome.FailureEvent},
	StandardMCPNames: true,
	Caveats:          []string{runsOnTimeout, "the model sees every output, even one that celgate could not check"},
	Settings: settings.Layout{
		Dir: ".kimi-code", DirVar: "KIMI_CODE_HOME", User: "config.toml", HookTables: true,
		Handler: kimiHandler, Start: startOnKimi, SwitchedOff: kimiSwitchedOff, FailsOpen: lacksExit2,
	},
	protocol: protocol{
		read: readKimi, can: kimiCan, write: writeKimi, denial: permitDenial,
		sample:                func(m message) { m["client_type"] = "kimi_code_cli" },
		signs:                 signedByKimi,
		takesClaudeEventNames: true,
	},
}

var kimiTools = []facts.Tool{
	{Name: "Bash", Kind: facts.Shell, Command: fields{"command"}, Dir: fields{"cwd"}, OnWindows: gitBash},
	{Name: "Read", Kind: facts.Read, Read: fields{"path"}},
	{Name: "ReadMediaFile", Kind: facts.Read, Read: fields{"path"}},
	{Name: "Write", Kind: facts.Write, Write: fields{"path"}},
	{Name: "Edit", Kind: facts.Write, Write: fields{"path"}},
	{Name: "Glob", Kind: facts.Search, Search: fields{"path"}},
	{Name: "Grep", Kind: facts.Search, Search: fields{"path"}, Filter: fields{"glob"}},
	{Name: "FetchURL", Kind: facts.Fetch, URL: fields{"url"}},
	{Name: "WebSearch", Kind: facts.Search},
	{Name: "Agent", Kind: facts.Agent},
	{Name: "AgentSwarm", Kind: facts.Agent},
	{Name: "AskUserQuestion"}, {Name: "Skill"}, {Name: "TodoList"}, {Name: "EnterPlanMode"}, {Name: "ExitPlanMode"},
	{Name: "CreateGoal"}, {Name: "GetGoal"}, {Name: "SetGoalBudget"}, {Name: "UpdateGoal"},
	{Name: "CronCreate"}, {Name: "CronDelete"}, {Name: "CronList"},
	{Name: "TaskList"}, {Name: "TaskOutput"}, {Name: "TaskStop"}, {Name: "WaitFor"},
}

func kimiHandler(c settings.Command) settings.Handler {
	c.NoSwitch = true
	line := c.ShellLine()
	if c.Windows {
		line = c.CmdLine()
	}
	return settings.Handler{Command: line, Timeout: settings.Timeout.Seconds()}
}

func startOnKimi(h settings.Handler, windows bool) []string {
	if windows {
		return []string{"cmd", "/d", "/s", "/c", h.Command}
	}
	return []string{"/bin/sh", "-c", h.Command}
}

// lacksExit2 is for a host on which only the line itself can make a failure block.
func lacksExit2(h settings.Handler) bool { return !strings.Contains(h.Command, "exit 2") }

// kimiSwitchedOff finds a hook that Kimi Code does not accept, since it then drops them all.
func kimiSwitchedOff(_ settings.Files, own *settings.File, _ settings.Hook) string {
	tables, _ := own.Get("hooks").([]any)
	for i, value := range tables {
		table, _ := value.(map[string]any)
		if key := invalidKimiKey(table); key != "" {
			return fmt.Sprintf("Kimi Code ignores every hook, since %q in hook %d is missing, unknown or invalid", key, i+1)
		}
	}
	return ""
}

var kimiEventNames = []string{
	"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionResult", "UserPromptSubmit", "UserPromptQueued",
	"TurnStarted", "Stop", "StopFailure", "Interrupt", "SessionStart", "SessionEnd", "SessionHeartbeat", "SubagentStart", "SubagentStop",
	"TaskStarted", "PreCompact", "PostCompact", "Notification",
}

func invalidKimiKey(table map[string]any) string {
	for _, key := range append(slices.Sorted(maps.Keys(table)), "event", "command") {
		text, isText := table[key].(string)
		valid := false
		switch key {
		case "event":
			valid = slices.Contains(kimiEventNames, text)
		case "command":
			valid = text != ""
		case "matcher":
			valid = isText
		case "timeout":
			seconds, _ := table[key].(int64)
			valid = 1 <= seconds && seconds <= 600
		}
		if !valid {
			return key
		}
	}
	return ""
}

func signedByKimi(m message) bool {
	client, _ := m["client_type"].(string)
	return strings.HasPrefix(client, "kimi")
}

func readKimi(c *Call) {
	c.Event.ToolUseID, c.Event.Agent.Type = c.text("tool_call_id"), c.text("agent_name")
	c.rename("tool_output", "output")
	if failure, ok := c.message["error"]; ok {
		c.message["error"] = member(failure, "message")
	}
	if parts, ok := c.message["prompt"].([]any); ok {
		c.message["prompt"] = textOfParts(parts)
	}
}

// textOfParts joins the text in a list of parts, and leaves out images and the like.
func textOfParts(parts []any) string {
	var texts []string
	for _, part := range parts {
		if text, ok := member(part, "text").(string); ok {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func kimiCan(c *Call) ability {
	if c.traits.Name == policy.UserPromptSubmit {
		return canContext
	}
	return 0
}

func writeKimi(c *Call, v *verdict) *answer {
	if v.denies() && c.traits.Name == policy.UserPromptSubmit {
		v.reason += "\nKimi Code keeps this prompt, and would send it with the next one: start a new session."
	}
	switch name := c.traits.Name; {
	case v.denies() && (name == policy.PreToolUse || name == policy.UserPromptSubmit || name == policy.TurnComplete):
		return &answer{Specific: &specific{Event: c.name, PermissionDecision: policy.Deny, PermissionDecisionReason: v.reason}}
	case v.context != "":
		return &answer{Specific: &specific{Event: c.name, Message: v.context}}
	}
	return nil
}
