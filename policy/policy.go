// Package policy is celgate's vocabulary (events, hooks, decisions) and reads
// policy files into it.
//
// Call [Load], or build a [Policy] from Go values, and pass the result to
// compile.Policy. Nothing here knows CEL: conditions are still text.
package policy

import "time"

// A Policy is a list of files in load order: what a file uses comes before it.
// The zero Policy is valid and has no opinion on anything.
type Policy struct {
	Files []File `json:"files"`

	// Warnings are findings of the loader that did not stop it.
	Warnings Diagnostics `json:"-"`

	// Faults are the errors that loading returned. The hooks that had them are
	// left out, so a policy with faults is only good for finding more of them:
	// compile.Policy refuses it.
	Faults Diagnostics `json:"-"`
}

// A File is a group of hooks with the declarations that they share.
type File struct {
	// Name is the path or pack name that results give as their source.
	Name string `json:"name,omitzero"`

	// Layer keeps policies of different owners apart. Tools, Wrappers, Programs, Secrets,
	// deadlines and marks reach only the files of the same layer. For Exceptions, see [Exception].
	Layer string `json:"layer,omitzero"`

	// Untrusted marks a file that nobody has vouched for, such as a cloned project's.
	// Its Secrets, its Exceptions and each [Program.ReadOnly] are then ignored, and its marks
	// have lower limits. Its hooks still run: the caller must remove those that it does not want.
	Untrusted bool `json:"untrusted,omitzero"`

	Params     map[string]any       `json:"params,omitzero"`    // JSON constants, seen by this file only
	Variables  map[string]string    `json:"variables,omitzero"` // CEL expressions, seen by this file only
	Events     map[string]EventSpec `json:"events,omitzero"`
	MCPServers map[string]MCPServer `json:"mcp_servers,omitzero"`
	Tools      map[string]Tool      `json:"tools,omitzero"`
	Wrappers   []string             `json:"wrappers,omitzero"` // programs that run the rest of their arguments
	Programs   map[string]Program   `json:"programs,omitzero"`
	Secrets    map[string]string    `json:"secrets,omitzero"` // a regex for each kind of credential
	Log        Log                  `json:"log,omitzero"`
	Hooks      []Hook               `json:"hooks,omitzero"`
	Exceptions []Exception          `json:"exceptions,omitzero"`

	// NoApprovals is `approvals: false`. With it, `celgate approve` cannot approve an ask of this layer.
	NoApprovals bool `json:"no_approvals,omitzero"`

	// NoRecommended is `recommended: false`: in a system or user layer, it
	// leaves out the default policy.
	NoRecommended bool `json:"no_recommended,omitzero"`

	Origin Origin `json:"-"`
}

// An EventSpec declares a custom event, or bounds a built-in one.
type EventSpec struct {
	// Deadline bounds the external actions of one fire together. Zero is no bound.
	Deadline time.Duration `json:"deadline,omitzero"`
}

// An MCPServer is reached by starting Command or by calling URL.
type MCPServer struct {
	Command string            `json:"command,omitzero"`
	Args    []string          `json:"args,omitzero"`
	Env     map[string]string `json:"env,omitzero"`

	URL       string            `json:"url,omitzero"`
	Headers   map[string]string `json:"headers,omitzero"`
	HeaderEnv map[string]string `json:"header_env,omitzero"` // as in [HTTP]
}

// A Tool lists which of a tool's input fields hold a shell command, a path or a URL.
type Tool struct {
	Command []string `json:"command,omitzero"`
	Read    []string `json:"read,omitzero"`
	Write   []string `json:"write,omitzero"`
	Delete  []string `json:"delete,omitzero"`
	URL     []string `json:"url,omitzero"`
}

// Log configures the decision log. An empty Path keeps none.
type Log struct {
	Path string `json:"path,omitzero"`

	// Filter says what to leave out of the log. If it is nil, this file leaves nothing out.
	Filter *LogFilter `json:"filter,omitzero"`
}

// A LogFilter says what a decision log leaves out.
type LogFilter struct {
	Omit      []string   `json:"omit,omitzero"`      // kinds of content: "prompt", "input" and "output"
	Decisions []Decision `json:"decisions,omitzero"` // the decisions to record; empty records all
}
