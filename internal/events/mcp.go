package events

// MCPServerFollows is a key of an event's payload. If it is true, the event does not name its
// MCP server, and the host raises one that does before it makes the call.
const MCPServerFollows = "mcp_server_follows"
