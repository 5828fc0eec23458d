// Package convert writes a policy file of any format as native YAML.
package convert

import (
	"fmt"
	"maps"
	"os"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// undefinedServer is the command of an MCP server that a foreign file calls but
// does not define. A native file must define it; this one fails as that call does.
const undefinedServer = "undefined-mcp-server"

// maxBytes is far above what loading accepts, since a conversion writes defaults out.
const maxBytes = 1 << 30

// File returns native YAML that decides as the named file does, and what its
// author should know. It refuses a file that does not compile.
func File(name string) (text []byte, warnings policy.Diagnostics, err error) {
	if info, err := os.Stat(name); err != nil {
		return nil, nil, err
	} else if !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s is not a regular file", name)
	}
	p, _ := policy.Load(name) // compiling reports its faults
	set, err := compile.Policy(p)
	if err != nil {
		return nil, nil, err
	}
	warnings = set.Warnings()
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, warnings, err
	}
	document := configtree.Parse(name, data, maxBytes)
	if own := &p.Files[len(p.Files)-1]; !isNative(own, document.Root) {
		lowered, more := nativeFile(own, compiled.Open(set).Rules)
		warnings = append(warnings, more...)
		if data, err = jsonval.Marshal(lowered); err != nil {
			return nil, warnings, err
		}
		document = configtree.Parse("lowered.json", data, maxBytes)
	}
	if len(document.Faults) > 0 {
		return nil, warnings, fmt.Errorf("cannot convert: %s", document.Faults[0].Message)
	}
	text, err = configtree.EncodeYAML(document.Root)
	return text, warnings, err
}

// isNative reports whether a file is known to be native, so that only its syntax changes.
// A file without hooks may be either. Unless it has a key that only the native
// format has, [nativeFile] keeps all that it says.
func isNative(own *policy.File, root *configtree.Node) bool {
	if len(own.Hooks) > 0 {
		return !own.Hooks[0].Lenient
	}
	return root.Get("use") != nil || own.NoRecommended || own.Log != policy.Log{} ||
		len(own.Params)+len(own.Variables)+len(own.Tools)+len(own.Wrappers)+len(own.Programs)+len(own.Secrets)+len(own.MCPServers) > 0
}

// A file holds the keys of the native format that a foreign file can come to.
type file struct {
	Version    int                         `json:"version"`
	Events     map[string]event            `json:"events,omitempty"`
	MCPServers map[string]policy.MCPServer `json:"mcp_servers,omitempty"`
	Hooks      []hook                      `json:"hooks"`
}

type event struct {
	Deadline string `json:"deadline,omitzero"`
}

type hook struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitzero"`
	Event       any             `json:"event"`
	Matcher     string          `json:"matcher,omitzero"`
	If          string          `json:"if,omitzero"`
	Priority    int             `json:"priority,omitzero"`
	Enabled     *bool           `json:"enabled,omitzero"`
	Command     any             `json:"command,omitzero"`
	Daemon      any             `json:"daemon,omitzero"`
	MCPTool     *policy.MCPTool `json:"mcp_tool,omitzero"`
	HTTP        *policy.HTTP    `json:"http,omitzero"`
	Protocol    policy.Protocol `json:"protocol,omitzero"`
	Timeout     string          `json:"timeout"`
	Async       bool            `json:"async,omitzero"`
	OnError     policy.OnError  `json:"on_error"`
}

func nativeFile(from *policy.File, rules []*compiled.Rule) (to file, warnings policy.Diagnostics) {
	to = file{Version: 1, Events: map[string]event{}, MCPServers: map[string]policy.MCPServer{}}
	maps.Copy(to.MCPServers, from.MCPServers)
	for name, spec := range from.Events {
		to.Events[name] = event{}
		if spec.Deadline > 0 {
			to.Events[name] = event{spec.Deadline.String()}
		}
	}
	for _, rule := range rules {
		to.Hooks = append(to.Hooks, nativeHook(rule))
		call := rule.Hook.MCPTool
		if call == nil {
			continue
		}
		if _, defined := to.MCPServers[call.Server]; !defined {
			to.MCPServers[call.Server] = policy.MCPServer{Command: undefinedServer}
			d := rule.Hook.Origin.Field("mcp_tool").Diagnostic(-1)
			d.Message = fmt.Sprintf("the file does not define MCP server %q, so calls to it fail", call.Server)
			d.Hint = "in the output, replace " + undefinedServer + " with its command or url"
			warnings = append(warnings, d)
		}
	}
	return to, warnings
}

func nativeHook(rule *compiled.Rule) hook {
	from := rule.Hook
	to := hook{
		Name: from.Name, Description: from.Description, Event: from.Events, Matcher: from.Matcher, If: from.If, Priority: from.Priority,
		Command: command(from.Command), Daemon: command(from.Daemon), MCPTool: from.MCPTool, HTTP: from.HTTP,
		Protocol: from.Protocol, Timeout: from.Timeout.String(), Async: from.Async, OnError: from.OnError,
	}
	if len(from.Events) == 1 {
		to.Event = from.Events[0]
	}
	if from.Disabled {
		to.Enabled = new(false)
	}
	// A condition that Zeph takes for false would not load, or would hold.
	if rule.Never && from.LenientIf {
		to.If, to.Description = "false", fmt.Sprintf("Never fires, because its condition was %q.", from.If)
	}
	return to
}

// command returns the shortest form that says it all.
func command(c *policy.Command) any {
	switch {
	case c == nil:
		return nil
	case len(c.Env) > 0:
		return c
	case len(c.Argv) > 0:
		return c.Argv
	}
	return c.Shell
}
