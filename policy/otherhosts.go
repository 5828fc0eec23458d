package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/encoding/configtree"
)

// The formats that celgate recognises only to say that it does not run them.
// Their hooks get other input and give other answers than Claude Code's, so
// running them as Claude Code's would lose their decisions.
const (
	cursor          dialect = "Cursor"
	copilot         dialect = "GitHub Copilot"
	cursorOrCopilot dialect = "Cursor or GitHub Copilot"
	gemini          dialect = "Gemini CLI"
	codexTOML       dialect = "Codex's config.toml"
)

// The events that only one host has, and those that two hosts share.
var (
	cursorEvents = []string{
		"beforeShellExecution", "afterShellExecution", "beforeMCPExecution", "afterMCPExecution", "beforeReadFile", "afterFileEdit",
		"beforeSubmitPrompt", "afterAgentResponse", "afterAgentThought", "beforeTabFileRead", "afterTabFileEdit", "workspaceOpen", "stop",
	}
	copilotEvents          = []string{"userPromptSubmitted", "userPromptTransformed", "permissionRequest", "agentStop", "errorOccurred", "notification"}
	cursorAndCopilotEvents = []string{"preToolUse", "postToolUse", "postToolUseFailure", "sessionStart", "sessionEnd", "subagentStart", "subagentStop", "preCompact"}

	geminiEvents          = []string{"BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "BeforeModel", "AfterModel", "BeforeToolSelection", "PreCompress"}
	geminiAndClaudeEvents = []string{"SessionStart", "SessionEnd", "Notification"}
)

// refuseOtherHost records why a file of one of those formats does not load.
func (w *lowering) refuseOtherHost(root *configtree.Node) {
	at := root
	if i := slices.IndexFunc(root.Keys, func(key *configtree.Node) bool { return key.Text == "hooks" }); i >= 0 {
		at = root.Keys[i]
	}
	w.fail(at, "leave it to that host and write the rules as a native policy; celgate install puts celgate into the host's own file",
		"this file is in the format of %s, which celgate does not run as a policy", w.dialect)
}

// hostAt returns the host that keeps its own settings at a path, or native if none does.
// Only the nearest directories count, since a project can lie anywhere.
func hostAt(name string) dialect {
	dir := path.Dir("/" + strings.ReplaceAll(name, `\`, "/"))
	endsIn := func(patterns ...string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			parts := strings.Split(dir, "/")
			tail := parts[max(len(parts)-1-strings.Count(pattern, "/"), 0):]
			matched, _ := path.Match(pattern, strings.Join(tail, "/")) // the patterns are valid
			return matched
		})
	}
	switch {
	case endsIn(".claude", ".claude-plugin", "claude-code", "ClaudeCode", "managed-settings.d"):
		return claude
	case endsIn(".gemini", "gemini-cli", "GeminiCli", ".gemini/extensions/*/hooks"):
		return gemini
	case endsIn(".cursor", "etc/cursor", "Cursor"):
		return cursor
	case endsIn(".github/hooks", ".github/copilot", ".copilot", ".copilot/hooks", "github-copilot/policy.d", "Copilot/policy.d"):
		return copilot
	case endsIn(".codex", "etc/codex"):
		return codexTOML
	}
	return native
}

// someEntry reports whether an item of some event's list passes a test.
func someEntry(hooks *configtree.Node, test func(*configtree.Node) bool) bool {
	return hooks.Is(configtree.Map) && some(hooks, func(list *configtree.Node) bool { return list.Is(configtree.List) && some(list, test) })
}

// someHandler reports whether a handler in some matcher group passes a test.
func someHandler(hooks *configtree.Node, test func(*configtree.Node) bool) bool {
	return someEntry(hooks, func(group *configtree.Node) bool { return some(group.Get("hooks"), test) })
}

// mentions reports whether n is a scalar that contains any of the words.
func mentions(n *configtree.Node, words ...string) bool {
	return n != nil && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(n.Text, word) })
}

// flatHookFormat returns the format of a file that lists handlers directly under
// each event, as Cursor and Copilot do, or native if it is no such file.
func flatHookFormat(owner dialect, root *configtree.Node) dialect {
	hooks := root.Get("hooks")
	anyEntryHas := func(keys ...string) bool {
		return someEntry(hooks, func(entry *configtree.Node) bool { return hasAny(entry, keys...) })
	}
	switch {
	case !some(hooks, func(n *configtree.Node) bool { return n.Is(configtree.List) }), !hooks.Is(configtree.Map),
		anyEntryHas("hooks"), hasClaudeEvent(hooks) && !someEntry(hooks, func(*configtree.Node) bool { return true }):
		return native
	case anyEntryHas("bash", "powershell", "exec", "timeoutSec"):
		return copilot
	case owner == claude || hasClaudeSettingsKey(root) && owner == native:
		return native
	case owner == cursor || owner == copilot:
		return owner
	case anyEntryHas("failClosed", "loop_limit") || hasAny(hooks, cursorEvents...):
		return cursor
	case hasAny(hooks, copilotEvents...), root.Get("version") != nil && hasClaudeEvent(hooks):
		return copilot
	case hasAny(hooks, cursorAndCopilotEvents...):
		return cursorOrCopilot
	}
	return native
}

// isGeminiSettings tells Gemini CLI's files from Claude Code's, which have the same shape and three of the same events.
func isGeminiSettings(owner dialect, root *configtree.Node) bool {
	hooks := root.Get("hooks")
	hasGeminiKey := hasAny(root, "hooksConfig", "general", "ui", "security", "privacy") || mentions(root.Get("$schema"), "gemini-cli/main/schemas")
	switch {
	case hooks == nil:
		return owner != claude && (hasGeminiKey && !hasClaudeSettingsKey(root) || owner == gemini && !hasOnlyNativeKeys(root))
	case !hooks.Is(configtree.Map) || isAtomCodeJSON(root):
		return false
	case hasAny(hooks, "BeforeTool", "AfterTool"):
		return true
	case slices.ContainsFunc(claudeEvents, func(event string) bool {
		return hooks.Get(event) != nil && !slices.Contains(geminiAndClaudeEvents, event)
	}):
		return false
	case !hasAny(hooks, geminiAndClaudeEvents...):
		return hasAny(hooks, geminiEvents...)
	case owner == claude:
		return false
	case owner == gemini || hasAny(hooks, geminiEvents...):
		return true
	case hasAny(root, "permissions", "statusLine", "enabledPlugins"):
		return false
	}
	return hasGeminiKey || root.Get("model").Is(configtree.Map) || hasAny(root, "tools", "context") || someHandler(hooks, isGeminiHandler) ||
		someEntry(hooks, func(group *configtree.Node) bool { return hasAny(group, "sequential") })
}

func isGeminiHandler(n *configtree.Node) bool {
	command, timeout := n.Get("command"), n.Get("timeout")
	if mentions(command, "GEMINI_PROJECT_DIR", "GEMINI_CWD", "GEMINI_SESSION_ID", "${extensionPath}", ".gemini/hooks/") {
		return !mentions(command, "CLAUDE_") // a command that names both was written for both
	}
	// Either sign alone is also a common slip in a file for Claude Code, which has no names and counts in seconds.
	inMilliseconds := timeout.Is(configtree.Number) && len(timeout.Text) >= len("1000")
	return inMilliseconds && hasAny(n, "name")
}

// isCodexConfig tells Codex's TOML from Zeph's, in which hooks is a table of events too.
func isCodexConfig(owner dialect, root *configtree.Node) bool {
	hooks := root.Get("hooks")
	return hasAny(hooks, claudeEvents...) && !hasAny(hooks, zephKeys...) &&
		(owner == codexTOML || hasAny(root, "features", "model", "model_provider", "approval_policy", "sandbox_mode") ||
			someHandler(hooks, func(n *configtree.Node) bool {
				return hasAny(n, "timeout", "onFailure", "statusMessage", "commandWindows")
			}))
}
