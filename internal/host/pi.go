package host

import (
	_ "embed" // for the plugin
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/policy"
)

//go:embed pi.js
var piPlugin string

var pi = Host{
	Name: "pi", Title: "Pi",
	Events: pluginEvents(policy.PreToolUse, policy.PostToolUse, policy.PostToolUseFailure, policy.UserPromptSubmit,
		policy.SessionStart, policy.SessionEnd, policy.TurnComplete, policy.PreCompact),
	Tools:            piTools,
	Outcome:          outcome.Conventions{Others: outcome.FailureEvent},
	StandardMCPNames: true,
	Settings: settings.Layout{
		Dir: ".pi/agent", DirVar: "PI_CODING_AGENT_DIR", User: "extensions/celgate.js", Project: ".pi/extensions/celgate.js",
		Plugin: settings.Plugin{Source: piPlugin},
		Others: []settings.Other{{Scope: settings.User, Path: "../settings.json"}, {Scope: settings.Project, Path: "../settings.json"}},
		Notes: []settings.Note{
			{Scopes: []settings.Scope{settings.Project}, Text: "Pi loads this file only in a project that it trusts."},
		},
		Handler: pluginHandler, FailsOpen: neverFailsOpen, SwitchedOff: piSwitchedOff, Bypassed: piBypassed,
	},
	protocol: protocol{
		read: readPi, can: piCan, denial: pluginDenial,
		write:           func(c *Call, v *verdict) *answer { return writePlugin(c, v, c.CanBeRefused() || c.traits.Stop) },
		unattendedModes: []string{"headless"},
	},
}

var piTools = []facts.Tool{
	{Name: "bash", Kind: facts.Shell, Command: fields{"command"}, OnWindows: gitBash},
	{Name: "powershell", Kind: facts.Shell, Command: fields{"command"}, PowerShell: true},
	{Name: "read", Kind: facts.Read, Read: fields{"path"}},
	{Name: "write", Kind: facts.Write, Write: fields{"path"}},
	{Name: "edit", Kind: facts.Write, Write: fields{"path"}},
	{Name: "grep", Kind: facts.Search, Search: fields{"path"}, Filter: fields{"glob"}},
	{Name: "find", Kind: facts.Search, Search: fields{"path"}},
	{Name: "ls", Kind: facts.Search, Search: fields{"path"}},
	{Name: "codemode"}, // each call that its script makes is an event of its own
	{Name: "tool_search"},
	{Name: "list_mcp_resources"}, {Name: "list_mcp_resource_templates"}, {Name: "read_mcp_resource", Kind: facts.Fetch},
}

// piSwitchedOff goes by the lists of extensions. One in a project's settings reaches the user's extensions too.
func piSwitchedOff(all settings.Files, own *settings.File, _ settings.Hook) string {
	for _, file := range all {
		entries, _ := file.Get("extensions").([]any)
		if excludesExtension(entries, filepath.Dir(file.Path), own.Path, file.Scope == own.Scope) {
			return file.Path + " excludes it under extensions"
		}
	}
	return ""
}

// excludesExtension reads a list whose paths start at dir. In it -PATH beats +PATH, which beats !GLOB.
// A glob reaches only the extensions of the list's own scope, and those that the list names.
func excludesExtension(entries []any, dir, extension string, sameScope bool) bool {
	relative, _ := filepath.Rel(dir, extension)
	names := func(path string) bool {
		if rest, ok := strings.CutPrefix(path, "~"); ok {
			return strings.HasSuffix(extension, filepath.Clean(rest))
		}
		return filepath.Clean(path) == extension || filepath.Clean(path) == relative
	}
	reached, globbed, forced := sameScope, false, false
	for _, value := range entries {
		entry, _ := value.(string)
		switch {
		case strings.HasPrefix(entry, "-") && names(entry[1:]):
			return true
		case strings.HasPrefix(entry, "+"):
			forced = forced || names(entry[1:])
		case strings.HasPrefix(entry, "!"):
			globbed = globbed || names(entry[1:]) || matchesAny(entry[1:], extension, relative, filepath.Base(extension))
		default:
			reached = reached || names(entry)
		}
	}
	return reached && globbed && !forced
}

func matchesAny(glob string, paths ...string) bool {
	for _, path := range paths {
		if matched, _ := doublestar.Match(glob, filepath.ToSlash(path)); matched {
			return true
		}
	}
	return false
}

// piBypassed finds the files beside the plugin that keep Pi from discovering it.
func piBypassed(around settings.Surroundings, own *settings.File) string {
	dir, name := filepath.Split(own.Path)
	for _, index := range []string{"index.ts", "index.js"} {
		if _, found := around.Read(dir + index); found {
			return "Pi loads only " + dir + index + " from that directory"
		}
	}
	if text, _ := around.Read(dir + "package.json"); strings.Contains(text, `"extensions"`) && !strings.Contains(text, name) {
		return "Pi loads only what " + dir + "package.json lists"
	}
	var why string
	for _, ignoreFile := range []string{".gitignore", ".ignore", ".fdignore"} {
		text, _ := around.Read(dir + ignoreFile)
		for line := range strings.Lines(text) {
			glob, negated := strings.CutPrefix(strings.TrimSpace(line), "!")
			if matched := matchesAny(strings.TrimPrefix(glob, "/"), name); matched && negated {
				why = ""
			} else if matched {
				why = dir + ignoreFile + " hides it from Pi"
			}
		}
	}
	return why
}

func readPi(c *Call) {
	mcp, _ := c.message["mcp"].(map[string]any)
	delete(c.message, "mcp")
	c.Event.MCP.Server, _ = mcp["server"].(string)
	c.Event.MCP.Tool, _ = mcp["tool"].(string)
}

func piCan(c *Call) ability {
	if c.traits.Name == policy.PreToolUse {
		return pluginCan(c) | canAsk
	}
	return pluginCan(c)
}
