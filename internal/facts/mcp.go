package facts

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/shell"
)

// An MCPName holds the name that an MCP server gives its tool. It is zero for other tools.
type MCPName struct {
	// Text is that name, or ends with it after two underscores or one of the Separators.
	Text string
	// Separators are set where a host joins the server's name and the tool's, and does not say which part is which.
	Separators string
}

// readings returns the names that the tool may have, with "_" for each "-", as some hosts spell them.
func (n MCPName) readings() (names []string) {
	const longest = 128 // the protocol's limit
	for i := max(0, len(n.Text)-longest); i < len(n.Text); i++ {
		if i == 0 || strings.HasSuffix(n.Text[:i], "__") || strings.IndexByte(n.Separators, n.Text[i-1]) >= 0 {
			names = append(names, strings.ReplaceAll(n.Text[i:], "-", "_"))
		}
	}
	return names
}

// An mcpTool says what a tool of a well-known MCP server does. Users name their servers as they like,
// so a tool is known by its own name and its arguments. Every entry that fits a call counts.
//
// An argument that the real tool ignores must never hide a fact, or adding it would get a call past a guard.
type mcpTool struct {
	name     string // with "_" for each "-"
	suffixed bool   // the server may add "_" and a name of the user's

	needs    []string  // arguments without which the call is taken for another server's
	when     mcpOption // an argument that must have this value, if set
	lacks    string    // an argument that the tool heeds, and that another entry is for
	absolute bool      // other servers have such a tool for paths that are not this machine's, which are relative

	// Each of these names an argument that holds one such value, or a list of them.
	read, search, write, replace, remove, url string // replace is a write of the whole content, and search a read of a tree
	script                                    string // a command line for the system's shell

	// runs is the command that would do the same. ${name} stands for an argument.
	// A word is left out if an argument in it is absent. A word that ends with a list is repeated for each item.
	runs     string
	defaults []mcpOption // what the tool takes for arguments that are absent
	switches []mcpOption // further words, for the arguments that are true
	paths    []string    // the arguments in runs that are paths
	dir      []string    // the directory that it runs in; the first that is given counts
}

// An mcpOption pairs the name of an argument with a text.
type mcpOption struct{ argument, text string }

// Presumed reports whether the facts rest on nothing but a name that an MCP server chose.
// Such facts can stop a call, and cannot show that it is safe.
func (f *Facts) Presumed() bool {
	if f.call.MCPName.Text == "" {
		return false
	}
	if f.config == nil {
		return true
	}
	d := f.config.Tools[f.call.Tool]
	return len(d.Command)+len(d.Read)+len(d.Write)+len(d.Delete)+len(d.URL) == 0
}

func (r *inputReader) mcpCall() {
	names := r.call.MCPName.readings()
	cwd := r.env.Cwd
	for i := range mcpTools {
		t := &mcpTools[i]
		if !slices.ContainsFunc(names, t.isNamed) || !r.fits(t) {
			continue
		}
		// A server resolves a relative path against a directory of its own. That is often the call's, and may be any other.
		relative := r.isRelative(t)
		if cwd != "" || !relative {
			r.mcpTool(t)
		}
		if relative {
			r.env.Cwd = shell.UnknownDirectory
			r.mcpTool(t)
		}
		// Servers are often given the home directory, where writing a file such as .bashrc does more than in a project.
		if r.env.Home != "" && r.env.Home != cwd && r.writesDotFile(t) {
			r.env.Cwd = r.env.Home
			r.mcpTool(t)
		}
		r.env.Cwd = cwd
	}
}

func (t *mcpTool) isNamed(name string) bool {
	rest, ok := strings.CutPrefix(name, t.name)
	return ok && (rest == "" || t.suffixed && rest[0] == '_')
}

func (r *inputReader) fits(t *mcpTool) bool {
	switch {
	case slices.ContainsFunc(t.needs, func(name string) bool { return !isGiven(r.field(name)) }),
		t.when.argument != "" && wordOf(r.field(t.when.argument)) != t.when.text,
		isGiven(r.argument(t.lacks)):
		return false
	}
	return !t.absolute || !r.isRelative(t)
}

