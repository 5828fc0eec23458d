package host

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/internal/host/wording"
	"github.com/celgate/celgate/policy"
)

// Cursor's events for one kind of call, which it raises besides preToolUse.
const (
	cursorShell = "beforeShellExecution"
	cursorMCP   = "beforeMCPExecution"
	cursorRead  = "beforeReadFile"
)

var cursor = Host{
	Name: "cursor", Title: "Cursor", ProjectVar: "CURSOR_PROJECT_DIR",
	Events: []Event{
		{"preToolUse", policy.PreToolUse},
		{cursorShell, policy.PreToolUse},
		{cursorMCP, policy.PreToolUse},
		{cursorRead, policy.PreToolUse},
		{"postToolUse", policy.PostToolUse},
		{"postToolUseFailure", policy.PostToolUseFailure},
		{"beforeSubmitPrompt", policy.UserPromptSubmit},
		{"sessionStart", policy.SessionStart},
		{"sessionEnd", policy.SessionEnd},
		{"stop", policy.TurnComplete},
		{"subagentStart", policy.SubagentStart},
		{"subagentStop", policy.SubagentStop},
		{"preCompact", policy.PreCompact},
	},
	Tools:   cursorTools,
	Outcome: outcome.Conventions{Shell: outcome.ExitCodeField, Others: outcome.FailureEvent},
	Settings: settings.Layout{
		Dir: ".cursor", User: "hooks.json", Project: ".cursor/hooks.json", Flat: true,
		Managed: settings.ByOS{
			Linux:   "/etc/cursor/hooks.json",
			Darwin:  "/Library/Application Support/Cursor/hooks.json",
			Windows: "C:/ProgramData/Cursor/hooks.json",
		},
		Notes: []settings.Note{
			{Scopes: []settings.Scope{settings.Project}, Text: "Cursor reads this file only in a workspace that it trusts."},
		},
		// Cursor may append a here-document, or add to the line for PowerShell. It ignores a failure on a stop event.
		Handler: func(c settings.Command) settings.Handler {
			return settings.Handler{Command: c.BareLine(), Timeout: settings.Timeout.Seconds(), FailClosed: c.Guards}
		},
		Earlier:   func(c settings.Command) settings.Handler { return settings.Handler{Command: c.Line()} },
		Start:     settings.StartInShell("/bin/sh"),
		FailsOpen: func(h settings.Handler) bool { return !h.FailClosed },
	},
	protocol: protocol{
		read: readCursor, can: cursorCan, write: writeCursor, applies: cursorApplies,
		sample: func(m message) {
			m["conversation_id"], m["cursor_version"], m["workspace_roots"] = m["session_id"], "0", []any{m["cwd"]}
		},
		denial:                func(a *answer) (string, bool) { return a.UserMessage, a.Permission == policy.Deny },
		borrows:               &borrowing{from: "claude", sent: func(m message, _ string) bool { return m.has("cursor_version") }},
		replacesOnlyMCPOutput: true, showsFailedOutput: true,
	},
}

var cursorTools = []facts.Tool{
	{Name: "Shell", Kind: facts.Shell, Command: fields{"command"}, Dir: fields{"working_directory", "cwd"}, OnWindows: anyShell},
	{Name: "Read", Kind: facts.Read, Read: fields{"file_path"}},
	{Name: "Write", Kind: facts.Write, Write: fields{"file_path"}},
	{Name: "Delete", Kind: facts.Write, Delete: fields{"file_path"}},
	{Name: "Grep", Kind: facts.Search, Search: fields{"file_path"}, Filter: fields{"glob"}},
	{Name: "List", Kind: facts.Search, Search: fields{"file_path"}},
	{Name: "ReadLints", Kind: facts.Read, Read: fields{"file_path"}},
	{Name: "Fetch", Kind: facts.Fetch, URL: fields{"url"}},
	{Name: "FetchMcpResource", Kind: facts.Fetch, Write: fields{"download_path"}, Optional: true},
	{Name: "Task", Kind: facts.Agent},
	{Name: "ListMcpResources"}, {Name: "RecordScreen"},

	// A hook is told only how much these type or click, and not what.
	{Name: "WriteShellStdin"}, {Name: "ComputerUse"},
}

type cursorKeys struct {
	Permission    policy.Decision `json:"permission,omitzero"`
	UserMessage   string          `json:"user_message,omitzero"`
	AgentMessage  string          `json:"agent_message,omitzero"`
	UpdatedInput  map[string]any  `json:"updated_input,omitzero"`
	UpdatedOutput any             `json:"updated_mcp_tool_output,omitzero"`
	Context       string          `json:"additional_context,omitzero"`
	Followup      string          `json:"followup_message,omitzero"`
}

