// Package events describes the built-in events: how they may be spelt and what they carry.
package events

import "slices"

// Traits says what an event carries and what a deny means on it.
type Traits struct {
	Name   string // the canonical, snake_case name
	Pascal string // the name in Claude Code's spelling

	Tool, Output, Prompt bool // whether it carries a tool and its input, an output, a prompt

	Gate bool // something is waiting on the decision, so external hooks fail closed
	Stop bool // a deny means "keep working", so nothing fails closed
}

// Builtin lists the built-in events.
var Builtin = []Traits{
	{Name: "pre_tool_use", Pascal: "PreToolUse", Tool: true, Gate: true},
	{Name: "post_tool_use", Pascal: "PostToolUse", Tool: true, Output: true},
	{Name: "post_tool_use_failure", Pascal: "PostToolUseFailure", Tool: true, Output: true},
	{Name: "permission_request", Pascal: "PermissionRequest", Tool: true, Gate: true},
	{Name: "permission_denied", Pascal: "PermissionDenied", Tool: true},
	{Name: "user_prompt_submit", Pascal: "UserPromptSubmit", Prompt: true, Gate: true},
	{Name: "session_start", Pascal: "SessionStart"},
	{Name: "session_end", Pascal: "SessionEnd"},
	{Name: "turn_complete", Pascal: "Stop", Stop: true},
	{Name: "subagent_start", Pascal: "SubagentStart"},
	{Name: "subagent_stop", Pascal: "SubagentStop", Stop: true},
	{Name: "pre_compact", Pascal: "PreCompact"},
	{Name: "notification", Pascal: "Notification"},
	{Name: "cwd_changed", Pascal: "CwdChanged"},
	{Name: "file_changed", Pascal: "FileChanged"},
	{Name: "mcp_tool_listed", Pascal: "McpToolListed", Tool: true, Gate: true},
}

var turnCompleteAliases = []string{"stop", "TurnComplete"}

// Spellings returns every name that stands for a built-in event, the canonical ones first.
func Spellings() []string {
	var canonical, pascal []string
	for _, t := range Builtin {
		canonical, pascal = append(canonical, t.Name), append(pascal, t.Pascal)
	}
	return slices.Concat(canonical, pascal, turnCompleteAliases)
}

// Lookup finds an event by any of its spellings, and reports whether it is
// built in. Any other name is a custom event, which may carry anything.
func Lookup(name string) (t Traits, builtin bool) {
	if slices.Contains(turnCompleteAliases, name) {
		name = "turn_complete"
	}
	if i := slices.IndexFunc(Builtin, func(t Traits) bool { return t.Name == name || t.Pascal == name }); i >= 0 {
		return Builtin[i], true
	}
	return Traits{Name: name, Pascal: name, Tool: true, Output: true, Prompt: true, Gate: true}, false
}

// Canonical returns the snake_case name of a built-in event, and any other name unchanged.
func Canonical(name string) string {
	t, _ := Lookup(name)
	return t.Name
}
