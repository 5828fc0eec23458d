package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/text/suggest"
)

const claudeShapeHint = `write it like "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "..."}]}]}`

func hasClaudeSettingsKey(root *configtree.Node) bool {
	return hasAny(root, "permissions", "model", "env", "statusLine", "enabledPlugins", "disableAllHooks", "sandbox")
}

// hasClaudeEvent reports whether hooks has a list under one of Claude Code's events, or under a slip for one.
func hasClaudeEvent(hooks *configtree.Node) bool {
	return hooks != nil && slices.ContainsFunc(hooks.Keys, func(key *configtree.Node) bool {
		return hooks.Get(key.Text).Is(configtree.List) && suggest.Nearest(key.Text, claudeEvents) != "" && key.Text[0] <= 'Z'
	})
}

// isClaudeSettings reports whether a file has the shape of Claude Code's settings.
func isClaudeSettings(root *configtree.Node) bool {
	hooks := root.Get("hooks")
	if hooks == nil {
		return hasClaudeSettingsKey(root)
	}
	return hooks.Is(configtree.Map) && (len(hooks.Keys) == 0 || hasClaudeEvent(hooks))
}

// isMeantAsClaudeSettings reports whether a file that lacks that shape, and is no
// native policy either, was evidently written for Claude Code.
func isMeantAsClaudeSettings(name string, owner dialect, root *configtree.Node) bool {
	hooks := root.Get("hooks")
	isSettingsFile := owner == claude && strings.Contains(path.Base(strings.ReplaceAll(name, `\`, "/")), "settings")
	hasOtherSettings := hasClaudeSettingsKey(root) || mentions(root.Get("$schema"), "claude-code-settings") || isSettingsFile && !hasOnlyNativeKeys(root)
	switch {
	case hooks == nil:
		return hasOtherSettings || hasAny(root, claudeEvents...)
	case hooks.Is(configtree.Null):
		return hasOtherSettings
	case hooks.Is(configtree.List):
		isNative := func(n *configtree.Node) bool {
			return hasAny(n, "deny", "ask", "allow", "context", "modify", "remember", "forget")
		}
		isClaudes := func(n *configtree.Node) bool { return hasAny(n, "hooks") || hasAny(n, claudeEvents...) }
		lacksEvent := func(n *configtree.Node) bool { return !hasAny(n, "event") }
		return !some(hooks, isNative) && (hasOtherSettings || some(hooks, isClaudes) || isSettingsFile && some(hooks, lacksEvent))
	}
	return hasOtherSettings || isSettingsFile || hasAny(hooks, claudeEvents...) || someHandler(hooks, func(n *configtree.Node) bool { return hasAny(n, "type") })
}

// isClaudeAgent tells the front matter of a Claude Code agent or skill from
// Zeph's, which has the same shape, by its place or by what Zeph does not have.
func isClaudeAgent(name string, hooks *configtree.Node) bool {
	anyHandlerHas := func(keys ...string) bool {
		return someHandler(hooks, func(handler *configtree.Node) bool { return hasAny(handler, keys...) })
	}
	namesClaude := func(handler *configtree.Node) bool { return mentions(handler.Get("command"), "CLAUDE_") }
	return hooks.Is(configtree.Map) && !anyHandlerHas("timeout_secs", "fail_closed") &&
		(hasAny(hooks, claudeEvents[2:]...) || someHandler(hooks, namesClaude) ||
			anyHandlerHas("timeout", "async", "url", "prompt", "input", "onFailure", "statusMessage", "once") ||
			strings.Contains("/"+strings.ReplaceAll(name, `\`, "/"), "/.claude/"))
}

// checkClaudeShape reports hooks that are not where Claude Code looks for them,
// and returns whether the hooks key is worth reading.
func (w *lowering) checkClaudeShape(root *configtree.Node) bool {
	hooks := root.Get("hooks")
	for _, key := range root.Keys {
		switch {
		case hooks == nil && looksLikeHooks(key):
			w.fail(key, `did you mean "hooks"?`, "unknown key %q", key.Text)
		case !slices.Contains(claudeEvents, key.Text):
		case isClaudeSettings(root):
			w.warn(key, `move it under "hooks"`, "Claude Code ignores the event %s outside hooks", key.Text)
		default:
			w.fail(key, claudeShapeHint, "the event %s must be under the key hooks", key.Text)
		}
	}
	if nilIfNull(hooks) != nil && hooks.Kind != configtree.Map {
		w.mistyped(hooks, "hooks", "a map from events to lists of matcher groups", claudeShapeHint)
		return false
	}
	return true
}

// unknownClaudeEvent reports a key of hooks that is no event. Beside known events
// it may be one that a newer Claude Code has. Alone, it shows that the file is malformed.
func (w *lowering) unknownClaudeEvent(key, hooks *configtree.Node) {
	hint := suggest.Hint(key.Text, claudeEvents)
	if syntax, _ := configtree.SyntaxOf(w.file.Name); syntax == configtree.FrontMatter || hasClaudeEvent(hooks) {
		w.warn(key, hint, "Claude Code has no event %q, so its hooks are left out", key.Text)
		return
	}
	if hint == "" {
		hint = claudeShapeHint
	}
	w.fail(key, hint, "there is no event %q", key.Text)
}

// claudeGroups returns the matcher groups of an event, and reports what else is written in their place.
func (w *lowering) claudeGroups(list *configtree.Node, event string) (groups []*configtree.Node) {
	for _, n := range w.list(list, event) {
		if n.Get("hooks") == nil && hasAny(n, "type", "command") {
			w.fail(n, `wrap it as {"hooks": [ ... ]}`, "a handler must be in the hooks list of a matcher group, not directly under %s", event)
			continue
		}
		groups = append(groups, n)
	}
	return groups
}
