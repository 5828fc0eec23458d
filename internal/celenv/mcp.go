package celenv

import "github.com/celgate/celgate/policy"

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
