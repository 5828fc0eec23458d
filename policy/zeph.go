package policy

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/encoding/configtree"
)

var zephKeys = []string{"pre_tool_use", "post_tool_use", "cwd_changed", "file_changed", "permission_denied", "turn_complete", "hook_block_cap"}

func isZephConfig(root *configtree.Node) bool {
	hooks := root.Get("hooks")
	if hooks == nil {
		return root.Get("agents").Is(configtree.Map) || root.Get("agent").Is(configtree.Map) || root.Get("llm").Is(configtree.Map)
	}
	isZephList := func(n *configtree.Node) bool {
		return some(n, func(item *configtree.Node) bool { return hasAny(item, "type", "hooks") })
	}
	return hooks.Is(configtree.Map) && (len(hooks.Keys) == 0 || hasAny(hooks, zephKeys...) || some(hooks, isZephList))
}

// zeph lowers Zeph's TOML config, or the front matter of one of its sub-agents.
func (w *lowering) zeph(root *configtree.Node) {
	hooks, pre, post := root.Get("hooks"), "pre_tool_use", "post_tool_use"
	if syntax, _ := configtree.SyntaxOf(w.file.Name); syntax == configtree.FrontMatter {
		pre, post = "PreToolUse", "PostToolUse"
		w.checkForeignKeys(hooks, "hooks", pre, post)
		w.zephGroups(hooks.Get(pre), PreToolUse)
		w.zephGroups(hooks.Get(post), PostToolUse, PostToolUseFailure)
		return
	}
	watch, agents := hooks.Get("file_changed"), root.Get("agents").Get("hooks")
	w.checkForeignKeys(hooks, "hooks", zephKeys...)
	w.checkForeignKeys(watch, "file_changed", "watch_paths", "debounce_ms", "hooks")
	w.checkForeignKeys(agents, "agents.hooks", "start", "stop")
	w.zephGroups(hooks.Get(pre), PreToolUse)
	w.zephGroups(hooks.Get(post), PostToolUse, PostToolUseFailure)
	for _, sequence := range []struct {
		event string
		hooks *configtree.Node
	}{
		{CwdChanged, hooks.Get(CwdChanged)}, {FileChanged, watch.Get("hooks")},
		{PermissionDenied, hooks.Get(PermissionDenied)}, {TurnComplete, hooks.Get(TurnComplete)},
		{SubagentStart, agents.Get("start")}, {SubagentStop, agents.Get("stop")},
	} {
		for _, n := range w.list(sequence.hooks, sequence.event) {
			w.add(w.zephHook(n, sequence.event))
		}
	}
	w.zephServers(root.Get("mcp").Get("servers"))
}

func (w *lowering) zephGroups(groups *configtree.Node, events ...string) {
	for _, group := range w.list(groups, events[0]) {
		before := w.failures
		w.checkForeignKeys(group, "a matcher group", "matcher", "hooks")
		at := w.need(group, "a matcher group", "matcher")
		matcher := substringMatcher(w.text(at, "matcher"))
		hooks := w.groupHandlers(group)
		if w.failures > before {
			continue
		}
		if matcher == "" || strings.Contains(at.Text, "*") {
			w.warn(at, "list parts of tool names, joined by |", "Zeph looks for each part of a matcher in the tool's name: * is no wildcard, and nothing matches an empty matcher")
		}
		for _, n := range hooks {
			h := w.zephHook(n, events...)
			h.setDerivedOrigin("matcher", at)
			if h.Matcher = matcher; matcher == "" {
				h.neverFire()
			}
			w.add(h)
		}
	}
}

// substringMatcher returns the regex that finds any of the parts between pipes.
func substringMatcher(text string) string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == '|' })
	if len(parts) == 0 {
		return ""
	}
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	return "(" + strings.Join(parts, "|") + ")" // without the brackets, it would be a list of whole names
}

func (w *lowering) zephHook(n *configtree.Node, events ...string) *draft {
	h := w.beginHook(n, ProtocolZeph)
	h.Name, h.Events, h.LenientIf = w.nextHookName(events[0]), slices.Clone(events), true
	w.timeout(h, n.Get("timeout_secs"), "timeout_secs", time.Second, 30*time.Second)
	if w.boolean(h.setOrigin("on_error", n.Get("fail_closed")), "fail_closed", false) {
		h.OnError = OnErrorStop
	}
	keys := []string{"type", "timeout_secs", "fail_closed", "if"}
	switch w.choice(w.need(n, "a Zeph hook", "type"), "type", "command", "mcp_tool") {
	case "command":
		w.checkForeignKeys(n, "a command hook", append(keys, "command")...)
		h.Command = &Command{Shell: w.filled(h.setOrigin("command", w.need(n, "a command hook", "command")), "command")}
	case "mcp_tool":
		w.checkForeignKeys(n, "an mcp_tool hook", append(keys, "server", "tool", "args")...)
		h.MCPTool = w.mcpCall(h.setOrigin("mcp_tool", n), "args")
		mapStrings(h.MCPTool.Args, escapeTemplates)
	}
	return h
}

// zephServers declares the MCP servers that the file's hooks call.
func (w *lowering) zephServers(servers *configtree.Node) {
	called := map[string]bool{}
	for _, h := range w.file.Hooks {
		if h.MCPTool != nil {
			called[h.MCPTool.Server] = true
		}
	}
	if len(called) == 0 {
		return
	}
	for _, n := range w.list(servers, "mcp.servers") {
		id := n.Get("id")
		if id == nil || !called[id.Text] {
			continue
		}
		if _, twice := w.file.MCPServers[id.Text]; twice {
			w.fail(id, "", "there are two MCP servers with the id %q", id.Text)
		}
		w.file.MCPServers = union(w.file.MCPServers, map[string]MCPServer{id.Text: w.serverFields(n)})
	}
}

// blocksInLaterZeph reports whether the hook's failure refuses a tool call in
// the versions of Zeph that came after its published contract.
func blocksInLaterZeph(h *Hook) bool { return h.OnError == OnErrorStop && h.Events[0] == PreToolUse }

// warnOfFailClosed says what fail_closed does here, unless a use entry has chosen.
func (l *loader) warnOfFailClosed(u *unit, chosen OnError) {
	found := false
	for i := range u.file.Hooks {
		h := &u.file.Hooks[i]
		if !blocksInLaterZeph(h) {
			continue
		}
		if found = true; chosen == "" {
			l.warn(h.Origin.Field("on_error").node, "to block it, load this file through a use entry with on_error: deny",
				"fail_closed skips the remaining hooks but does not block the tool, although later versions of Zeph do")
		}
	}
	if !found && chosen == OnErrorDeny {
		l.notice(u.name, "set fail_closed = true on the hooks that must block", "on_error: deny changes nothing here: in a Zeph file it applies to pre-tool hooks with fail_closed")
	}
}
