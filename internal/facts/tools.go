package facts

import (
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/secrets"
)

// Kind says what a tool does, in the same words on every host.
type Kind string

// The kinds of tool.
const (
	Shell  Kind = "shell"
	Read   Kind = "read"
	Write  Kind = "write"
	Search Kind = "search"
	Fetch  Kind = "fetch"
	MCP    Kind = "mcp"
	Agent  Kind = "agent"
	Other  Kind = "other"
)

// ToolFields names the input fields of a policy's own tool that hold commands, paths and URLs.
type ToolFields struct{ Command, Read, Write, Delete, URL []string }

// Config is what policies add to the built-in knowledge of tools and programs.
// It only ever adds facts. A nil Config adds none.
type Config struct {
	Tools    map[string]ToolFields
	Wrappers []string // programs that run the rest of their arguments
	Programs programs.Table
	Secrets  []*secrets.Pattern
}

// Kind returns the kind of the named tool. A policy cannot change the kind of a known tool.
func (c *Config) Kind(tool string) Kind {
	if kind := hostKind(tool); kind != Other || c == nil {
		return kind
	}
	switch fields := c.Tools[tool]; {
	case len(fields.Command) > 0:
		return Shell
	case len(fields.Write) > 0 || len(fields.Delete) > 0:
		return Write
	case len(fields.URL) > 0:
		return Fetch
	case len(fields.Read) > 0:
		return Read
	}
	return Other
}

func hostKind(tool string) Kind {
	switch tool {
	case "Bash", "bash", "Shell", "shell", "PowerShell", "powershell", "Monitor", "run_shell_command",
		"exec_command", "shell_command", "local_shell", "run_terminal_cmd":
		return Shell
	case "Read", "read", "read_file", "read_many_files", "view", "view_image", "NotebookRead":
		return Read
	case "Write", "write", "write_file", "create", "create_file", "Edit", "edit", "edit_file", "MultiEdit",
		"NotebookEdit", "replace", "search_replace", "str_replace_editor", "apply_patch", "Delete", "delete_file":
		return Write
	case "Glob", "glob", "Grep", "grep", "grep_search", "search_file_content", "rg", "LS", "list_directory", "list_dir",
		"WebSearch", "web_search", "google_web_search":
		return Search
	case "WebFetch", "web_fetch", "fetch", "web_scrape":
		return Fetch
	case "Agent", "Task", "task", "spawn_agent":
		return Agent
	}
	if strings.HasPrefix(tool, "mcp_") || strings.HasPrefix(tool, "MCP:") {
		return MCP
	}
	return Other
}
