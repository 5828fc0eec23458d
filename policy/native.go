package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/encoding/configtree"
)

// formatVersion is the newest version of the native format.
const formatVersion = 1

// The keys of each map in the native format. schema/policy.schema.json lists the same.
var (
	fileKeys = []string{
		"$schema", "version", "use", "recommended", "params", "variables", "events",
		"mcp_servers", "tools", "wrappers", "programs", "secrets", "log", "hooks", "exceptions", "approvals",
	}
	hookKeys = []string{
		"name", "description", "event", "matcher", "if", "priority", "enabled", "mode", "on_error",
		"timeout", "async", "protocol", "facts", "code", "examples",
		"deny", "ask", "allow", "context", "modify", "remember", "forget", "command", "daemon", "mcp_tool", "http", "callback",
	}
	useKeys      = []string{"from", "params", "disable", "mode", "on_error"}
	serverKeys   = []string{"command", "args", "env", "url", "headers", "header_env"}
	toolKeys     = []string{"command", "read", "write", "delete", "url"}
	programKeys  = []string{"aliases", "flags", "options", "operands", "commands", "read_only"}
	optionKeys   = []string{"aliases", "value", "effect", "read_only"}
	commandKeys  = []string{"shell", "argv", "env"}
	mcpToolKeys  = []string{"server", "tool", "args"}
	httpKeys     = []string{"url", "headers", "header_env"}
	examplesKeys = []string{"match", "no_match"}
	eventKeys    = []string{"event", "tool", "tool_use_id", "session_id", "cwd", "project", "home", "time", "agent", "machine", "mcp", "payload"}
	machineKeys  = []string{"user", "groups", "hostname", "os"}
	logKeys      = []string{"path", "omit", "decisions"}
	agentKeys    = []string{"host", "mode", "id", "type"}
)

// native decodes a file in celgate's own format.
func (d *decoder) native(root *configtree.Node) (File, []use) {
	if n := root.Get("version"); n != nil && !d.version(n) {
		return File{}, nil // its other keys may mean anything
	}
	d.object(root, "a policy", fileKeys...)
	f := File{
		Params:        mapOf(d, root.Get("params"), "params", d.param),
		Variables:     mapOf(d, root.Get("variables"), "variables", d.filled),
		Events:        mapOf(d, root.Get("events"), "events", d.eventSpec),
		MCPServers:    mapOf(d, root.Get("mcp_servers"), "mcp_servers", d.server),
		Tools:         mapOf(d, root.Get("tools"), "tools", d.tool),
		Wrappers:      d.texts(root.Get("wrappers"), "a wrapper"),
		Programs:      mapOf(d, root.Get("programs"), "programs", d.program),
		Secrets:       mapOf(d, root.Get("secrets"), "secrets", d.filled),
		Log:           d.log(root.Get("log")),
		Exceptions:    d.exceptions(root.Get("exceptions")),
		NoApprovals:   !d.boolean(root.Get("approvals"), "approvals", true),
		NoRecommended: !d.boolean(root.Get("recommended"), "recommended", true),
		Origin:        Origin{node: root},
	}
	hooks := root.Get("hooks")
	if hooks.Is(configtree.Map) && len(hooks.Keys) == 0 {
		hooks = nil // {} says "none" as plainly as [] does
	}
	items := d.list(hooks, "hooks")
	f.Hooks = slices.Grow(f.Hooks, len(items))
	for _, n := range items {
		before := d.failures
		if h := d.hook(n); d.failures == before {
			f.Hooks = append(f.Hooks, h)
		}
	}
	var uses []use
	for _, n := range oneOrMore(root.Get("use")) {
		before := d.failures
		if u := d.use(n); d.failures == before {
			uses = append(uses, u)
		}
	}
	return f, uses
}

func (d *decoder) version(n *configtree.Node) bool {
	switch version := strings.TrimSuffix(n.Text, ".0"); {
	case version == "1":
		return true
	case version != "" && version[0] != '0' && strings.Trim(version, "0123456789.") == "":
		d.fail(n, "upgrade celgate", "policy version %s is newer than this celgate, which reads version %d", version, formatVersion)
		return false
	}
	d.fail(n, "", "version must be %d", formatVersion)
	return true
}

func (d *decoder) param(n *configtree.Node, _ string) any { return d.jsonValue(n, 1) }

func (d *decoder) eventSpec(n *configtree.Node, name string) EventSpec {
	d.object(n, "event "+name, "deadline")
	return EventSpec{Deadline: d.duration(n.Get("deadline"), "deadline")}
}

