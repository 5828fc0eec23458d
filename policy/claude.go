package policy

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/clauderule"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/events"
)

// claudeEvents lists Claude Code's events. Those that are not built in keep their names.
var claudeEvents = []string{
	"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied", "UserPromptSubmit",
	"SessionStart", "SessionEnd", "Stop", "SubagentStart", "SubagentStop", "PreCompact", "Notification", "CwdChanged", "FileChanged",
	"Setup", "UserPromptExpansion", "PostToolBatch", "MessageDisplay", "TaskCreated", "TaskCompleted", "StopFailure", "TeammateIdle",
	"InstructionsLoaded", "ConfigChange", "DirectoryAdded", "WorktreeCreate", "WorktreeRemove", "PostCompact", "Elicitation", "ElicitationResult",
	"Interrupt", "PreModelSwitch", "PostModelSwitch", claudeSkillShellEvent,
}

// claudeSkillShellEvent is the one event that carries a tool call and is not built in.
const claudeSkillShellEvent = "PreSkillShellCommand"

// claude lowers Claude Code's settings.json, or a plugin's hooks.json.
func (w *lowering) claude(root *configtree.Node) {
	if !w.checkClaudeShape(root) {
		return
	}
	hooks := root.Get("hooks")
	for key, groups := range w.entries(hooks, "hooks") {
		if !slices.Contains(claudeEvents, key.Text) {
			w.unknownClaudeEvent(key, hooks)
			continue
		}
		for _, group := range w.claudeGroups(groups, key.Text) {
			w.checkForeignKeys(group, "a matcher group", "matcher", "hooks", "description")
			for _, n := range w.groupHandlers(group) {
				w.claudeHandler(n, key, group.Get("matcher"))
			}
		}
	}
	if rules := root.Get("permissions"); len(oneOrMore(rules.Get("deny")))+len(oneOrMore(rules.Get("ask"))) > 0 {
		w.warn(rules, "celgate convert --permissions turns them into hooks for every host", "permission rules are not read: only Claude Code enforces them")
	}
	if off := root.Get("disableAllHooks"); w.boolean(off, "disableAllHooks", false) && len(w.file.Hooks) > 0 {
		w.warn(off, "", "disableAllHooks switches off the hooks of this file")
		for i := range w.file.Hooks {
			w.file.Hooks[i].Disabled = true
		}
	}
}

func (w *lowering) claudeHandler(n, key, matcher *configtree.Node) {
	h := w.beginHook(n, "")
	event, builtin := events.Lookup(h.setOrigin("event", key).Text)
	if n.Kind != configtree.Map || !w.claudeAction(h, n, key.Text) {
		return
	}
	if h.Name, h.Events = w.nextHookName(key.Text), []string{event.Name}; !builtin {
		w.declare(event.Name, 0)
	}
	standard := 600 * time.Second
	if event.Name == UserPromptSubmit {
		standard = 30 * time.Second
	}
	w.timeout(h, n.Get("timeout"), "timeout", time.Second, standard)
	h.Async = w.boolean(n.Get("async"), "async", false) || w.boolean(n.Get("asyncRewake"), "asyncRewake", false)
	if w.choice(h.setOrigin("on_error", n.Get("onFailure")), "onFailure", "block", "continue") == "block" && !h.Async && !event.Stop {
		h.OnError = OnErrorDeny
	}
	hasTool := builtin && event.Tool || key.Text == claudeSkillShellEvent
	if rule, ok := clauderule.Parse(h.If); ok && hasTool {
		h.If = w.ruleCondition(rule, n.Get("if"))
		h.setDerivedOrigin("if", n.Get("if"))
	} else if ok {
		w.warn(n.Get("if"), "remove the if, or write a CEL condition", "a permission rule never matches on %s, which carries no tool", key.Text)
		h.neverFire()
	}
	w.claudeMatcher(h, matcher, key.Text, hasTool)
	w.add(h)
}

// claudeAction fills in the hook's action, and reports whether to keep the hook.
func (w *lowering) claudeAction(h *draft, n *configtree.Node, event string) bool {
	keys := []string{"type", "if", "timeout", "statusMessage", "onFailure", "async", "asyncRewake", "description"}
	switch kind := w.choice(w.need(n, "a handler", "type"), "type", "command", "http", "mcp_tool", "prompt", "agent"); kind {
	case "command":
		w.checkForeignKeys(n, "a command handler", append(keys, "command", "args", "shell", "once")...)
		h.Command = w.claudeCommand(n, h.setOrigin("command", w.need(n, "a command handler", "command")))
		return h.Command != nil
	case "http":
		w.checkForeignKeys(n, "an http handler", append(keys, "url", "headers", "allowedEnvVars", "once")...)
		h.HTTP = w.claudeHTTP(h.setOrigin("http", n))
	case "mcp_tool":
		w.checkForeignKeys(n, "an mcp_tool handler", append(keys, "server", "tool", "input", "once")...)
		h.MCPTool = w.mcpCall(h.setOrigin("mcp_tool", n), "input")
		mapStrings(h.MCPTool.Args, func(text string) string { return claudeTemplate(text, event) })
	case "prompt", "agent":
		w.warn(n.Get("type"), "keep it in Claude Code's own settings", "a handler of type %q needs a model, so it is left out", kind)
		return false
	}
	return true
}

