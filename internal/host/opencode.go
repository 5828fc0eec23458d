package host

import (
	_ "embed" // for the plugin
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/policy"
)

//go:embed opencode.js
var opencodePlugin string

var opencode = Host{
	Name: "opencode", Title: "OpenCode",
	Events: pluginEvents(policy.PreToolUse, policy.PostToolUse, policy.PostToolUseFailure, policy.UserPromptSubmit,
		policy.SessionStart, policy.TurnComplete, policy.SubagentStart, policy.SubagentStop, policy.PreCompact),
	Tools:   opencodeTools,
	Outcome: outcome.Conventions{Others: outcome.FailureEvent},
	Caveats: []string{"calls go through if the plugin does not load, or OpenCode is started with --pure"},
	Settings: settings.Layout{
		Dir: ".config/opencode", ParentVar: "XDG_CONFIG_HOME", User: "plugins/celgate.js", Project: ".opencode/plugins/celgate.js",
		Managed: settings.ByOS{
			Linux:   "/etc/opencode/celgate.js",
			Darwin:  "/Library/Application Support/opencode/celgate.js",
			Windows: "C:/ProgramData/opencode/celgate.js",
		},
		Plugin:  settings.Plugin{Source: opencodePlugin, ManagedList: settings.List{File: "opencode.json", Key: "plugin"}},
		Others:  []settings.Other{{Scope: settings.Managed, Path: "opencode.json"}},
		Handler: pluginHandler, FailsOpen: neverFailsOpen, Bypassed: opencodeBypassed,
	},
	protocol: protocol{
		read: readOpenCode, can: pluginCan, denial: pluginDenial,
		write: func(c *Call, v *verdict) *answer { return writePlugin(c, v, c.CanBeRefused()) },
	},
}

var opencodeTools = []facts.Tool{
	{Name: "bash", Kind: facts.Shell, Command: fields{"command"}, Dir: fields{"workdir"}, OnWindows: anyShell},
	{Name: "read", Kind: facts.Read, Read: fields{"filePath"}},
	{Name: "lsp", Kind: facts.Read, Read: fields{"filePath"}, Optional: true},
	{Name: "write", Kind: facts.Write, Write: fields{"filePath"}},
	{Name: "edit", Kind: facts.Write, Write: fields{"filePath"}},
	{Name: "apply_patch", Kind: facts.Write, Patch: fields{"patchText"}},
	{Name: "glob", Kind: facts.Search, Search: fields{"path"}},
	{Name: "grep", Kind: facts.Search, Search: fields{"path"}, Filter: fields{"include"}},
	{Name: "webfetch", Kind: facts.Fetch, URL: fields{"url"}},
	{Name: "websearch", Kind: facts.Search},
	{Name: "task", Kind: facts.Agent},
	{Name: "skill"}, {Name: "todowrite"}, {Name: "question"}, {Name: "plan_exit"},
	{Name: "list_mcp_resources"}, {Name: "list_mcp_resource_templates"}, {Name: "read_mcp_resource", Kind: facts.Fetch},
}

func opencodeBypassed(around settings.Surroundings, own *settings.File) string {
	variables := []string{"OPENCODE_PURE"}
	if own.Scope == settings.Project {
		variables = append(variables, "OPENCODE_DISABLE_PROJECT_CONFIG")
	}
	return around.Enables(variables...)
}

// readOpenCode finds an MCP tool's server among those that the plugin lists. If
// several could have made the name, the server is unknown.
func readOpenCode(c *Call) {
	servers, _ := c.message["mcp_servers"].([]any)
	delete(c.message, "mcp_servers")
	if slices.ContainsFunc(opencodeTools, func(own facts.Tool) bool { return own.Name == c.Event.Tool }) {
		return
	}
	var readings []policy.MCP
	for _, value := range servers {
		server, _ := value.(string)
		if tool, ok := strings.CutPrefix(c.Event.Tool, strings.Map(inOpenCodeToolName, server)+"_"); ok {
			readings = append(readings, policy.MCP{Server: server, Tool: tool})
		}
	}
	if len(readings) == 1 {
		c.Event.MCP = readings[0]
	} else if len(readings) > 1 {
		c.Event.MCP, c.message[events.MCPSeparator] = policy.MCP{Tool: c.Event.Tool}, "_"
	}
}

func inOpenCodeToolName(r rune) rune {
	if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
		return r
	}
	return '_'
}
