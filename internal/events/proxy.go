package events

// ProxyHost is the agent.host of the events that `celgate mcp` raises.
const ProxyHost = "mcp"