// claudeCommand returns nil for celgate itself, which would otherwise call itself without end.
func (w *lowering) claudeCommand(n, at *configtree.Node) *Command {
	text := w.filled(at, "command")
	argv := append([]string{text}, w.arguments(n.Get("args"), "args")...)
	found := selfCallScan{}
	if nilIfNull(n.Get("args")) != nil {
		found.command(argv)
	} else {
		found.script(text)
	}
	if found.celgate {
		if found.others {
			w.warn(at, "give the other commands a handler of their own", "this handler runs celgate itself, so all of it is left out")
		}
		return nil
	}
	c := &Command{Shell: text}
	if root := w.pluginRoot(n); root != "" {
		c.Env = map[string]string{"CLAUDE_PLUGIN_ROOT": root}
		for i := range argv {
			argv[i] = strings.ReplaceAll(argv[i], "${CLAUDE_PLUGIN_ROOT}", root)
		}
	}
	const project = "${CLAUDE_PROJECT_DIR}"
	switch shell := w.choice(n.Get("shell"), "shell", "bash", "powershell"); {
	case nilIfNull(n.Get("args")) != nil && strings.Contains(strings.Join(argv, " "), project):
		// The project is known only when the hook fires. It stays one word of data.
		c.Shell = "exec"
		for _, arg := range argv {
			c.Shell += " '" + strings.NewReplacer("'", `'\''`, project, `'"`+project+`"'`).Replace(arg) + "'"
		}
	case nilIfNull(n.Get("args")) != nil:
		c.Shell, c.Argv = "", argv
	case shell == "bash":
		c.Shell, c.Argv = "", []string{"bash", "-c", text}
	case shell == "powershell":
		c.Shell, c.Argv = "", []string{"pwsh", "-NoProfile", "-Command", text}
	}
	return c
}

// pluginRoot returns the directory of the plugin that the file belongs to, if any.
func (w *lowering) pluginRoot(at *configtree.Node) string {
	dir, base := path.Split(w.slashedFilePath(at))
	switch parent := path.Base(dir); {
	case parent == "hooks" || parent == ".claude-plugin":
		return path.Dir(path.Clean(dir))
	case base == "hooks.json" || base == "plugin.json":
		return path.Clean(dir)
	}
	return ""
}

// claudeHTTP reads $NAME and ${NAME} in headers: empty, unless allowedEnvVars lists them.
func (w *lowering) claudeHTTP(n *configtree.Node) *HTTP {
	h := &HTTP{URL: w.filled(w.need(n, "an http handler", "url"), "url")}
	allowed := w.texts(n.Get("allowedEnvVars"), "allowedEnvVars")
	for key, at := range w.entries(n.Get("headers"), "headers") {
		into := &h.Headers
		value := os.Expand(w.text(at, key.Text), func(name string) string {
			switch {
			case !isName(name, "") || name[0] <= '9':
				return "$" + name
			case !slices.Contains(allowed, name):
				w.warn(at, "add it to allowedEnvVars", "the variable %s is not allowed, so it is sent as nothing", name)
				return ""
			}
			into = &h.HeaderEnv
			return "${" + name + "}"
		})
		if *into == nil {
			*into = map[string]string{}
		}
		(*into)[key.Text] = value
	}
	return h
}

// claudeTemplate turns each ${a.b}, a path into Claude Code's hook input, into a template.
func claudeTemplate(text, event string) string {
	parts := strings.Split(text, "${")
	for i, part := range parts[1:] {
		reference, rest, closed := strings.Cut(part, "}")
		if !closed || !isName(reference, ".-") {
			parts[i+1] = escapeTemplates("${" + part)
			continue
		}
		steps := strings.Split(reference, ".")
		expr := "payload"
		switch steps[0] {
		case "tool_input":
			steps[0] = "input"
		case "tool_response":
			steps[0] = "output"
		case "hook_event_name":
			expr, steps = strconv.Quote(event), nil
		case "tool_name":
			expr, steps = "tool", nil
		case "permission_mode":
			expr, steps = "agent.mode", nil
		case "agent_id", "agent_type":
			expr, steps = strings.Replace(steps[0], "_", ".", 1), nil
		case "session_id", "cwd", "tool_use_id":
			expr, steps = steps[0], nil
		}
		for _, step := range steps {
			expr += "[?" + strconv.Quote(step) + "]"
		}
		if len(steps) > 0 {
			expr += `.orValue("")`
		}
		parts[i+1] = "${{ " + expr + " }}" + rest
	}
	return strings.Join(parts, "")
}

func celList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