// isRelative reports whether what a call touches depends on the directory that the server is in.
func (r *inputReader) isRelative(t *mcpTool) bool {
	relative := func(name string) bool {
		_, known := r.env.Abs("", r.env.WithoutTilde(name), paths.Tool)
		return !known
	}
	if t.dir != nil {
		return relative(r.mcpDirectory(t))
	}
	return t.script != "" || slices.ContainsFunc(append([]string{t.read, t.search, t.write, t.replace, t.remove}, t.paths...), func(name string) bool {
		value := r.argument(name)
		return value != nil && slices.ContainsFunc(texts(value), relative)
	})
}

// writesDotFile reports whether a call writes to a relative path that starts with a hidden name.
func (r *inputReader) writesDotFile(t *mcpTool) bool {
	isHidden := func(name string) bool { return strings.HasPrefix(path.Clean(name), ".") && filepath.IsLocal(name) }
	return slices.ContainsFunc([]string{t.write, t.replace}, func(name string) bool {
		value := r.argument(name)
		return value != nil && slices.ContainsFunc(texts(value), isHidden)
	})
}

// argument is [inputReader.field] for a name that the table may have left empty.
func (r *inputReader) argument(name string) any {
	if name == "" {
		return nil
	}
	return r.field(name)
}

func (r *inputReader) mcpDirectory(t *mcpTool) string {
	for _, name := range t.dir {
		if dir, _ := r.field(name).(string); dir != "" {
			return dir
		}
	}
	return "."
}

func (r *inputReader) mcpTool(t *mcpTool) {
	if t.dir != nil {
		r.env.Cwd = r.directory(r.mcpDirectory(t))
	}
	for _, use := range [...]struct {
		name   string
		access shell.Access
	}{
		{t.read, shell.Access{Op: shell.Read}},
		{t.search, shell.Access{Op: shell.Read, When: shell.TreeIfNotFile}},
		{t.write, shell.Access{Op: shell.Write}},
		{t.replace, shell.Access{Op: shell.Write, Replaces: true}},
		{t.remove, shell.Access{Op: shell.Delete, When: shell.TreeIfNotFile}},
	} {
		if value := r.argument(use.name); value != nil {
			r.paths(value, use.access)
		}
	}
	if value := r.argument(t.url); value != nil {
		r.destinations(value)
	}
	if value := r.argument(t.script); value != nil {
		r.shells = r.shellsOfSystem()
		if program, _ := r.field("shell").(string); program != "" {
			r.shells = r.shells.withNamed(program)
		}
		r.command(value)
	}
	if t.runs != "" {
		r.command(r.equivalent(t))
	}
}

// equivalent returns the words of the command that would do what the call does.
func (r *inputReader) equivalent(t *mcpTool) (words []any) {
	var options []any
	for _, s := range t.switches {
		if r.field(s.argument) == true {
			options = append(options, s.text)
		}
	}
	for template := range strings.FieldsSeq(t.runs) {
		if template == "--" {
			words, options = append(words, options...), nil
		}
		words = append(words, r.fill(t, template)...)
	}
	return append(words, options...)
}

// fill returns the words that one word of [mcpTool.runs] stands for.
func (r *inputReader) fill(t *mcpTool, template string) (words []any) {
	if start, name, ok := strings.Cut(template, "${"); ok {
		if list, ok := r.field(strings.TrimSuffix(name, "}")).([]any); ok && !strings.Contains(name, "$") {
			for _, item := range list {
				words = append(words, start+wordOf(item))
			}
			return words
		}
	}
	absent := false
	word := os.Expand(template, func(name string) string {
		value := r.field(name)
		if i := slices.IndexFunc(t.defaults, func(d mcpOption) bool { return d.argument == name }); i >= 0 && !isGiven(value) {
			return t.defaults[i].text
		}
		absent = absent || !isGiven(value)
		if slices.Contains(t.paths, name) {
			return r.env.WithoutTilde(wordOf(value))
		}
		return wordOf(value)
	})
	if absent {
		return nil
	}
	return []any{word}
}

// isGiven reports whether an argument has a value. Servers take an empty string for none.
func isGiven(value any) bool { return value != nil && value != "" }

// wordOf returns a string as it is, and any other value as JSON.
func wordOf(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	text, _ := jsonval.Marshal(value) // it was read from JSON
	return string(text)
}
