package host

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/policy"
)

// Qwen Code has Claude Code's events and Gemini's tools. Before a call it drops a
// new input and any context, though its manual lists both, and runs the original.
var qwen = Host{
	Name: "qwen", Title: "Qwen Code", ProjectVar: "QWEN_PROJECT_DIR",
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
		{"PostToolBatch", "PostToolBatch"},
	},
	Checkpoint:       "PostToolBatch",
	Tools:            qwenTools,
	Outcome:          outcome.Conventions{Others: outcome.FailureEvent},
	StandardMCPNames: true,
	Caveats:          []string{runsOnTimeout},
	Settings: settings.Layout{
		Dir: ".qwen", DirVar: "QWEN_HOME", User: "settings.json", Project: ".qwen/settings.json",
		Managed: settings.ByOS{
			Linux:   "/etc/qwen-code/settings.json",
			Darwin:  "/Library/Application Support/QwenCode/settings.json",
			Windows: "C:/ProgramData/qwen-code/settings.json",
		},
		ManagedVar: "QWEN_CODE_SYSTEM_SETTINGS_PATH",
		Pin:        settings.Pin{Path: []string{"disableAllHooks"}, Value: false},
		Notes: []settings.Note{
			{Scopes: []settings.Scope{settings.Project}, Text: "Qwen Code reads this file only in a folder that it trusts."},
			{
				Scopes: []settings.Scope{settings.User, settings.Project, settings.Managed},
				Text:   "Qwen Code runs no hooks in safe or bare mode, which a project's .env can turn on. `celgate doctor` reports that.",
			},
		},
		Handler: qwenHandler, Start: settings.StartInShell("bash"), FailsOpen: lacksExit2,
		SwitchedOff: qwenSwitchedOff, Bypassed: qwenBypassed,
		HTTP: true,
	},
	protocol: protocol{
		read: readQwen, can: qwenCan, write: writeQwen, denial: permitDenial,
		signs:                 signedByQwen,
		takesClaudeEventNames: true,
		lastCheckpoint:        "UserPromptSubmit",
		withhold:              qwenWithhold,
	},
}

var qwenTools = []facts.Tool{
	{Name: "run_shell_command", Kind: facts.Shell, Command: fields{"command"}, Dir: fields{"directory"}, OnWindows: dialects{facts.Cmd, facts.Bash, facts.PowerShell}},
	{Name: "monitor", Kind: facts.Shell, Command: fields{"command"}, Dir: fields{"directory"}, OnWindows: dialects{facts.Cmd, facts.Bash, facts.PowerShell}},
	{Name: "read_file", Kind: facts.Read, Read: fields{"file_path"}},
	{Name: "zoom_image", Kind: facts.Read, Read: fields{"file_path"}},
	{Name: "display_image", Kind: facts.Read, Read: fields{"file_path"}},
	{Name: "artifact", Kind: facts.Read, Read: fields{"file_path"}},
	{Name: "lsp", Kind: facts.Read, Read: fields{"filePath"}, Optional: true},
	{Name: "write_file", Kind: facts.Write, Write: fields{"file_path"}},
	{Name: "edit", Kind: facts.Write, Write: fields{"file_path"}},
	{Name: "notebook_edit", Kind: facts.Write, Write: fields{"notebook_path"}},
	{Name: "glob", Kind: facts.Search, Search: fields{"path"}},
	{Name: "grep_search", Kind: facts.Search, Search: fields{"path"}, Filter: fields{"glob"}},
	{Name: "list_directory", Kind: facts.Search, Search: fields{"path"}},
	{Name: "web_fetch", Kind: facts.Fetch, URL: fields{"url"}},
	{Name: "web_search", Kind: facts.Search},
	{Name: "agent", Kind: facts.Agent},
	{Name: "create_sub_session", Kind: facts.Agent},
	{Name: "tool_call"}, // hooks get the tool that it names
	{Name: "tool_search"}, {Name: "skill"}, {Name: "todo_write"}, {Name: "ask_user_question"}, {Name: "list_agents"},
	{Name: "enter_plan_mode"}, {Name: "exit_plan_mode"}, {Name: "get_goal"}, {Name: "update_goal"}, {Name: "read_mcp_resource", Kind: facts.Fetch},
}

