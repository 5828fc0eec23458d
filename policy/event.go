package policy

import "time"

// The built-in events. A policy declares any other under its events key.
const (
	PreToolUse         = "pre_tool_use"
	PostToolUse        = "post_tool_use"
	PostToolUseFailure = "post_tool_use_failure"
	PermissionRequest  = "permission_request"
	PermissionDenied   = "permission_denied"
	UserPromptSubmit   = "user_prompt_submit"
	SessionStart       = "session_start"
	SessionEnd         = "session_end"
	TurnComplete       = "turn_complete"
	SubagentStart      = "subagent_start"
	SubagentStop       = "subagent_stop"
	PreCompact         = "pre_compact"
	Notification       = "notification"
	CwdChanged         = "cwd_changed"
	FileChanged        = "file_changed"
	MCPToolListed      = "mcp_tool_listed"
)

// An Event is something that an agent is about to do, or has done.
// Only Name is required.
type Event struct {
	Name      string `json:"event"`
	Tool      string `json:"tool,omitzero"` // the host's own name for it
	ToolUseID string `json:"tool_use_id,omitzero"`
	SessionID string `json:"session_id,omitzero"`

	// Cwd is where the tool runs. A model can choose it, so it never stands in for Project.
	Cwd string `json:"cwd,omitzero"`

	// Project, Home and Time default to the process's own working directory, home and clock.
	Project string    `json:"project,omitzero"`
	Home    string    `json:"home,omitzero"`
	Time    time.Time `json:"time,omitzero"`

	Agent Agent `json:"agent,omitzero"`

	// Machine says where the agent runs and as whom. If it is nil, that is this process's
	// machine and user. Otherwise what it leaves out is unknown.
	Machine *Machine `json:"machine,omitzero"`

	// MCP is needed only when Tool is not of the form mcp__SERVER__TOOL.
	MCP MCP `json:"mcp,omitzero"`

	// Payload holds JSON values. Its keys by convention are input, output,
	// error, prompt, path and old_cwd; a custom event carries anything.
	Payload map[string]any `json:"payload,omitzero"`
}

// Agent describes who raised an event.
type Agent struct {
	Host string `json:"host,omitzero"` // such as "claude"
	Mode string `json:"mode,omitzero"` // the host's permission mode
	ID   string `json:"id,omitzero"`   // set inside a subagent
	Type string `json:"type,omitzero"` // the subagent's kind or name
}

// Machine describes where an agent runs, and as whom.
type Machine struct {
	User     string   `json:"user,omitzero"`
	Groups   []string `json:"groups,omitzero"`
	Hostname string   `json:"hostname,omitzero"`
	OS       string   `json:"os,omitzero"` // as in runtime.GOOS
}

// MCP names the server and tool behind an MCP call.
type MCP struct {
	Server string `json:"server,omitzero"`
	Tool   string `json:"tool,omitzero"`
}

// A Decision is a verdict on an event. The zero value is not a valid decision.
type Decision string

// The decisions, weakest first.
const (
	Continue Decision = "continue" // no opinion: the host's own permissions apply
	Allow    Decision = "allow"    // approve without asking
	Ask      Decision = "ask"      // a person must approve
	Deny     Decision = "deny"     // refuse; after a tool has run, withhold its output
)
