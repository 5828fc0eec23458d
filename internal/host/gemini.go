package host

import (
	"cmp"
	"slices"
	"time"

	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/policy"
)

var gemini = Host{
	Name: "gemini", Title: "Gemini CLI", ProjectVar: "GEMINI_PROJECT_DIR",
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
	Tools:   geminiTools,
	Outcome: outcome.Conventions{Shell: outcome.TrailingStatusLines, Others: outcome.ErrorField},
	Caveats: []string{runsOnTimeout},
	Settings: settings.Layout{
		Dir: ".gemini", HomeVar: "GEMINI_CLI_HOME", User: "settings.json", Project: ".gemini/settings.json",
		Managed: settings.ByOS{
			Linux:   "/etc/gemini-cli/settings.json",
			Darwin:  "/Library/Application Support/GeminiCli/settings.json",
			Windows: "C:/ProgramData/gemini-cli/settings.json",
		},
		ManagedVar: "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
		Pin:        settings.Pin{Path: []string{"hooksConfig", "enabled"}, Value: true},
		Notes: []settings.Note{
			{Scopes: []settings.Scope{settings.User, settings.Project, settings.Managed}, Text: "Trust each folder in Gemini CLI: in any other it runs no hooks."},
			{Scopes: []settings.Scope{settings.Managed}, Text: "A user can still switch this hook off in hooksConfig.disabled. `celgate doctor` reports that."},
		},
		Handler: geminiHandler, Start: settings.StartInShell("bash"), SwitchedOff: geminiSwitchedOff,
		FailsOpen: lacksExit2,
	},
	protocol: protocol{
		read: readGemini, can: geminiCan, write: writeGemini,
		sample:              func(m message) { m["timestamp"] = time.Now().Format(time.RFC3339) },
		denial:              func(a *answer) (string, bool) { return a.Reason, a.Decision == "deny" },
		askOverridesRefusal: true,
	},
}

var geminiTools = []facts.Tool{
	{Name: "run_shell_command", Kind: facts.Shell, Command: fields{"command"}, Dir: fields{"dir_path"}, OnWindows: dialects{facts.PowerShell}},
	{Name: "read_file", Kind: facts.Read, Read: fields{"file_path"}},
	{Name: "read_many_files", Kind: facts.Read, Glob: fields{"include", "paths"}},
	{Name: "write_file", Kind: facts.Write, Write: fields{"file_path"}},
	{Name: "replace", Kind: facts.Write, Write: fields{"file_path"}},
	{Name: "glob", Kind: facts.Search, Search: fields{"dir_path"}},
	{Name: "grep_search", Kind: facts.Search, Search: fields{"dir_path"}, Filter: fields{"include_pattern"}},
	{Name: "list_directory", Kind: facts.Search, Search: fields{"dir_path"}},
	{Name: "web_fetch", Kind: facts.Fetch, URL: fields{"url"}, Prose: fields{"prompt"}},
	{Name: "google_web_search", Kind: facts.Search},
	{Name: "invoke_agent", Kind: facts.Agent},
	{Name: "read_mcp_resource", Kind: facts.Fetch},

	// These touch no file and no host that their input names.
	{Name: "activate_skill"}, {Name: "ask_user"}, {Name: "complete_task"}, {Name: "enter_plan_mode"}, {Name: "exit_plan_mode"},
	{Name: "get_internal_docs"}, {Name: "list_background_processes"}, {Name: "list_mcp_resources"},
	{Name: "read_background_output"}, {Name: "update_topic"}, {Name: "write_todos"},
}

func geminiHandler(c settings.Command) settings.Handler {
	c.NoSwitch = true
	return settings.Handler{Type: "command", Name: "celgate", Command: c.Line(), Timeout: float64(settings.Timeout.Milliseconds())}
}

func geminiSwitchedOff(all settings.Files, _ *settings.File, hook settings.Hook) string {
	for _, file := range all {
		if names, _ := file.Get("hooksConfig", "disabled").([]any); slices.Contains(names, any(cmp.Or(hook.Name, hook.Command))) {
			return file.Path + " lists it in hooksConfig.disabled"
		}
	}
	return all.Sets(false, "hooksConfig", "enabled")
}

// readGemini takes MCP names from their own field: mcp_SERVER_TOOL cannot be split.
func readGemini(c *Call) {
	mcp, _ := c.message["mcp_context"].(map[string]any)
	c.Event.MCP.Server, _ = mcp["server_name"].(string)
	c.Event.MCP.Tool, _ = mcp["tool_name"].(string)
}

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