func (d *decoder) server(n *configtree.Node, name string) MCPServer {
	d.object(n, "MCP server "+name, serverKeys...)
	return d.serverFields(n)
}

func (d *decoder) serverFields(n *configtree.Node) MCPServer {
	return MCPServer{
		Command:   d.filled(n.Get("command"), "command"),
		Args:      d.arguments(n.Get("args"), "args"),
		Env:       d.textMap(n.Get("env"), "env"),
		URL:       d.filled(n.Get("url"), "url"),
		Headers:   d.textMap(n.Get("headers"), "headers"),
		HeaderEnv: d.textMap(n.Get("header_env"), "header_env"),
	}
}

func (d *decoder) tool(n *configtree.Node, name string) Tool {
	d.object(n, "tool "+name, toolKeys...)
	fields := func(key string) []string { return d.texts(n.Get(key), "a field name") }
	return Tool{Command: fields("command"), Read: fields("read"), Write: fields("write"), Delete: fields("delete"), URL: fields("url")}
}

func (d *decoder) hook(n *configtree.Node) Hook {
	if n.Kind != configtree.Map {
		d.mistyped(n, "a hook", "a map", "")
		return Hook{}
	}
	d.object(n, "a hook", hookKeys...)
	if n.Get("matcher").Is(configtree.Null) && n.Get("allow") != nil {
		d.fail(n.Get("matcher"), `name the tools, or write "*"`, "matcher has no value, so this would approve every tool")
	}
	return Hook{
		Name:        d.line(n.Get("name"), "name"),
		Description: d.line(n.Get("description"), "description"),
		Events:      d.texts(n.Get("event"), "event"),
		Matcher:     d.matcher(n.Get("matcher")),
		If:          d.condition(n.Get("if")),
		Priority:    d.integer(n.Get("priority"), "priority"),
		Disabled:    !d.boolean(n.Get("enabled"), "enabled", true),
		Shadow:      d.mode(n.Get("mode")) == modeShadow,
		OnError:     OnError(d.filled(n.Get("on_error"), "on_error")),
		Timeout:     d.duration(n.Get("timeout"), "timeout"),
		Async:       d.boolean(n.Get("async"), "async", false),
		Protocol:    Protocol(d.filled(n.Get("protocol"), "protocol")),
		Facts:       d.factNames(n.Get("facts")),
		Code:        d.integer(n.Get("code"), "code"),
		Deny:        d.reason(n.Get("deny"), "deny", "Denied by policy."),
		Ask:         d.reason(n.Get("ask"), "ask", "Policy requires approval."),
		Allow:       d.reason(n.Get("allow"), "allow", "Allowed by policy."),
		Context:     d.filled(n.Get("context"), "context"),
		Modify:      d.jsonMap(n.Get("modify"), "modify"),
		Remember:    d.mark(n.Get("remember"), "remember", rememberKeys),
		Forget:      d.mark(n.Get("forget"), "forget", forgetKeys),
		Command:     d.command(n.Get("command"), "command"),
		Daemon:      d.command(n.Get("daemon"), "daemon"),
		MCPTool:     d.mcpTool(n.Get("mcp_tool")),
		HTTP:        d.http(n.Get("http")),
		Callback:    d.filled(n.Get("callback"), "callback"),
		Examples:    d.examples(n.Get("examples")),
		Origin:      Origin{node: n},
	}
}

// factNames keeps an empty list apart from an absent one, as Hook.Facts asks.
func (d *decoder) factNames(n *configtree.Node) []string {
	if n == nil {
		return nil
	}
	return append([]string{}, d.texts(n, "a fact")...)
}

const modeShadow = "shadow"

func (d *decoder) mode(n *configtree.Node) string { return d.choice(n, "mode", "enforce", modeShadow) }

func (d *decoder) matcher(n *configtree.Node) string {
	switch {
	case n.Is(configtree.Null):
		return ""
	case n.Is(configtree.List):
		d.mistyped(n, "matcher", "a string", "join names with |, as in Edit|Write, and quote a regular expression")
		return ""
	}
	return d.line(n, "matcher")
}

// condition keeps an empty string apart from an absent one, as Hook.If asks.
func (d *decoder) condition(n *configtree.Node) string {
	switch {
	case n == nil:
		return ""
	case n.Kind == configtree.Null:
		d.fail(n, "write a condition, or remove the key to match always", "if has no value")
		return ""
	case n.Kind == configtree.Bool:
		return strings.ToLower(n.Text)
	}
	return cmp.Or(d.line(n, "if"), " ")
}

