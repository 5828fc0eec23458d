package policy

// SchemaKeys gives the keys that the loader accepts for each definition in the
// JSON Schema. The empty name is the file itself.
var SchemaKeys = map[string][]string{
	"": fileKeys, "hook": hookKeys, "use": useKeys, "server": serverKeys, "tool": toolKeys, "command": commandKeys,
	"mcp_tool": mcpToolKeys, "http": httpKeys, "examples": examplesKeys, "example": eventKeys, "agent": agentKeys,
	"program": programKeys, "option": optionKeys, "remember": rememberKeys, "forget": forgetKeys, "exception": exceptionKeys,
}
