package celenv

import (
	"cmp"
	"strings"

	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/policy"
)

// UnknownMCPServer reports whether the event is about an MCP tool whose server the host does not name.
// It then returns the tool's name.
func (s *Scope) UnknownMCPServer() (tool string, unknown bool) {
	return s.event.MCP.Tool, s.event.MCP.Server == "" && s.event.MCP.Tool != ""
}

// SetMCP moves on to another reading of the name of the event's tool.
func (s *Scope) SetMCP(reading policy.MCP) {
	s.event.MCP, s.matcher = reading, nil
	s.clearCaches()
}

// mcpName returns what the event tells of the name that an MCP server gives its tool.
func (s *Scope) mcpName() facts.MCPName {
	tool, named := s.event.Tool, s.event.MCP
	switch {
	case named.Server == "" && named.Tool == tool && tool != "":
		separator, _ := s.event.Payload[events.MCPSeparator].(string)
		return facts.MCPName{Text: tool, Separators: cmp.Or(separator, "-/")}
	case named.Tool != "":
		return facts.MCPName{Text: named.Tool}
	case strings.HasPrefix(tool, "mcp__"):
		return facts.MCPName{Text: tool}
	case strings.HasPrefix(tool, "mcp_"):
		return facts.MCPName{Text: tool, Separators: "_"}
	case strings.HasPrefix(tool, "MCP:"):
		return facts.MCPName{Text: tool[len("MCP:"):]}
	}
	return facts.MCPName{}
}
