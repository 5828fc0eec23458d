package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/policy"
)

// A knownTool is a tool of one of the hosts.
type knownTool struct {
	name string

	// always are the input fields of every call, and sometimes the rest.
	// Both are empty where the input is not known.
	always, sometimes string
}

var knownTools = []knownTool{
	// Claude Code, whose names Codex, Cursor and Copilot share in part.
	{"Bash", "command", "description timeout run_in_background dangerouslyDisableSandbox"},
	{"PowerShell", "command", "description timeout run_in_background dangerouslyDisableSandbox"},
	{"Read", "file_path", "offset limit pages"},
	{"Write", "file_path content", ""},
	{"Edit", "file_path old_string new_string", "replace_all"},
	{"MultiEdit", "file_path edits", ""},
	{"NotebookEdit", "notebook_path new_source", "cell_id cell_type edit_mode"},
	{"Glob", "pattern", "path"},
	{"Grep", "pattern", "path glob type output_mode head_limit offset multiline context -i -n -o -A -B -C"},
	{"WebFetch", "url prompt", ""},
	{"WebSearch", "query", "allowed_domains blocked_domains"},
	{name: "Agent"}, {name: "Task"}, {name: "Monitor"}, {name: "Skill"}, {name: "TodoWrite"}, {name: "ToolSearch"},
	{name: "AskUserQuestion"}, {name: "EnterPlanMode"}, {name: "ExitPlanMode"}, {name: "Shell"}, {name: "Delete"},
	{name: "TaskCreate"}, {name: "TaskGet"}, {name: "TaskList"}, {name: "TaskStop"}, {name: "TaskUpdate"},
	{name: "CronCreate"}, {name: "CronDelete"}, {name: "CronList"}, {name: "EnterWorktree"}, {name: "ExitWorktree"},
	{name: "ListMcpResourcesTool"}, {name: "ReadMcpResourceTool"}, {name: "SendMessage"}, {name: "LSP"},

	// Codex.
	{"apply_patch", "command", ""},
	{"view_image", "path", "detail"},

	// Gemini CLI. Other agents have a read_file and a write_file too, with other fields.
	{"run_shell_command", "command", "description dir_path is_background"},
	{name: "read_file"}, {name: "write_file"}, {name: "read_many_files"}, {name: "replace"}, {name: "grep_search"},
	{name: "list_directory"}, {name: "web_fetch"}, {name: "google_web_search"},
}

func knownToolNames() (names []string) {
	for _, t := range knownTools {
		names = append(names, t.name)
	}
	return names
}

func toolNamed(name string) knownTool {
	if i := slices.IndexFunc(knownTools, func(t knownTool) bool { return t.name == name }); i >= 0 {
		return knownTools[i]
	}
	return knownTool{name: name}
}

func (t knownTool) fields() []string { return strings.Fields(t.always + " " + t.sometimes) }

func (t knownTool) has(field string) bool { return slices.Contains(t.fields(), field) }

func (t knownTool) requires(field string) bool {
	return slices.Contains(strings.Fields(t.always), field)
}

// misspelt returns the known name that typed is one slip away from, or "". It is
// stricter than a suggestion, because a name that is merely unknown is no mistake.
func misspelt(typed string, known []string) string {
	plain := func(name string) string { return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name)) }
	a := plain(typed)
	for _, name := range known {
		b := plain(name)
		if a == b || len(a) > 2 && len(b) > 3 && a[0] == b[0] && (levenshtein.ComputeDistance(a, b) == 1 || swapped(a, b)) {
			return name
		}
	}
	return ""
}

// swapped reports whether exchanging two neighbours in a gives b.
func swapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// namedTools returns the tools that the hook's matcher and condition spell out.
func (h *hook) namedTools() (names []string) {
	h.selects.tests(func(f *formula) {
		if f.subject.key == "tool" {
			names = append(names, f.texts...)
		}
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// declares reports whether the policy says that a tool exists.
func (h *hook) declares(tool string) bool {
	if config := h.File.Unit.View.Config; config != nil {
		_, ok := config.Tools[tool]
		return ok
	}
	return false
}

// declaredTools returns the names under tools: in the hook's layer.
func (h *hook) declaredTools() []string {
	if config := h.File.Unit.View.Config; config != nil {
		return slices.Sorted(maps.Keys(config.Tools))
	}
	return nil
}

func (h *hook) checkToolNames() {
	// Another system's hooks name that system's tools.
	if h.Hook.Lenient && h.Hook.Protocol != "" && h.Hook.Protocol != policy.ProtocolClaude {
		return
	}
	known, named := knownToolNames(), h.namedTools()
	h.selects.tests(func(f *formula) {
		if f.subject.key != "tool" {
			return
		}
		for _, name := range f.texts {
			if !slices.Contains(known, name) && !h.declares(name) {
				h.checkToolName(f.at, name, known, named)
			}
		}
		if name, _, found := strings.Cut(f.text, "("); found && f == h.matcher && slices.Contains(known, name) && !slices.ContainsFunc(known, f.regex.MatchString) {
			h.report(codeUnknownTool, f.at, fmt.Sprintf("write matcher: %s, and test the arguments under if:", name),
				"a matcher is a regex on the tool's name alone, and this one does not match %s", name)
		} else if f.op == opMatches {
			h.checkToolRegex(f)
		}
	})
}

func (h *hook) checkToolName(at place, name string, known, named []string) {
	if server, ok := strings.CutPrefix(name, "mcp__"); ok && !strings.Contains(strings.TrimSuffix(server, "__"), "__") {
		h.report(codeUnknownTool, at, fmt.Sprintf("for all its tools, write if: mcp.server == %q", strings.TrimSuffix(server, "__")),
			"%q names an MCP server, and none of its tools", name)
		return
	}
	meant := misspelt(name, known)
	hint := fmt.Sprintf("did you mean %q? If the name is right, declare it under tools:", meant)
	switch {
	case meant == "" || slices.Contains(named, meant) && strings.EqualFold(name, meant):
	case (*facts.Config)(nil).Kind(name) == facts.Other && !facts.KnownTool(name):
		h.linter.misspeltTools[name] = true
		h.report(codeUnknownTool, at, hint, "no host has a tool named %q", name)
	case name == "bash": // real, but far more often a slip
		h.report(codeUnknownTool, at, `write Bash|bash, or test kind == "shell"; if the name is right, declare it under tools:`,
			`names are case-sensitive, and on most hosts this tool is "Bash"`)
	}
}
