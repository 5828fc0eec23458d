package facts

import (
	"cmp"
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

// A Tool is one of an agent's own tools: its kind, and its input fields by what they hold.
// One that has only a name is known to touch nothing. Dots in a field lead into nested objects.
//
// Every field that a call has is read, since a harmless one must not hide another.
// What a call without any of them touches is unknown, unless the tool is Optional.
type Tool struct {
	Name string
	Kind Kind // empty means Other

	Command    []string // a command line, or a list of words
	Dir        []string // the directory that the command runs in; the first that is given counts
	PowerShell bool     // the command is PowerShell on every system

	// OnWindows lists the shells that this host may run the command with on Windows, the usual one first.
	// Elsewhere the command is Bash. It is the one field that is not shared among the tools of a name.
	OnWindows []Dialect

	Read, Write, Delete []string // a path, or a list of them
	Patch               []string // a patch, which may also be the whole input
	Glob                []string // patterns of files to read
	Search              []string // trees to search; by default the working directory
	Filter              []string // a pattern that picks files from those trees

	URL   []string // a URL, a list of them, or an object with a url
	Prose []string // text whose URLs the tool contacts

	// ViewCommand is the value of the field command with which the tool only reads its Write paths.
	ViewCommand string

	Optional bool // a call may have none of the fields, and then touches nothing
}

// KnownTool reports whether some agent has a tool of that name.
func KnownTool(name string) bool { return toolNamed(name) != nil }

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
	if t := toolNamed(tool); t != nil {
		return cmp.Or(t.Kind, Other)
	}
	if strings.HasPrefix(tool, "mcp_") || strings.HasPrefix(tool, "MCP:") {
		return MCP
	}
	return Other
}