func qwenHandler(c settings.Command) settings.Handler {
	c.NoSwitch = true
	if c.Event == "PostToolUse" { // where no exit status withholds the output
		c.Refusal = jsonval.Text(answer{Continue: new(false), StopReason: withheld + " " + settings.FailedText})
	}
	h := settings.Handler{Type: "command", Name: "celgate", Command: c.Line(), Timeout: settings.Timeout.Seconds()}
	if c.Windows {
		h.Shell = "powershell"
	}
	return h
}

// qwenModes are the variables that start Qwen Code without hooks.
var qwenModes = []string{"QWEN_CODE_SAFE_MODE", "QWEN_CODE_SIMPLE"}

func qwenSwitchedOff(all settings.Files, _ *settings.File, _ settings.Hook) string {
	for _, file := range all {
		if file.Scope != settings.Project && file.Get("tools", "executionSandbox") != nil {
			return file.Path + " sets tools.executionSandbox, under which no hook runs"
		}
		for _, name := range qwenModes {
			if value, _ := file.Get("env", name).(string); settings.IsOn(value) {
				return file.Path + " sets env." + name
			}
		}
	}
	return all.Sets(true, "disableAllHooks")
}

// qwenBypassed looks in the environment, and in the .env files that Qwen Code may add to it.
func qwenBypassed(around settings.Surroundings, _ *settings.File) string {
	files := []string{filepath.Join(around.UserDir, ".env"), filepath.Join(around.Home, ".env")}
	for dir := around.Project; ; dir = filepath.Dir(dir) {
		files = append(files, filepath.Join(dir, ".qwen", ".env"), filepath.Join(dir, ".env"))
		if dir == around.Home || dir == filepath.Dir(dir) {
			return cmp.Or(around.Enables(qwenModes...), around.DotenvEnables(files, qwenModes...))
		}
	}
}

// signedByQwen knows the identifiers that Qwen Code makes up: SESSION########TURN
// for a prompt, and toolu_MILLISECONDS_RANDOM for a call.
func signedByQwen(m message) bool {
	if !m.has("timestamp") {
		return false
	}
	prompt, _ := m["prompt_id"].(string)
	call, _ := m["tool_use_id"].(string)
	rest, prefixed := strings.CutPrefix(call, "toolu_")
	milliseconds, _, cut := strings.Cut(rest, "_")
	return strings.Contains(prompt, "########") || prefixed && cut && len(milliseconds) == 13 && strings.Trim(milliseconds, "0123456789") == ""
}

// readQwen sets apart the empty prompt with which Qwen Code sends the results of tools. No person submitted it.
func readQwen(c *Call) {
	c.threadSuffix = qwenThreadSuffix(map[string]any(c.message))
	if c.traits.Name == policy.UserPromptSubmit && c.err == nil && c.message["prompt"] == "" && !c.message.has("submitted_prompt") {
		c.traits, c.builtin = events.Lookup("ToolResult")
		c.Event.Name = c.traits.Name
	}
}

func qwenCan(c *Call) ability {
	switch c.traits.Name {
	case policy.PreToolUse, policy.PermissionRequest:
		return canAsk // a headless run refuses
	case policy.PostToolUse, policy.PostToolUseFailure, policy.UserPromptSubmit, policy.SessionStart, policy.SubagentStart:
		return canContext
	}
	return 0
}

func writeQwen(c *Call, v *verdict) *answer {
	switch name := c.traits.Name; {
	case name == policy.PreToolUse && v.decision == policy.Allow:
		return nil // the call has passed the host's own prompt by now
	case name == policy.PreToolUse:
		return permit(c, v)
	case name == policy.PermissionRequest:
		return approve(c, v)
	case c.builtin && c.traits.Output && (v.denies() || v.redacted):
		return replaceOnQwen(c, v)
	case name == policy.UserPromptSubmit, c.traits.Stop, !c.builtin:
		return blockOrAdd(c, v, "block")
	}
	return blockOrAdd(c, v, "")
}
