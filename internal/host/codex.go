package host

import (
	"cmp"
	"strings"

	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/policy"
)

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
	Tools:            codexTools,
	Outcome:          outcome.Conventions{Others: outcome.ContentOrExitLine},
	StandardMCPNames: true,
	Settings: settings.Layout{
		Dir: ".codex", DirVar: "CODEX_HOME", User: "hooks.json", Project: ".codex/hooks.json",
		Managed: settings.ByOS{
			Linux:   "/etc/codex/requirements.toml",
			Darwin:  "/etc/codex/requirements.toml",
			Windows: "C:/ProgramData/OpenAI/Codex/requirements.toml",
		},
		Others: []settings.Other{{Scope: settings.User, Path: "config.toml"}, {Scope: settings.Project, Path: "config.toml"}},
		Pin:    settings.Pin{Path: []string{"features", "hooks"}, Value: true},
		Notes: []settings.Note{
			{Scopes: []settings.Scope{settings.User, settings.Project}, Text: "Start Codex and approve the hooks in /hooks. Until then it skips them without a warning."},
			{Scopes: []settings.Scope{settings.Project}, Text: "Codex reads this file only in a project that it trusts."},
		},
		Handler: func(c settings.Command) settings.Handler { return withOnFailure(c, c.Line()) },
		Start:   settings.StartInShell("/bin/sh"), FailsOpen: lacksOnFailure, SwitchedOff: codexSwitchedOff,
	},
	protocol: protocol{
		can: codexCan, write: writeCodex, denial: permitDenial,
		sample:                func(m message) { m["turn_id"] = "1" },
		takesClaudeEventNames: true,
	},
}

var codexTools = []facts.Tool{
	{Name: "Bash", Kind: facts.Shell, Command: fields{"command"}, OnWindows: anyShell},
	{Name: "apply_patch", Kind: facts.Write, Patch: fields{"command"}},
	{Name: "view_image", Kind: facts.Read, Read: fields{"path"}},
	{Name: "read_mcp_resource", Kind: facts.Fetch},
	{Name: "write_stdin", Kind: facts.Shell, Command: fields{"chars"}, Optional: true, OnWindows: anyShell},

	// These touch no file and no host that their input names.
	{Name: "list_agent_models"}, {Name: "list_mcp_resource_templates"}, {Name: "list_mcp_resources"}, {Name: "tool_search"},
}

func codexSwitchedOff(all settings.Files, own *settings.File, _ settings.Hook) string {
	return cmp.Or(all.Sets(false, "features", "hooks"), all.LockOut(own, "allow_managed_hooks_only"), unapprovedInCodex(all, own))
}

// unapprovedInCodex reports a hook that nobody has approved. Approvals are in the
// user's config.toml, by file and event. One that an edit has voided is not noticed.
func unapprovedInCodex(all settings.Files, own *settings.File) string {
	if own.Scope == settings.Managed {
		return ""
	}
	for _, file := range all.In(settings.User) {
		states, _ := file.Get("hooks", "state").(map[string]any)
		for key, state := range states {
			if strings.HasPrefix(key, own.Path+":pre_tool_use:") &&
				settings.Lookup(state, "trusted_hash") != nil && settings.Lookup(state, "enabled") != false {
				return ""
			}
		}
	}
	return "it is not approved and enabled in Codex's /hooks"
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
