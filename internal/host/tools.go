package host

import (
	"slices"

	"github.com/celgate/celgate/internal/facts"
)

//go:generate go test -run TestGenerated -update

// fields are the names of some of a tool's input fields.
type fields = []string

// dialects are the shells that a tool may use, the usual one first.
type dialects = []facts.Dialect

var (
	gitBash  = dialects{facts.Bash}
	anyShell = dialects{facts.PowerShell, facts.Bash, facts.Cmd}
)

// ToolNames returns the names of the host's own tools.
func (h *Host) ToolNames() []string {
	names := make([]string, len(h.Tools))
	for i, tool := range h.Tools {
		names[i] = tool.Name
	}
	return names
}

// AllTools returns every host's tools, and those that agents commonly have. A name may come more than once.
//
// Facts go by a tool's name alone, so that they hold for an event from any agent.
// Package facts has a generated copy of this list, with the entries of each name merged.
func AllTools() []facts.Tool {
	all := CommonTools()
	for _, h := range All() {
		all = append(all, h.Tools...)
	}
	return all
}

// CommonTools are names that many agents use, each with every usual spelling of its fields.
// They speak for an event with no host. Embedders rely on them, so none may be removed.
func CommonTools() []facts.Tool {
	like := func(tool facts.Tool, names ...string) (tools []facts.Tool) {
		for _, tool.Name = range names {
			tools = append(tools, tool)
		}
		return tools
	}
	path := fields{"file_path", "path", "notebook_path", "absolute_path", "target_file", "filePath"}
	command, dir := fields{"command", "cmd"}, fields{"workdir", "dir_path", "working_directory", "cwd"}
	return slices.Concat(
		like(facts.Tool{Kind: facts.Shell, Command: command, Dir: dir, OnWindows: gitBash}, "Bash", "bash", "Monitor"),
		like(facts.Tool{Kind: facts.Shell, Command: command, Dir: dir},
			"Shell", "shell", "run_shell_command", "exec_command", "shell_command", "local_shell", "run_terminal_cmd"),
		like(facts.Tool{Kind: facts.Read, Read: path},
			"Read", "read", "read_file", "view", "view_image", "NotebookRead"),
		like(facts.Tool{Kind: facts.Write, Write: path},
			"Write", "write", "write_file", "create", "create_file", "Edit", "edit", "edit_file", "MultiEdit", "NotebookEdit",
			"replace", "search_replace", "str_replace_editor"),
		like(facts.Tool{Kind: facts.Write, Delete: path}, "Delete", "delete_file"),
		like(facts.Tool{Kind: facts.Write, Patch: fields{"command", "input", "patch"}}, "apply_patch"),
		like(facts.Tool{Kind: facts.Search, Search: fields{"path", "dir_path", "paths"}, Filter: fields{"glob", "include", "include_pattern"}},
			"Glob", "glob", "Grep", "grep", "grep_search", "search_file_content", "rg", "LS", "list_directory", "list_dir"),
		like(facts.Tool{Kind: facts.Search}, "web_search"),
		like(facts.Tool{Kind: facts.Fetch, URL: fields{"url", "urls"}}, "WebFetch", "web_fetch", "fetch", "web_scrape"),
		like(facts.Tool{Kind: facts.Agent}, "Agent", "Task", "task", "spawn_agent"),
	)
}
