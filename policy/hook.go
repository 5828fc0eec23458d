package policy

import "time"

// A Hook runs one action on the events that its matcher and condition select.
type Hook struct {
	Name        string   `json:"name,omitzero"` // unique in its file; generated when empty
	Description string   `json:"description,omitzero"`
	Events      []string `json:"event"`
	Matcher     string   `json:"matcher,omitzero"`

	// If is a CEL condition or a tool:TOKEN filter. An empty If always holds. An If of
	// only white space never holds, and is what the loader makes of a file's `if: ""`.
	If string `json:"if,omitzero"`

	// Lenient marks a hook written for another system. An MCP server that cannot
	// be called then gives a warning, and fails only when the hook fires.
	Lenient bool `json:"lenient,omitzero"`

	// LenientIf accepts an If that is not a valid condition on the event, as Zeph does.
	// Such an If is false, and gives a warning.
	LenientIf bool `json:"lenient_if,omitzero"`

	Priority int           `json:"priority,omitzero"` // higher runs first
	Disabled bool          `json:"disabled,omitzero"`
	Shadow   bool          `json:"shadow,omitzero"`   // evaluated and reported, without effect
	OnError  OnError       `json:"on_error,omitzero"` // empty is the default for the action and event
	Timeout  time.Duration `json:"timeout,omitzero"`  // of an external action; zero is 30 s, or 60 s for a callback
	Async    bool          `json:"async,omitzero"`    // run in the background, with no say in the decision
	Protocol Protocol      `json:"protocol,omitzero"` // empty is ProtocolClaude
	Code     int           `json:"code,omitzero"`     // reported with this hook's deny

	// Facts names the facts that a command, daemon or endpoint is sent, such as "files" or "commands.repo".
	// If it is nil, a hook without a Protocol is sent commands, files, urls, packages and outcome,
	// and a hook with a Protocol is sent none. An empty list that is not nil sends none.
	Facts []string `json:"facts,omitzero"`

	// Exactly one of the following is set: it is the hook's action.

	Deny     string         `json:"deny,omitzero"`
	Ask      string         `json:"ask,omitzero"`
	Allow    string         `json:"allow,omitzero"`
	Context  string         `json:"context,omitzero"`
	Modify   map[string]any `json:"modify,omitzero"`
	Remember *Mark          `json:"remember,omitzero"`
	Forget   *Mark          `json:"forget,omitzero"`
	Command  *Command       `json:"command,omitzero"`
	Daemon   *Command       `json:"daemon,omitzero"`
	MCPTool  *MCPTool       `json:"mcp_tool,omitzero"`
	HTTP     *HTTP          `json:"http,omitzero"`
	Callback string         `json:"callback,omitzero"`

	Examples Examples `json:"examples,omitzero"`
	Origin   Origin   `json:"-"`
}

// Action returns the kind of the hook's action, or "" unless it has exactly one.
func (h *Hook) Action() Action {
	var found Action
	for _, field := range [...]struct {
		action Action
		set    bool
	}{
		{ActionDeny, h.Deny != ""}, {ActionAsk, h.Ask != ""}, {ActionAllow, h.Allow != ""},
		{ActionContext, h.Context != ""}, {ActionModify, h.Modify != nil},
		{ActionRemember, h.Remember != nil}, {ActionForget, h.Forget != nil},
		{ActionCommand, h.Command != nil}, {ActionDaemon, h.Daemon != nil},
		{ActionMCPTool, h.MCPTool != nil}, {ActionHTTP, h.HTTP != nil}, {ActionCallback, h.Callback != ""},
	} {
		if !field.set {
			continue
		}
		if found != "" {
			return ""
		}
		found = field.action
	}
	return found
}

// An Action is a kind of thing that a hook does, named by its key in a policy file.
type Action string

// The first seven actions are declarative, the rest external.
const (
	ActionDeny     Action = "deny"
	ActionAsk      Action = "ask"
	ActionAllow    Action = "allow"
	ActionContext  Action = "context"
	ActionModify   Action = "modify"
	ActionRemember Action = "remember"
	ActionForget   Action = "forget"
	ActionCommand  Action = "command"
	ActionDaemon   Action = "daemon"
	ActionMCPTool  Action = "mcp_tool"
	ActionHTTP     Action = "http"
	ActionCallback Action = "callback"
)

// External reports whether the action runs code outside the policy.
func (a Action) External() bool {
	switch a {
	case ActionCommand, ActionDaemon, ActionMCPTool, ActionHTTP, ActionCallback:
		return true
	}
	return false
}

// OnError says what follows when a hook's condition or action fails.
type OnError string

// The responses to a failure.
const (
	OnErrorDeny     OnError = "deny"     // deny the event
	OnErrorContinue OnError = "continue" // run the next hook
	OnErrorStop     OnError = "stop"     // skip the remaining external hooks of the same file
)

// A Protocol is how an external action is given the event and how its answer is read.
type Protocol string

// The protocols, named after the systems that define them.
const (
	ProtocolClaude   Protocol = "claude"
	ProtocolZeph     Protocol = "zeph"
	ProtocolAtomCode Protocol = "atomcode"
	ProtocolAIMemory Protocol = "ai-memory"
)

// A Command is a process to start: Shell is run by the system shell, Argv directly.
type Command struct {
	Shell string            `json:"shell,omitzero"`
	Argv  []string          `json:"argv,omitzero"`
	Env   map[string]string `json:"env,omitzero"` // added to what the protocol provides
}

// An MCPTool is a call to a tool of an MCP server.
type MCPTool struct {
	Server string         `json:"server"`
	Tool   string         `json:"tool"`
	Args   map[string]any `json:"args,omitzero"` // strings may hold ${{ }} templates
}

// HTTP is an endpoint that receives the event in a POST.
type HTTP struct {
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitzero"`

	// HeaderEnv maps a header to the environment variable that holds its value,
	// or to a text in which ${NAME} stands for one, such as "Bearer ${TOKEN}".
	HeaderEnv map[string]string `json:"header_env,omitzero"`
}

// Examples are events that a hook's author says it does and does not select.
// An example written as a string is a call of the Bash tool, and one that
// names no event is for the hook's first event.
type Examples struct {
	Match   []Event `json:"match,omitzero"`
	NoMatch []Event `json:"no_match,omitzero"`
}
