package events

// MCPServerFollows is a key of an event's payload. If it is true, the event does not name its
// MCP server, and the host raises one that does before it makes the call.
const MCPServerFollows = "mcp_server_follows"

// MCPSeparator is a key of an event's payload. It is the character that joins an unknown
// MCP server's name and its tool's, if that is neither "-" nor "/".
const MCPSeparator = "mcp_separator"