func (d *decoder) reason(n *configtree.Node, action, standard string) string {
	if n == nil {
		return ""
	}
	// Taken as text, `allow: false` and `allow: no` would allow.
	if _, word := parseBool(n); n.Kind == configtree.Bool || n.Kind == configtree.Null || word && action == "allow" {
		d.fail(n, "write why, as a sentence; a condition goes in if", "%s needs a reason", action)
		return ""
	}
	if text := d.line(n, action); strings.TrimSpace(text) != "" {
		return text
	}
	return standard
}

func (d *decoder) command(n *configtree.Node, what string) *Command {
	switch {
	case n == nil:
		return nil
	case n.Kind == configtree.List:
		return &Command{Argv: d.argv(n, what)}
	case n.Kind != configtree.Map:
		return &Command{Shell: d.filled(n, what)}
	}
	d.object(n, what, commandKeys...)
	if (n.Get("shell") == nil) == (n.Get("argv") == nil) {
		d.fail(n, "", "%s needs either shell or argv", what)
	}
	return &Command{Shell: d.filled(n.Get("shell"), "shell"), Argv: d.argv(n.Get("argv"), "argv"), Env: d.textMap(n.Get("env"), "env")}
}

func (d *decoder) argv(n *configtree.Node, what string) []string {
	argv := d.arguments(n, what)
	if n.Is(configtree.Null) || n.Is(configtree.List) && len(argv) == 0 {
		d.fail(n, "", "%s is empty", what)
	}
	return argv
}

func (d *decoder) mcpTool(n *configtree.Node) *MCPTool {
	if n == nil {
		return nil
	}
	d.object(n, "mcp_tool", mcpToolKeys...)
	return d.mcpCall(n, "args")
}

func (d *decoder) mcpCall(n *configtree.Node, argsKey string) *MCPTool {
	return &MCPTool{
		Server: d.filled(d.need(n, "mcp_tool", "server"), "server"),
		Tool:   d.filled(d.need(n, "mcp_tool", "tool"), "tool"),
		Args:   mapOf(d, n.Get(argsKey), argsKey, d.param),
	}
}

func (d *decoder) http(n *configtree.Node) *HTTP {
	if n == nil {
		return nil
	}
	if n.Kind != configtree.Map {
		return &HTTP{URL: d.filled(n, "http")}
	}
	d.object(n, "http", httpKeys...)
	return &HTTP{
		URL:       d.filled(d.need(n, "http", "url"), "url"),
		Headers:   d.textMap(n.Get("headers"), "headers"),
		HeaderEnv: d.textMap(n.Get("header_env"), "header_env"),
	}
}

func (d *decoder) examples(n *configtree.Node) Examples {
	d.object(n, "examples", examplesKeys...)
	events := func(key string) []Event {
		items := oneOrMore(n.Get(key))
		events := slices.Grow([]Event(nil), len(items))
		for _, item := range items {
			events = append(events, d.example(item))
		}
		return events
	}
	return Examples{Match: events("match"), NoMatch: events("no_match")}
}

func (d *decoder) example(n *configtree.Node) Event {
	if n.Kind != configtree.Map {
		return Event{Tool: "Bash", Payload: map[string]any{"input": map[string]any{"command": d.text(n, "an example")}}}
	}
	agent, mcp := n.Get("agent"), n.Get("mcp")
	d.object(n, "an example", eventKeys...)
	d.object(agent, "agent", agentKeys...)
	d.object(mcp, "mcp", "server", "tool")
	field := func(n *configtree.Node, key string) string { return d.text(n.Get(key), key) }
	e := Event{
		Name: field(n, "event"), Tool: field(n, "tool"), ToolUseID: field(n, "tool_use_id"), SessionID: field(n, "session_id"),
		Cwd: field(n, "cwd"), Project: field(n, "project"), Home: field(n, "home"),
		Agent:   Agent{Host: field(agent, "host"), Mode: field(agent, "mode"), ID: field(agent, "id"), Type: field(agent, "type")},
		MCP:     MCP{Server: field(mcp, "server"), Tool: field(mcp, "tool")},
		Payload: d.jsonMap(n.Get("payload"), "payload"),
	}
	if m := n.Get("machine"); m != nil {
		d.object(m, "machine", machineKeys...)
		e.Machine = &Machine{User: field(m, "user"), Groups: d.texts(m.Get("groups"), "a group"), Hostname: field(m, "hostname"), OS: field(m, "os")}
	}
	if field(n, "time") != "" {
		var err error
		if e.Time, err = n.Get("time").Time(); err != nil {
			d.fail(n.Get("time"), configtree.TimeHint, "time %v", err)
		}
	}
	return e
}
