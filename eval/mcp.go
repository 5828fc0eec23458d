package eval

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// matches reports whether a hook selects the event. No hook is lost because the event's MCP server is unknown.
func (f *firing) matches(link *compiled.Link) (bool, error) {
	if link.Reads&celenv.NameMCP == 0 {
		return link.Matches(&f.scope)
	}
	name, unknown := f.scope.UnknownMCPServer()
	// The original payload decides, so that no rewrite can put a guard off.
	if unknown && f.original[events.MCPServerFollows] == true && mayReadServer(link.Condition) {
		return false, nil
	}
	matched, err := link.Matches(&f.scope)
	if matched || err != nil || !unknown || link.Action == policy.ActionAllow || name != f.scope.Event().Tool {
		return matched, err
	}
	return f.matchesAnyReading(link, name)
}

// mayReadServer tells conditions on the server from those on the tool alone. One that it misses is merely tried earlier.
func mayReadServer(condition string) bool {
	return strings.Contains(condition, "mcp.server") || strings.Contains(condition, "vars.")
}

// matchesAnyReading tries each way to split a name that joins a server's and a tool's.
func (f *firing) matchesAnyReading(link *compiled.Link, name string) (bool, error) {
	const longest = 256
	if len(name) > longest {
		return false, fmt.Errorf("the MCP tool's name is longer than %d bytes, and does not say which part is the server", longest)
	}
	defer f.scope.SetMCP(policy.MCP{Tool: name})
	separator, _ := f.original[events.MCPSeparator].(string)
	for i := 1; i < len(name); i++ {
		if strings.IndexByte(cmp.Or(separator, "-/"), name[i]) < 0 {
			continue
		}
		f.scope.SetMCP(policy.MCP{Server: name[:i], Tool: name[i+1:]})
		if matched, err := link.Matches(&f.scope); matched || err != nil {
			return matched, err
		}
	}
	return false, nil
}