func readCursor(c *Call) {
	e, m := &c.Event, c.message
	e.SessionID = cmp.Or(c.text("conversation_id"), e.SessionID)
	e.Agent.Type = cmp.Or(c.text("subagent_type"), e.Agent.Type)
	if roots, _ := m["workspace_roots"].([]any); len(roots) > 0 {
		e.Project, _ = roots[0].(string)
	}
	e.Project, e.Cwd = paths.FromURI(e.Project), paths.FromURI(e.Cwd)
	if count, ok := m["loop_count"].(jsonval.Number); ok {
		m["stop_hook_active"] = count != "0"
	}
	c.rename("tool_output", "output")
	c.rename("error_message", "error")
	c.unwrap("input")
	c.unwrap("output")

	switch c.name {
	case cursorShell:
		e.Tool, m["input"] = "Shell", map[string]any{"command": m["command"]}
	case cursorRead:
		e.Tool, m["input"] = "Read", map[string]any{"file_path": m["file_path"]}
	case cursorMCP:
		if e.Tool != "" {
			e.Tool = "MCP:" + strings.TrimPrefix(e.Tool, "MCP:")
		}
	}
	if tool, ok := strings.CutPrefix(e.Tool, "MCP:"); ok {
		e.MCP = policy.MCP{Server: c.text("mcp_server_name"), Tool: tool}
		// Claude Code's settings have no counterpart of the event that names the server.
		if c.name == c.Host.Events[0].Name && c.configured == c.Host && e.MCP.Server == "" {
			m[events.MCPServerFollows] = true
		}
	}
}

func cursorCan(c *Call) ability {
	switch c.name {
	case cursorShell:
		return canAsk // on its other events, it runs a call that a hook asks about
	case cursorMCP, cursorRead:
		return 0
	}
	switch c.traits.Name {
	case policy.PreToolUse:
		return canRewrite | canContext
	case policy.PostToolUse, policy.PostToolUseFailure, policy.UserPromptSubmit, policy.SessionStart, policy.SubagentStart:
		return canContext
	}
	return 0
}

// cursorApplies knows that Cursor copies some fields of a new input into the call,
// if they have the right type, and ignores the rest. It never removes one.
func cursorApplies(c *Call, input map[string]any) bool {
	was, _ := c.Event.Payload["input"].(map[string]any)
	for key := range was {
		if _, kept := input[key]; !kept {
			return false
		}
	}
	for key, value := range input {
		if c.Event.MCP.Tool == "" && !reflect.DeepEqual(value, was[key]) && !cursorCopies(c.Event.Tool, key, value) {
			return false
		}
	}
	return true
}

func cursorCopies(tool, key string, value any) bool {
	var texts fields
	switch tool {
	case "Shell":
		if key == "timeout" {
			milliseconds, err := strconv.ParseFloat(jsonval.Text(value), 64)
			_, isText := value.(string)
			return err == nil && !isText && milliseconds >= 0
		}
		texts = fields{"command", "cwd"}
	case "Read", "Write", "Delete", "List", "ReadLints":
		texts = fields{"file_path"}
	case "Grep":
		texts = fields{"pattern", "file_path"}
	case "Fetch":
		texts = fields{"url"}
	case "ListMcpResources":
		texts = fields{"server"}
	case "FetchMcpResource":
		texts = fields{"server", "uri", "download_path"}
	}
	_, isText := value.(string)
	return isText && slices.Contains(texts, key)
}

// cursorContextLimit is below the 10,000 characters past which Cursor drops a context, or refuses the call.
const cursorContextLimit = 9990

// writeCursor always answers, since under failClosed silence blocks.
func writeCursor(c *Call, v *verdict) *answer {
	a := &answer{}
	k := &a.cursorKeys
	k.Context = v.context
	switch name := c.traits.Name; {
	case name == policy.PreToolUse, name == policy.SubagentStart:
		k.Permission, k.UpdatedInput = policy.Allow, v.input // it has no word for "no opinion"
		if v.denies() || v.decision == policy.Ask {
			k.Permission, k.UserMessage = v.decision, v.reason
			if name == policy.PreToolUse && c.name != cursorRead {
				k.AgentMessage = v.reason
			}
		}
	case name == policy.UserPromptSubmit:
		if a.Continue = new(!v.denies()); v.denies() {
			k.UserMessage = v.reason
		}
	case name == policy.PostToolUse && (v.denies() || v.redacted):
		replaceCursorOutput(c, v, k)
	case name == policy.PostToolUseFailure && (v.denies() || v.redacted):
		k.Context = warnOfOutput(v)
	case c.traits.Stop && v.denies():
		k.Followup = v.reason
	}
	k.Context = wording.ClipTo(k.Context, cursorContextLimit)
	return a
}

// replaceCursorOutput can replace an MCP tool's output, and only warn of any other.
func replaceCursorOutput(c *Call, v *verdict, k *cursorKeys) {
	if c.Event.MCP.Tool != "" {
		if _, isObject := v.output.(map[string]any); isObject {
			k.UpdatedOutput = v.output
			return
		}
		text := cmp.Or(outputText(v.output), withheld)
		k.UpdatedOutput = map[string]any{"content": []any{map[string]any{"type": "text", "text": text}}}
		if v.redacted {
			return
		}
	}
	k.Context = warnOfOutput(v)
}
